// New code is made only for a gain, and runs only on sizes that show it.
// RUN: %compare %s -I%S/../Model/Inputs -march=native \
// RUN:   -mllvm -polly-process-unprofitable=0 \
// RUN:   -mllvm -polly-codegen-emit-rtc-print 2>&1 | FileCheck %s
#include "data.h"

// CHECK: profit.c:[[@LINE+2]]:{{.*}} no other order is expected to be faster
KERNEL void scale(int m, int n, const double *in, double *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[i * n + j] = 2 * in[i * n + j];
}

// With few weights above zero, the source does next to nothing.
// CHECK: profit.c:[[@LINE+2]]:{{.*}} may skip a whole loop
KERNEL void sparse(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) {
      double weight = a[i * n + k];
      if (weight > 0)
        for (int j = 0; j < n; j++)
          c[i * n + j] += weight * b[k * n + j];
    }
}

KERNEL void multiply(int m, int n, int p, const double *a, const double *b,
                     double *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++)
        c[i * n + j] += a[i * p + k] * b[k * n + j];
}

int main(void) {
  TRY(scale(100, 100, D[0], D[1]));
  // CHECK: polly: multiply: original code
  TRY(multiply(2, 2, 2, D[0], D[1], D[2]));
  // One output fills no vector.
  // CHECK-NEXT: polly: multiply: original code
  TRY(multiply(1, 1, 9000, D[0], D[1], D[2]));
  // CHECK-NEXT: polly: multiply: new code
  TRY(multiply(40, 40, 40, D[0], D[1], D[2]));
}
