// The copies of a large window go in step, so that each loaded vector is
// used up at once.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -I%S/../Model/Inputs -S -emit-llvm %s \
// RUN:   -o - %force | tr -d '\n' | FileCheck %s
// CHECK: fadd <8 x double> %{{[0-9]+}}, [[V:%[0-9]+]] %{{[0-9]+}} = fadd <8 x double> %{{[0-9]+}}, [[V]] %
// CHECK-SAME: alignstack=64
#include "data.h"

#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)

#define WINDOW(name, row, weight)                                              \
  KERNEL void name(int h, int w, const double *k, const double *in,            \
                   double *out) {                                              \
    for (int y = 0; y < h; y++)                                                \
      for (int x = 0; x < w; x++) {                                            \
        double sum = 0;                                                        \
        EACH(j, 5)                                                             \
        EACH(i, 5) sum += (weight) * in[(y + (row)) * (w + 4) + x + i];        \
        out[y * w + x] = sum;                                                  \
      }                                                                        \
  }
WINDOW(box, j, 1)
WINDOW(upwards, 4 - j, 1)
WINDOW(weighted, j, k[5 * j + i])

// All copies add to one cell.
KERNEL void totals(int h, int w, const int *restrict in, int *restrict out,
                   int *restrict total) {
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      int mixed = 0;
      EACH(j, 5) EACH(i, 5) mixed = mixed * 3 ^ in[(y + j) * (w + 4) + x + i];
      out[y * w + x] = mixed;
      total[x] += mixed;
    }
}

int main(void) {
  TRY(totals(37, 101, N[0], N[1], N[2]));
  TRY(box(37, 101, D[0], D[1], D[2]));
  TRY(upwards(37, 101, D[0], D[1], D[2]));
  TRY(weighted(37, 101, D[0], D[1], D[2]));
}
