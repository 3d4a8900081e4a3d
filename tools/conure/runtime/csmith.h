/* Stands in for Csmith's header of this name. Its checksum is made of loops
 * that would be rewritten in every program, and would count as new code. */
#ifndef CONURE_CSMITH_H
#define CONURE_CSMITH_H
#include <float.h>
#include <math.h>

#include <csmith/random_inc.h>
#include <stdio.h>
#include <string.h>

static uint64_t crc32_context;

__attribute__((noinline)) static void mix(uint64_t value) {
  crc32_context = (crc32_context ^ value) * 0x9e3779b97f4a7c15;
  crc32_context ^= crc32_context >> 29;
}

#define crc32_gentab()
#define transparent_crc(value, name, prints) mix(value)

/* Or LLVM works out most of the program while it compiles. */
#define static

#endif
