// Threads share the copies of a work array, and the program's ends as the
// source would leave it.
// REQUIRES: libgomp
// RUN: env OMP_NUM_THREADS=3 %compare %s %parallel %gnu -march=native \
// RUN:   | FileCheck %s
#include <stdio.h>
#include <stdlib.h>
#define KERNEL __attribute__((noinline))

KERNEL void rotate(int m, int n, double a[restrict m][n],
                   double by[restrict n][n], double *restrict sum) {
  // CHECK: work-arrays.c:[[@LINE+1]]:{{.*}} threads share
  for (int r = 0; r < m; r++) {
    for (int p = 0; p < n; p++) {
      sum[p] = 0;
      for (int s = 0; s < n; s++)
        sum[p] += a[r][s] * by[s][p];
    }
    for (int p = 0; p < n; p++)
      a[r][p] = sum[p];
  }
}

// Rows get shorter, so each cell's last value comes from another row.
KERNEL void center(int n, double a[restrict n][n], double *restrict left,
                   double *restrict right) {
  for (int r = 0; r < n; r++) {
    for (int p = r + 1; p < n - 1; p++) {
      left[p] = a[r][p - 1] / 3;
      right[p + 1] = a[r][p + 1] / 5;
    }
    for (int p = r + 1; p < n - 1; p++)
      a[r][p] -= left[p] + right[p + 1];
  }
}

// The last cell that is read comes from the row before, or from the caller.
KERNEL void lag(int n, double a[restrict n][n], double *restrict row) {
  for (int r = 0; r < n; r++) {
    for (int p = 0; p < n - r - 1; p++)
      row[p] = a[r][p + 1] / 3;
    for (int p = 0; p < n - r; p++)
      a[r][p] += row[p];
  }
}

static void print_sum(const double *cells, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum = sum * 0.999 + cells[i];
  printf("%a\n", sum);
}

int main(void) {
  for (int n = 1; n < 200; n = 3 * n + 1) {
    int count = 2 * n * n + 4 * n;
    double *a = malloc(count * sizeof *a), *by = a + n * n, *work = by + n * n;
    for (int i = 0; i < count; i++)
      a[i] = rand() / 2e9;
    rotate(n - 1, n, (void *)a, (void *)by, work);
    center(n, (void *)a, work + n, work + 2 * n);
    lag(n, (void *)a, work + 3 * n);
    print_sum(a, n * n);
    print_sum(work, 4 * n);
    free(a);
  }
}
