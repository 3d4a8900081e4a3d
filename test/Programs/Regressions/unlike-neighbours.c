// RUN: %agree %s | FileCheck %s
// CHECK-DAG: forced: beside_an_exit: new code
// CHECK-DAG: forced: two_views: new code
// CHECK-DAG: forced: keeps_its_pivot: new code

#include "harness.h"

/* The second inner loop must go on when the first one ends early. */
KERNEL void beside_an_exit(long n, long m, const double *restrict x,
                           double *restrict y, double *restrict sums) {
  for (long i = 0; i < n; i++) {
    double sum = y[0] / 1000;
    for (long k = 0; k < m; k++) {
      sum = sum * 1.01 + x[i * m + k];
      if (sum > 9)
        break;
    }
    for (long k = 1; k < m; k++)
      y[k] = y[k - 1] * 0.5 + x[i * m + k];
    y[0] = sum + y[m - 1];
    sums[i] = sum;
  }
}

typedef float floats __attribute__((vector_size(16), may_alias));
typedef int ints __attribute__((vector_size(16), may_alias));

/* Vectors of one size are not yet of one type. */
KERNEL void two_views(long n, long m, floats *a, floats *b) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      a[i] =
          __builtin_convertvector(((ints *)a)[i] >> 20, floats) + b[j * n + i];
      b[j * n + i] += 1;
    }
}

/* The outer loop keeps coming back to a cell that is used inside blocks. */
KERNEL void keeps_its_pivot(long rounds, long n, double a[][n], double *pivot) {
  for (long r = 0; r < rounds; r++)
    for (long k = 0; k < n; k++) {
      *pivot = a[k][k];
      for (long i = k + 1; i < n; i++)
        a[i][k] /= *pivot;
      for (long i = k + 1; i < n; i++)
        for (long j = k + 1; j < n; j++)
          a[i][j] -= a[i][k] * a[k][j];
    }
}

#pragma clang optimize off
int main(void) {
  enum { N = 100 };
  double *x = random_doubles((size_t)N * N), *y = random_doubles(N), sums[N];
  beside_an_exit(N, N, x, y, sums);
  report_hash(y, sizeof *y * N);

  float *a = random_floats(4L * N), *b = random_floats(4L * N * N);
  two_views(N, N, (floats *)a, (floats *)b);
  report_hash(a, sizeof *a * 4 * N);

  keeps_its_pivot(7, 2, (double (*)[2])x, y);
  report_hash(y, sizeof *y);
  free(x);
  free(y);
  free(a);
  free(b);
}
