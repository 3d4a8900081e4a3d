// memset, memcpy and flat loops become loops of the shape of their array.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"

// CHECK: polly: cleared_rows: new code
KERNEL void cleared_rows(int n, int m, const double *a, double *c) {
  for (int i = 0; i < n; i++) {
    memset(c + i * m, 0, m * sizeof *c);
    for (int k = 0; k < n; k++)
      for (int j = 0; j < m; j++)
        c[i * m + j] += a[i * m + k] * a[k * m + j];
  }
}

// CHECK: polly: copied_back: new code
KERNEL void copied_back(int steps, int n, int m, float *a, float *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        b[i * m + j] = a[(i - 1) * m + j] + a[i * m + j + 1];
    memcpy(a, b, sizeof *a * n * m);
  }
}

// CHECK: polly: shifted: new code
KERNEL void shifted(int steps, int n, int *a, int *b) {
  for (int t = 0; t < steps; t++) {
    memmove(a, a + 1, n * sizeof *a);
    memset(b, 0x81, n * sizeof *b);
    for (int i = 0; i < n; i++)
      a[i] += b[i] / 1000 + t;
  }
}

// CHECK: polly: filled_bytes: new code
KERNEL void filled_bytes(int n, int m, uint8_t *a, const uint8_t *b) {
  for (int i = 0; i < n; i++) {
    memset(a + i * m, b[i], m);
    for (int j = 0; j < i; j++)
      a[i * m + j] += b[j];
  }
}

// CHECK: polly: flat_loop: new code
// CHECK: polly: flat_loop: original code
KERNEL void flat_loop(int steps, int n, int m, int size, float *a, float *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        b[i * m + j] = a[(i - 1) * m + j] + a[i * m + j + 1];
    for (int i = 0; i < size; i++)
      a[i] = 0.5f * b[i];
  }
}

int main(void) {
  TRY(cleared_rows(17, 29, D[0], D[1]));
  TRY(copied_back(3, 18, 27, F[0], F[1]));
  TRY(shifted(5, 40, N[0], N[1]));
  TRY(filled_bytes(20, 37, B[0], B[1]));
  TRY(flat_loop(3, 18, 27, 18 * 27, F[0], F[1]));
  TRY(flat_loop(3, 18, 27, 18 * 27 - 1, F[0], F[1]));
}
