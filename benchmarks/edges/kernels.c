/* Small nests that a caller may give any sizes. compare.c times them. */
#include "kernel.h"
#include <math.h>
#include <stdlib.h>

typedef float FLOATS_cell;
typedef double DOUBLES_cell;
typedef unsigned INTEGERS_cell;
typedef unsigned char BYTES_cell;

#define FOR(i, n) for (int i = 0; i < (n); i++)
#define FROM(i, first, n) for (int i = (first); i < (n); i++)
#define LESSER(x, y) ((x) < (y) ? (x) : (y))
#define GREATER(x, y) ((x) > (y) ? (x) : (y))

#define KERNEL(name, sizes, type, ...)                                         \
  static void name(int n, int m, int p, void *x, void *y, void *z) {           \
    type##_cell *a = x, *b = y, *c = z;                                        \
    __VA_ARGS__                                                                \
  }
#include "list.inc"
#undef KERNEL

#define KERNEL(name, sizes, type, ...) {#name, sizes, type, name},
const struct kernel kernels[] = {
#include "list.inc"
    {0}};
