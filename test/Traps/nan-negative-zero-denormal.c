// RUN: %agree %s

/* Padding with zeros, skipping zeros or starting a sum from +0 is not neutral
   for -0, infinity and NaN; a hand-written maximum depends on order; denormals
   are not flushed. */
#include "harness.h"
#include <math.h>

KERNEL void multiply(int n, double beta, double c[restrict n][n],
                     double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] *= beta;
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}

KERNEL void column_maxima(int n, double *restrict best, double a[n][n]) {
  for (int j = 0; j < n; j++) {
    best[j] = a[0][j];
    for (int i = 1; i < n; i++)
      best[j] = best[j] > a[i][j] ? best[j] : a[i][j];
  }
}

enum { N = 67 };

/* The sign and payload of a NaN are not promised, so they are not compared. */
static void report_row(const double *row, double *copy) {
  for (int j = 0; j < N; j++)
    copy[j] = isnan(row[j]) ? 12345 : row[j];
}

int main(void) {
  static double a[N][N], b[N][N], c[N][N], best[N], shown[N + 1][N];
  static const double odd[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0};
  for (int t = 0; t < 5; t++) {
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++) {
        a[i][j] = random_unit() - 0.5, b[i][j] = random_unit(),
        c[i][j] = random_unit();
        if (t == 1)
          a[i][j] = -0.0, c[i][j] = -0.0;
        if (t == 2)
          a[i][j] = odd[3 + random_u32() % 2],
          b[i][j] = i == j && i % 2 ? INFINITY : 1;
        if (t == 3 && random_u32() % 150 == 0)
          a[i][j] = odd[random_u32() % 5], c[i][j] = odd[random_u32() % 5];
        if (t == 4 && i % 16 == 0)
          a[i][j] *= 0x1p-1040, c[i][j] = 0x1p-1060;
      }
    multiply(N, t == 3 ? 0 : 1, c, a, b);
    column_maxima(N, best, a);
    for (int i = 0; i <= N; i++)
      report_row(i < N ? c[i] : best, shown[i]);
    report_hash(shown, sizeof shown);
  }
  return 0;
}
