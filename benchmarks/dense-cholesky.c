/* The Cholesky factor of a positive definite matrix, column by column, giving
 * up at a bad pivot. */
#include "harness.h"
#include <math.h>

/* Returns 0, or the one-based column whose pivot was not positive. */
KERNEL int cholesky(int n, const double *a, double *l) {
  for (int j = 0; j < n; j++) {
    double d = a[j * n + j];
    for (int k = 0; k < j; k++)
      d -= l[j * n + k] * l[j * n + k];
    if (d <= 0.0)
      return j + 1;
    d = sqrt(d);
    l[j * n + j] = d;
    for (int i = j + 1; i < n; i++) {
      double s = a[i * n + j];
      for (int k = 0; k < j; k++)
        s -= l[i * n + k] * l[j * n + k];
      l[i * n + j] = s / d;
    }
  }
  return 0;
}

int main(int argc, char **argv) {
  int n = pick_size(argc, argv, 40, 761, 1800);
  int reps = pick_size(argc, argv, 8000, 1, 1);
  double *a = allocate((size_t)n * n, sizeof *a);
  double *l = allocate((size_t)n * n, sizeof *l);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++)
      a[i * n + j] = a[j * n + i] = random_unit() - 0.5;
    a[i * n + i] = n;
  }

  int info = 0;
  double start = now();
  for (int r = 0; r < reps; r++)
    info |= cholesky(n, a, l);
  report_time(now() - start);

  report_hash(l, (size_t)n * n * sizeof *l);
  free(a);
  free(l);
  return info != 0;
}
