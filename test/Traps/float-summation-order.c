// RUN: %agree %s

/* Without -ffast-math every floating-point accumulator takes its terms in
   source order, and a factor may not be pulled out of a sum. */
#include "harness.h"

KERNEL float total(int n, float a[n][n]) {
  float sum = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sum += a[i][j];
  return sum;
}

KERNEL void diagonals(int n, float *restrict sums, float a[n][n]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[i + j] += a[i][j];
}

/* The dot product starts from zero, runs backwards, and joins c only at the
 * end. */
KERNEL void late_add(int n, float c[restrict n][n], float a[n][n],
                     float b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float dot = 0;
      for (int k = n - 1; k >= 0; k--)
        dot += 0.3f * a[i][k] * b[k][j];
      c[i][j] += dot;
    }
}

KERNEL void running_product(int n, float *restrict out, float a[n][n]) {
  for (int j = 0; j < n; j++) {
    float product = 1;
    for (int i = 0; i < n; i++)
      product *= a[i][j] > 0 ? 1.01f : 0.97f;
    out[j] = product;
  }
}

int main(void) {
  enum { N = 150 };
  static float a[N][N], b[N][N], c[N][N], sums[2 * N];
  for (int tricky = 0; tricky < 2; tricky++) {
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++) {
        a[i][j] = (float)(random_u32() % 8),
        b[i][j] = (float)(random_u32() % 8);
        if (tricky)
          a[i][j] = (float)((random_unit() - 0.5) * (1u << (i * 7 + j) % 30));
      }
    printf("%a\n", total(N, a));
    diagonals(N, sums, a);
    report_hash(sums, sizeof sums);
    late_add(N, c, a, b);
    report_hash(c, sizeof c);
    running_product(N, sums, a);
    report_hash(sums, sizeof sums);
  }
  return 0;
}
