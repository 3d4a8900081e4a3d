// Calls of libm leave errno as the original would.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"
#include <complex.h>
#include <errno.h>
#include <math.h>

// CHECK-COUNT-2: polly: roots: new code
KERNEL void roots(int n, double least, const double *in, double *out) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (in[i * n + j] > least)
        out[i * n + j] = fmax(sqrt(in[i * n + j]), 0);
}

// The last failure in source order is not the last in memory order.
// CHECK-COUNT-2: polly: logarithms: new code
KERNEL void logarithms(int n, const double *in, double *out) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      out[i * n + j] = fmax(log(in[i * n + j]), -9);
}

// CHECK: polly: complex_product: new code
KERNEL void complex_product(int n, const float complex *a, float complex *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * a[k * n + j];
}

// CHECK: polly: looked_up: new code
// CHECK: polly: looked_up: original code
KERNEL void looked_up(int n, const uint8_t *keys, const float *table,
                      float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[j * n + i] = table[keys[i * n + j]] + 1;
}

// CHECK: polly: packed: new code
KERNEL void packed(int n, const double *restrict a, const double *restrict x,
                   double *restrict y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      y[i] += a[i * (i + 1) / 2 + j] * x[j];
}

HELPER void plant(double early, double late) {
  for (int i = 0; i < 400; i++)
    D[0][i] += 1;
  D[0][18 * 20 + 1] = early, D[0][2 * 20 + 15] = late;
}

HELPER void forget_nans(void) {
  for (int i = 0; i < CELLS; i++)
    F[1][i] = isnan(F[1][i]) ? 7 : F[1][i];
}

#define TRY_ERRNO(...) TRY(errno = 0, __VA_ARGS__, B[1][0] = errno)

int main(void) {
  TRY_ERRNO(roots(20, 0, D[0], D[1]));
  TRY_ERRNO(roots(20, -0.4, D[0], D[1]));
  TRY_ERRNO(plant(-1, 0), logarithms(20, D[0], D[1]));
  TRY_ERRNO(plant(0, -1), logarithms(20, D[0], D[1]));
  TRY(F[0][46] = INFINITY, F[0][47] = NAN,
      complex_product(18, (float complex *)F[0], (float complex *)F[1]),
      forget_nans());
  TRY(looked_up(25, B[0], F[0], F[0] + 256));
  TRY(looked_up(25, B[0], F[0], F[0] + 255));
  TRY(packed(33, D[0], D[1], D[2]));
}
