/* C = alpha*A*B + beta*C on row-major doubles with leading dimensions, one dot
 * product per element. */
#include "harness.h"

KERNEL void gemm(int m, int n, int k, double alpha, const double *a, int lda,
                 const double *b, int ldb, double beta, double *c, int ldc) {
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) {
      double sum = 0.0;
      for (int p = 0; p < k; p++)
        sum += a[i * lda + p] * b[p * ldb + j];
      c[i * ldc + j] = alpha * sum + beta * c[i * ldc + j];
    }
  }
}

static double *random_matrix(int rows, int ld) {
  double *x = allocate((size_t)rows * ld, sizeof *x);
  for (int i = 0; i < rows * ld; i++)
    x[i] = random_unit() - 0.5;
  return x;
}

int main(int argc, char **argv) {
  int m = pick_size(argc, argv, 24, 397, 1000);
  int n = pick_size(argc, argv, 32, 419, 1100);
  int k = pick_size(argc, argv, 32, 409, 900);
  int reps = pick_size(argc, argv, 6000, 1, 1);
  int lda = k + 8, ldb = n + 4, ldc = n + 12;
  double *a = random_matrix(m, lda), *b = random_matrix(k, ldb),
         *c = random_matrix(m, ldc);

  double start = now();
  for (int r = 0; r < reps; r++)
    gemm(m, n, k, 1.25, a, lda, b, ldb, 0.5, c, ldc);
  report_time(now() - start);

  report_hash(c, (size_t)m * ldc * sizeof *c);
  free(a);
  free(b);
  free(c);
  return 0;
}
