// The check bounds a look-up. Each kernel is called with its output just past
// all that it reads, and then with the output on the last cell that it reads.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=" code" \
// RUN:     --implicit-check-not="not optimized"
#include "data.h"
#include <math.h>

#define EACH_CELL(n)                                                           \
  for (int y = 0; y < n; y++)                                                  \
    for (int x = 0; x < n; x++)

KERNEL void shrink(int n, int width, float scale, const float *in, float *out) {
  EACH_CELL(n) out[y * n + x] = in[(int)(y * scale) * width + (int)(x * scale)];
}

KERNEL void guarded(int n, int bins, float c, const float *in, float *out) {
  EACH_CELL(n) {
    int bin = (int)floorf(x * c - y);
    if (bin >= 0 && bin < bins)
      out[y * n + x] += in[bin];
  }
}

KERNEL void clamped(int n, float last, const double *flow, const float *in,
                    float *out) {
  EACH_CELL(n) {
    double from = x - 400 * flow[y * n + x];
    from = from < 0.5 ? 0.5 : from;
    from = from > last ? last : from;
    out[y * n + x] = in[(int)from];
  }
}

KERNEL void tabled(int n, const int *columns, const float *in, float *out) {
  EACH_CELL(n) out[y * n + x] = in[y * 64 + columns[x]];
}

KERNEL void by_rows(int n, const int *rows, const float *in, float *out) {
  EACH_CELL(n)
  for (int k = 0; k < n; k++)
    out[y * n + x] += in[rows[y * n + k] * n + x];
}

KERNEL void wrapped(int n, int period, const float *in, float *out) {
  EACH_CELL(n) out[y * n + x] = in[x * y % period];
}

KERNEL void difference(int n, const uint8_t *a, const float *in, float *out) {
  EACH_CELL(n) out[y * n + x] = in[abs(a[x] - a[y])];
}

KERNEL void nearest(int n, const float *at, const float *in, float *out) {
  EACH_CELL(n) out[y * n + x] = in[-(int)roundf(at[x])];
}

#define BOTH(kernel, cells, ...)                                               \
  TRY(kernel(40, __VA_ARGS__, F[0], F[0] + cells));                            \
  TRY(kernel(40, __VA_ARGS__, F[0], F[0] + cells - 1))

HELPER const int *columns(void) {
  N[0][7] = 70;
  return N[0];
}

HELPER const int *rows(void) {
  N[0][40 * 40 - 1] = 70;
  N[0][40 * 40] = 90;
  return N[0];
}

HELPER const float *halves(void) {
  for (int i = 0; i < CELLS; i++)
    F[1][i] = -0.5f;
  return F[1];
}

int main(void) {
  // CHECK: shrink: new code
  // CHECK: shrink: original code
  BOTH(shrink, 58 * 60 + 59, 60, 1.5f);
  // CHECK: guarded: new code
  // CHECK: guarded: original code
  BOTH(guarded, 100, 100, 7.5f);
  // CHECK: clamped: new code
  // CHECK: clamped: original code
  BOTH(clamped, 91, 90.5f, D[0]);
  // CHECK: tabled: new code
  // CHECK: tabled: original code
  BOTH(tabled, 39 * 64 + 71, columns());
  // CHECK: by_rows: new code
  // CHECK: by_rows: original code
  BOTH(by_rows, 71 * 40, rows());
  // CHECK: wrapped: new code
  // CHECK: wrapped: original code
  BOTH(wrapped, 97, 97);
  // CHECK: difference: new code
  // CHECK: difference: original code
  BOTH(difference, 256, B[0]);
  // CHECK: nearest: new code
  // CHECK: nearest: original code
  BOTH(nearest, 2, halves());
}
