// Triangles that are stored row after row, and strides that go down.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=" code" \
// RUN:     --implicit-check-not="not optimized"
#include "data.h"

KERNEL void factor(int n, double *l) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) {
      double sum = l[i * (i + 1) / 2 + j];
      for (int k = 0; k < j; k++)
        sum -= l[i * (i + 1) / 2 + k] * l[j * (j + 1) / 2 + k];
      l[i * (i + 1) / 2 + j] = sum / (9 + l[j * (j + 1) / 2 + j]);
    }
}

KERNEL void distances(int n, int d, const float *x, float *out) {
  int p = 0;
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < d; k++)
        sum += x[i * d + k] * x[j * d + k];
      out[p++] = sum;
    }
}

KERNEL void upper(long n, const int *x, int *out) {
  for (long i = 0; i < n; i++)
    for (long j = i; j < n; j++)
      out[i * (2 * n - i - 1) / 2 + j] += x[i] * x[j];
}

KERNEL void walking(int n, const int *x, int *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      *out++ += x[i] * x[j];
}

KERNEL void too_long(int n, const int *x, int *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i + 1; j++)
      out[i * (i + 1) / 2 + j] = x[i] * x[j];
}

KERNEL void flipped(int n, int pitch, int step, const int *in, int *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i * pitch + j] += in[j * step + i];
}

int main(void) {
  // CHECK: factor: new code
  TRY(factor(70, D[0]));
  // CHECK: distances: new code
  TRY(distances(50, 20, F[0], F[1]));
  // CHECK: upper: new code
  TRY(upper(60, N[0], N[1]));
  // CHECK: upper: original code
  TRY(upper(60, N[1] + 60 * 61 / 2 - 1, N[1]));
  // CHECK: walking: new code
  TRY(walking(60, N[1] + 60 * 61 / 2, N[1]));
  // CHECK: too_long: original code
  TRY(too_long(60, N[0], N[1]));
  // CHECK: flipped: new code
  TRY(flipped(50, -50, -60, N[0] + 3000, N[1] + 3000));
  // CHECK-COUNT-2: flipped: original code
  TRY(flipped(50, -49, 60, N[0], N[1] + 3000));
  TRY(flipped(50, 50, -60, N[0] + 5000, N[0]));
}
