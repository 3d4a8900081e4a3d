// A nest that runs in place of a deeper one is no leftover of LLVM's, also
// where the deeper one is part of a region around it.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s
#include "data.h"

KERNEL void network(int layers, int n, const float *w, float *x) {
  if (!layers) {
    // CHECK-DAG: early-return.c:[[@LINE+1]]:{{.*}} nest optimized
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        x[n + j] -= w[j * n + k] * x[k];
    return;
  }
  // CHECK-DAG: early-return.c:[[@LINE+1]]:{{.*}} nest optimized
  for (int h = 0; h < layers; h++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        x[(h + 1) * n + j] += w[j * n + k] * x[h * n + k];
}

KERNEL float between(int steps, int n, float *a, float *b) {
  float last = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] *= 3;
  if (steps > 0) {
    for (int t = 0; t < steps; t++)
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
          b[j * n + i] += a[i * n + j];
  } else {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        last += b[i * n + j] -= a[j * n + i];
  }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] += last;
  return last;
}

// CHECK: network: new code
// CHECK: network: new code
// CHECK: between: new code
int main(void) {
  TRY(network(0, 37, F[0], F[1]));
  TRY(network(3, 37, F[0], F[1]));
  TRY(F[2][0] = between(0, 37, F[0], F[1]));
  TRY(F[2][0] = between(2, 37, F[0], F[1]));
}
