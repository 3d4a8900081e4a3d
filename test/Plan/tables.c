// Calls whose arguments repeat are made once, and errno ends as it would.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -fno-caret-diagnostics -mllvm -polly-print-ast 2>&1 | FileCheck %s
#include "data.h"
#include <errno.h>
#include <math.h>

// CHECK-LABEL: isl ast :: transform
// CHECK: pack(
// CHECK-NEXT: pack(
// CHECK: Stmt
KERNEL void transform(int rows, int n, double step, const double *x, double *re,
                      double *im) {
  for (int r = 0; r < rows; r++)
    for (int k = 0; k < n; k++) {
      double a = 0, b = 0;
      for (int j = 0; j < n; j++) {
        a += x[r * n + j] * cos(step * k * j);
        b -= x[r * n + j] * sin(step * k * j);
      }
      re[r * n + k] = a;
      im[r * n + k] = b;
    }
}

// CHECK-LABEL: isl ast :: bilateral
// CHECK: pack(
// CHECK: Stmt
KERNEL void bilateral(int n, int r, float spread, const float *in, float *out) {
  for (int x = r; x < n - r; x++) {
    float sum = 0;
    for (int i = -r; i <= r; i++)
      sum += expf(-i * i * spread) * expf(in[x] - in[x + i]);
    out[x] = sum;
  }
}

// log sets ERANGE at zero and EDOM below it: the last one counts.
// CHECK-LABEL: isl ast :: weigh
// CHECK: pack(
// CHECK: Stmt
KERNEL void weigh(int m, int n, const double *weights, const double *in,
                  int *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[i * n + j] = log(weights[j]) > in[i * n + j];
}

#define WITH_ERRNO(...) TRY((errno = 0, __VA_ARGS__, N[3][0] = errno))

int main(void) {
  for (int n = 2; n < 100; n += 1 + n) {
    WITH_ERRNO(transform(n + 3, n, 0.1, D[0], D[1], D[2]));
    WITH_ERRNO(bilateral(9 * n, 2, 0.5f, F[0], F[1]));
    WITH_ERRNO(bilateral(9 * n, 3, 50, F[0], F[1]));
    WITH_ERRNO(D[0][0] = -1, D[0][n - 1] = 0, weigh(5, n, D[0], D[1], N[0]));
    WITH_ERRNO(D[0][0] = 0, D[0][n - 1] = -1, weigh(5, n, D[0], D[1], N[0]));
  }
}
