// RUN: %agree %s | FileCheck %s
// CHECK: forced: multiply: new code

/* Programs set the rounding mode or flush denormals without telling the
   compiler. The same operations on the same values still give the same bits. */
#include "harness.h"
#include <fenv.h>
#include <xmmintrin.h>

enum { N = 61, FLUSH_DENORMALS = 0x8040 };

KERNEL void multiply(int n, float *c, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k <= i; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

KERNEL void smooth(int steps, int n, float a[n][n]) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] = (a[i - 1][j] + a[i][j - 1] + a[i + 1][j]) / 3;
}

int main(void) {
  static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  volatile int n = N;
  float *a = random_floats(N * N), *b = random_floats(N * N);
  for (int i = 0; i < N * N; i += 2)
    b[i] *= 1e-38f;
  for (int pass = 0; pass < 6; pass++) {
    float *c = allocate(N * N, sizeof *c);
    fesetround(modes[pass % 3]);
    _mm_setcsr(_mm_getcsr() | (pass < 3 ? 0 : FLUSH_DENORMALS));
    multiply(n, c, a, b);
    smooth(n / 8, n, (float (*)[N])c);
    report_hash(c, sizeof *c * N * N);
  }
  return 0;
}
