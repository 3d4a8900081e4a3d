// RUN: %agree %s

/* Each nest has the loops and operands of a matrix product and differs from one
   in a single detail, which a pattern matcher must not overlook. */
#include "harness.h"

#define NEST(name, j_range, k_range, body)                                     \
  KERNEL void name(long n, double c[restrict n][n], double a[restrict n][n],   \
                   double b[restrict n][n]) {                                  \
    (void)a, (void)b;                                                          \
    for (long i = 0; i < n; i++)                                               \
      for (long j = 0; j_range; j++)                                           \
        for (long k = 0; k_range; k++) {                                       \
          body;                                                                \
        }                                                                      \
  }

NEST(genuine, j < n, k < n, c[i][j] += a[i][k] * b[k][j])
NEST(overwrites, j < n, k < n, c[i][j] = a[i][k] * b[k][j])
NEST(decays, j < n, k < n, c[i][j] = c[i][j] * 0.5 + a[i][k] * b[k][j])
NEST(alternates, j < n, k < n, c[i][j] = a[i][k] * b[k][j] - c[i][j])
NEST(lower_half, j <= i, k < n, c[i][j] += a[i][k] * b[k][j])
NEST(short_sums, j < n, k < j, c[i][j] += a[i][k] * b[k][j])
NEST(skips_diagonal, j < n, k < n, if (k != i) c[i][j] += a[i][k] * b[k][j])
NEST(weighted, j < n, k < n, c[i][j] += a[i][k] * b[k][j] * (double)(k - j))
NEST(third_factor, j < n, k < n, c[i][j] += a[i][k] * b[k][j] * a[k][j])
NEST(shifted, j < n, k < n - 1, c[i][j] += a[i][k + 1] * b[k][j])
NEST(feeds_back, j < n, k < n, c[i][j] += c[i][k] * b[k][j])
NEST(solves, j < n, k < i, c[i][j] -= a[i][k] * c[k][j])
NEST(rounds_each_step, j < n, k < n,
     c[i][j] = (float)(c[i][j] + a[i][k] * b[k][j]))
NEST(edits_operand, j < n, k < n, c[i][j] += a[i][k] * b[k][j]; b[k][j] *= 0.99)

int main(void) {
  void (*kernels[])(long n, double[n][n], double[n][n], double[n][n]) = {
      genuine,    overwrites,     decays,           alternates,   lower_half,
      short_sums, skips_diagonal, weighted,         third_factor, shifted,
      feeds_back, solves,         rounds_each_step, edits_operand};
  for (long n = 5; n < 120; n += 104)
    for (size_t t = 0; t < sizeof kernels / sizeof *kernels; t++) {
      double (*m)[n][n] = allocate(3, sizeof *m);
      for (long i = 0; i < 3 * n * n; i++)
        m[i / (n * n)][i / n % n][i % n] = (random_unit() - 0.5) / 7;
      kernels[t](n, m[0], m[1], m[2]);
      report_hash(m, 3 * sizeof *m);
      free(m);
    }
  return 0;
}
