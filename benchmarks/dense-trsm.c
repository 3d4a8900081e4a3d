/* Forward substitution L X = B with many right-hand sides, column-major as in
 * LAPACK. */
#include "harness.h"

#define L(i, j) l[(i) + (long)(j) * ldl]
#define B(i, j) b[(i) + (long)(j) * ldb]

KERNEL void solve_lower(int n, int nrhs, const double *l, int ldl, double *b,
                        int ldb) {
  int i, j, k;
  for (j = 0; j < nrhs; j++) {
    for (i = 0; i < n; i++) {
      double temp = B(i, j);
      for (k = 0; k < i; k++)
        temp -= L(i, k) * B(k, j);
      B(i, j) = temp / L(i, i);
    }
  }
}

int main(int argc, char **argv) {
  int n = pick_size(argc, argv, 32, 431, 1000),
      nrhs = pick_size(argc, argv, 24, 277, 700);
  int reps = pick_size(argc, argv, 6000, 1, 1);
  int ldl = n + 2, ldb = n + 6;
  double *l = random_doubles((size_t)ldl * n),
         *b = random_doubles((size_t)ldb * nrhs);
  for (int j = 0; j < n; j++)
    for (int i = j; i < n; i++)
      L(i, j) = i == j ? 1.0 + 1e-3 * L(i, j) : 1e-3 * L(i, j);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    solve_lower(n, nrhs, l, ldl, b, ldb);
  report_time(now() - start);

  report_hash(b, (size_t)ldb * nrhs * sizeof *b);
  free(l);
  free(b);
  return 0;
}
