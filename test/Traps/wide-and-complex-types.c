// RUN: %agree %s

/* long double, __int128 and _Complex elements fit no vector lane, and a 128-bit
   bound cannot be cut to 64 bits. */
#include "harness.h"
#include <complex.h>
#include <math.h>

#define MULTIPLY(name, type)                                                   \
  KERNEL void name(int n, type c[restrict n][n], type a[n][n]) {               \
    for (int i = 0; i < n; i++)                                                \
      for (int j = 0; j < n; j++)                                              \
        for (int k = 0; k < n; k++)                                            \
          c[i][j] += a[i][k] * a[k][j];                                        \
  }
MULTIPLY(multiply_long_double, long double)
MULTIPLY(multiply_128, unsigned __int128)
MULTIPLY(multiply_complex, double complex)

enum { N = 65 };

KERNEL void wide_limit(long n, __int128 limit, unsigned a[N][N]) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++)
      if (i + j < limit)
        a[i][j] = a[i][j] * 3 + 1;
}

int main(void) {
  static long double la[N][N], lc[N][N];
  static unsigned __int128 wa[N][N], wc[N][N];
  static double complex za[N][N], zc[N][N];
  static double shown[N][N][4];
  static unsigned counts[N][N];
  for (int tricky = 0; tricky < 2; tricky++) {
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++) {
        la[i][j] = random_unit() / (tricky ? 3.0L : 1.0L);
        wa[i][j] = (unsigned __int128)random_u32()
                   << (tricky ? (i + j) % 90 : 0);
        za[i][j] = random_unit(), za[i][j] += random_unit() * I;
      }
    /* The textbook product gives two NaNs here; C requires an infinity. */
    if (tricky)
      __real__ za[3][5] = INFINITY, __imag__ za[3][5] = NAN;
    multiply_long_double(N, lc, la);
    multiply_128(N, wc, wa);
    multiply_complex(N, zc, za);
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++) {
        shown[i][j][0] = (double)lc[i][j],
        shown[i][j][1] = (double)(lc[i][j] - shown[i][j][0]);
        shown[i][j][2] = isnan(creal(zc[i][j])) ? 7 : creal(zc[i][j]);
        shown[i][j][3] = isnan(cimag(zc[i][j])) ? 7 : cimag(zc[i][j]);
      }
    report_hash(shown, sizeof shown);
    report_hash(wc, sizeof wc);
    wide_limit(N, ((__int128)tricky << 64) + 40, counts);
    wide_limit(N, 50 - ((__int128)tricky << 100), counts);
    report_hash(counts, sizeof counts);
  }
  return 0;
}
