// RUN: %agree %s

/* a[i * ld + j] is a matrix only while j stays below ld; with a smaller ld the
 * rows overlap. */
#include "harness.h"

KERNEL void by_columns(int n, int m, int ld, unsigned *a) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * ld + j] = a[i * ld + j] * 3 + (unsigned)i;
}

KERNEL void multiply(long n, long ldc, long ldb, double *restrict c,
                     const double *restrict a, const double *restrict b) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        c[i * ldc + j] += a[i * n + k] * b[k * ldb + j];
}

KERNEL void planes(long n, long rows, long columns, unsigned *a) {
  for (long k = 0; k < n; k++)
    for (long j = 0; j < n; j++)
      for (long i = 0; i < n; i++)
        a[(i * rows + j) * columns + k] =
            a[(i * rows + j) * columns + k] * 5 + (unsigned)j;
}

int main(void) {
  enum { N = 70, P = 36 };
  static unsigned u[(P + 1) * (P + 1) * (P + 1)];
  static double a[N * N], b[N * (N + 3)], c[N * (N + 3)];
  static const int lds[] = {N + 3, N, N - 1, N / 2, 1, 0};
  for (int i = 0; i < N * N; i++)
    a[i] = random_unit() / 3, b[i] = random_unit();
  for (int t = 0; t < 6; t++) {
    by_columns(N, N, lds[t], u);
    report_hash(u, sizeof u);
    multiply(N, lds[t], N, c, a, b);
    report_hash(c, sizeof c);
    multiply(N, N, lds[t], c, a, b);
    report_hash(c, sizeof c);
  }
  for (int rows = P + 1; rows >= P - 1; rows--)
    for (int columns = P + 1; columns >= P - 1; columns--) {
      planes(P, rows, columns, u);
      report_hash(u, sizeof u);
    }
  return 0;
}
