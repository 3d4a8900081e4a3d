// RUN: %agree %s -march=x86-64-v3 | FileCheck %s
// REQUIRES: avx2
// CHECK: forced: update: new code

/* Dependences that couple six counters and as many sizes. On these, one step of
   isl's scheduler runs for minutes, and no quota interrupts it. */
#include "harness.h"

KERNEL void update(long n0, long n1, long n2, long n3, long n4, long n5,
                   float a[][n2][n3][n4][n5],
                   float b[][n1 + n2][n2 + n3 + n4][n3 + n5]) {
  for (int i = 0; i < n1; i++)
    for (int j = 0; j < n2; j++)
      for (int k = 0; k < n4; k++)
        for (int l = 0; l < n5; l++)
          for (int p = 0; p < n0; p++)
            for (int q = 0; q < n3; q++)
              b[p][i][n3 + j][q] +=
                  a[p][j][q][k][l] * b[i + 1][j][n3 + k - q][l];
}

int main(void) {
  enum { CELLS = 1 << 14 };
  void *a = random_floats(CELLS), *b = random_floats(CELLS);
  update(5, 4, 3, 5, 2, 3, a, b);
  report_hash(b, CELLS * sizeof(float));
  free(a);
  free(b);
  return 0;
}
