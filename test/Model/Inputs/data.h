/* Arrays of random numbers for the kernels, and a hash of what they leave. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noinline))
#ifdef __cplusplus
#undef KERNEL
#define KERNEL extern "C" __attribute__((noinline))
#endif
#define HELPER static __attribute__((noinline, optnone, unused))

enum { CELLS = 40000 };
static double D[4][CELLS];
static float F[4][CELLS];
static int N[4][CELLS];
static uint8_t B[4][CELLS];

HELPER void refill(void) {
  static uint64_t state = 1;
  for (int k = 0; k < 4; k++)
    for (int i = 0; i < CELLS; i++) {
      state = state * 6364136223846793005ULL + 1442695040888963407ULL;
      B[k][i] = (uint8_t)(state >> 56);
      N[k][i] = (int)(state >> 58);
      D[k][i] = F[k][i] = (float)(state >> 44) / (1 << 20) - 0.5f;
    }
}

HELPER uint64_t hash(const void *data, size_t bytes) {
  uint64_t sum = 0;
  for (size_t i = 0; i < bytes; i++)
    sum = (sum ^ ((const uint8_t *)data)[i]) * 1099511628211ULL;
  return sum;
}

HELPER void report(const char *what) {
  printf("%s %llx\n", what,
         (unsigned long long)(hash(D, sizeof D) + hash(F, sizeof F) +
                              hash(N, sizeof N) + hash(B, sizeof B)));
}

/* Runs a kernel on fresh data. */
#define TRY(...) (refill(), __VA_ARGS__, report(#__VA_ARGS__))
