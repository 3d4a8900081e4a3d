// Conditions on counters go into domains, and those on data become guards.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code{{.*[^12]$}}"
#include "data.h"
#include <assert.h>

// CHECK: polly: banded: new code
KERNEL void banded(int n, int w, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = i - w > 0 ? i - w : 0; j <= i + w && j < n; j++)
      if (j != i)
        y[i] += a[i * n + j] * x[j];
}

// CHECK: polly: padded: new code
KERNEL void padded(long n, long k, long step, long size, const float *in,
                   float *out) {
  for (int x = 0; x < n; x++)
    for (int q = 0; q < k; q++) {
      long at = x * step + q - k / 2;
      if (at >= 0 && at < size)
        out[x] += in[at];
    }
}

// CHECK: polly: skips_zeros: new code
KERNEL void skips_zeros(int n, const int *a, const int *b, int *c) {
  for (int j = 0; j < n; j++)
    for (int l = 0; l < n; l++)
      if (b[j * n + l] > 20)
        for (int i = 0; i < n; i++)
          c[j * n + i] += b[j * n + l] * a[l * n + i];
}

// The first arm overwrites what the test read.
// CHECK: polly: both_arms: new code
KERNEL void both_arms(int n, int *a, int *b) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (a[i * n + j] > 30)
        a[i * n + j] = 0;
      else if (a[i * n + j] > 0)
        b[i * n + j] = 1000 / a[i * n + j];
}

// CHECK: polly: cases: new code
KERNEL void cases(int n, const int *kind, int *a, int *b) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      switch (kind[i * n + j]) {
      case 3:
      case 9:
        a[i * n + j] += 4;
        __attribute__((fallthrough));
      case 20:
        b[i * n + j] *= 5;
        break;
      case 21:
        continue;
      default:
        a[i * n + j] ^= i;
      }
}

// CHECK-COUNT-2: polly: with_bias: new code
KERNEL void with_bias(int n, const float *a, const float *bias, float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = bias ? bias[j] : 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * a[j * n + k];
      out[i * n + j] = sum;
    }
}

// CHECK: polly: breaks: new code
KERNEL void breaks(int n, int limit, int *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      a[i * n + j] += j;
      if (i + 2 * j >= limit)
        break;
      a[j * n + i] *= 3;
    }
}

// CHECK: polly: asserts: new code
KERNEL void asserts(int n, int size, const float *a, float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      assert(i * n + j < size);
      out[j * n + i] = a[i * n + j];
    }
}

// CHECK-COUNT-4: polly: stops_early: new code
KERNEL int stops_early(int n, const int *go_on, int *a) {
  for (int t = 0; t < n; t++) {
    if (!go_on[t])
      return t;
    for (int j = t + 1; j < n; j++)
      for (int i = 0; i < n; i++)
        a[i * n + j] += a[i * n + t];
  }
  return -1;
}

int main(void) {
  static const int go_on[] = {1, 1, 1, 1, 0};
  TRY(banded(40, 6, D[0], D[1], D[2]));
  TRY(padded(40, 5, 2, 79, F[0], F[1]));
  TRY(skips_zeros(21, N[0], N[1], N[2]));
  TRY(both_arms(35, N[0], N[1]));
  TRY(cases(35, N[0], N[1], N[2]));
  TRY(with_bias(19, F[0], F[1], F[2]));
  TRY(with_bias(19, F[0], NULL, F[2]));
  TRY(breaks(30, 41, N[0]));
  TRY(asserts(30, 900, F[0], F[1]));
  TRY(N[1][0] = stops_early(20, go_on, N[0]));
}
