// Nests whose best order for one thread is not one that threads can share.
// REQUIRES: libgomp, libomp
// RUN: env OMP_NUM_THREADS=2 %compare %s %parallel %gnu -march=native \
// RUN:   -mllvm -polly-process-unprofitable=0 | FileCheck %s --check-prefixes=CHECK,CHOSEN
// RUN: env OMP_NUM_THREADS=7 %compare %s %parallel %llvm -lm | FileCheck %s
#include "Inputs/recurrences.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// CHECK-DAG: recurrences.h:6:{{.*}} threads share i
// CHOSEN-DAG: recurrences.h:14:{{.*}} lanes, threads pipeline i
// CHOSEN-DAG: recurrences.h:27:{{.*}} threads share i; {{.*}} threads share j

// The table of cosines is filled by one thread and read by all.
KERNEL void transform(int m, int n, double out[restrict m][n],
                      double in[restrict m][n]) {
  // CHECK-DAG: regrouping.c:[[@LINE+1]]:{{.*}} threads share
  for (int r = 0; r < m; r++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        out[r][k] += in[r][j] * tanh(0.001 * k * j);
}

// Its terms may come in any order, but not from two threads at once.
KERNEL void halve(int n, int a[restrict n][n], int *restrict sums) {
  // CHECK-DAG: regrouping.c:[[@LINE+1]]:{{.*}} optimized
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) {
      a[i][j] = (a[i][j] + a[i][j - 1]) / 2;
      sums[0] += a[i][j];
    }
}

static void print_hash(const void *data, size_t bytes) {
  unsigned long long hash = 0;
  for (size_t i = 0; i < bytes; i++)
    hash = (hash ^ ((const unsigned char *)data)[i]) * 1099511628211U;
  printf("%llx\n", hash);
}

static void run(int n) {
  size_t cells = (size_t)n * n;
  int *a = malloc(2 * cells * sizeof *a), *b = a + cells;
  double *x = malloc((cells + 8 * n) * sizeof *x), *v = x + cells;
  for (size_t i = 0; i < 2 * cells; i++)
    a[i] = rand() % 1000;
  for (size_t i = 0; i < cells + 8 * n; i++)
    x[i] = rand() / 3e9;
  // A negative cycle makes a pivot row change while others read it.
  a[cells - 1 - n / 2 * (n + 1)] = n < 20 ? -1 : 0;
  shortest_paths(n, (void *)a);
  fold_intervals(n, (void *)b);
  halve(n, (void *)b, a);
  normal_product(n, (void *)x, v, v + n, v + 2 * n);
  transform(4, n, (void *)(v + 4 * n), (void *)v);
  print_hash(a, 2 * cells * sizeof *a);
  print_hash(v, 8 * n * sizeof *v);
  free(a);
  free(x);
}

int main(void) {
  static const int sizes[] = {1, 2, 17, 131, 601};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
    run(sizes[i]);
}
