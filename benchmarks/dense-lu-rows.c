/* Crout's LU factorization without pivoting, on an array of row pointers. */
#include "harness.h"

KERNEL void crout(double **a, int n) {
  int i, j, k;
  double sum;
  for (j = 0; j < n; j++) {
    for (i = 0; i <= j; i++) {
      sum = a[i][j];
      for (k = 0; k < i; k++)
        sum -= a[i][k] * a[k][j];
      a[i][j] = sum;
    }
    for (i = j + 1; i < n; i++) {
      sum = a[i][j];
      for (k = 0; k < j; k++)
        sum -= a[i][k] * a[k][j];
      a[i][j] = sum / a[j][j];
    }
  }
}

int main(int argc, char **argv) {
  int n = pick_size(argc, argv, 36, 523, 1100);
  int reps = pick_size(argc, argv, 5000, 1, 1);
  double *original = random_doubles((size_t)n * n);
  double **a = allocate(n, sizeof *a);
  for (int i = 0; i < n; i++) {
    a[i] = allocate(n, sizeof **a);
    original[i * n + i] += n;
  }

  double start = now();
  for (int r = 0; r < reps; r++) {
    for (int i = 0; i < n; i++)
      memcpy(a[i], &original[i * n], n * sizeof **a);
    crout(a, n);
  }
  report_time(now() - start);

  for (int i = 0; i < n; i++) {
    report_hash(a[i], n * sizeof **a);
    free(a[i]);
  }
  free(a);
  free(original);
  return 0;
}
