/* QR factorization by Householder reflections, in place. The vectors stay below
 * the diagonal of a, and the diagonal of R goes to rdiag. */
#include "harness.h"
#include <math.h>

#define A(i, j) a[(i) * lda + (j)]

KERNEL void qr_factor(long m, long n, double *a, long lda, double *rdiag) {
  for (long k = 0; k < n; k++) {
    double norm = 0.0;
    for (long i = k; i < m; i++)
      norm += A(i, k) * A(i, k);
    norm = sqrt(norm);

    if (norm != 0.0) {
      if (A(k, k) < 0)
        norm = -norm;
      for (long i = k; i < m; i++)
        A(i, k) /= norm;
      A(k, k) += 1.0;

      for (long j = k + 1; j < n; j++) {
        double s = 0.0;
        for (long i = k; i < m; i++)
          s += A(i, k) * A(i, j);
        s = -s / A(k, k);
        for (long i = k; i < m; i++)
          A(i, j) += s * A(i, k);
      }
    }
    rdiag[k] = -norm;
  }
}

int main(int argc, char **argv) {
  long m = pick_size(argc, argv, 32, 419, 1000);
  long n = pick_size(argc, argv, 20, 283, 700);
  int reps = pick_size(argc, argv, 3000, 1, 1);
  double *matrix = random_doubles(m * n), *a = allocate(m * n, sizeof *a);
  double *rdiag = allocate(n, sizeof *rdiag);

  double start = now();
  for (int rep = 0; rep < reps; rep++) {
    memcpy(a, matrix, m * n * sizeof *a);
    qr_factor(m, n, a, n, rdiag);
  }
  report_time(now() - start);

  report_hash(a, m * n * sizeof *a);
  report_hash(rdiag, n * sizeof *rdiag);
  free(matrix);
  free(a);
  free(rdiag);
  return 0;
}
