// One nest for each way of sharing work, and a check of their results.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define KERNEL __attribute__((noinline))

KERNEL void product(int n, double c[restrict n][n], double a[restrict n][n],
                    double b[restrict n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[j][k];
}

KERNEL void diffuse(int steps, int n, double a[restrict n][n],
                    double b[restrict n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i][j] = (a[i - 1][j] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j]) / 4;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] = (b[i - 1][j] + b[i][j - 1] + b[i][j + 1] + b[i + 1][j]) / 4;
  }
}

// A scalar goes from one thread to all, in each iteration.
KERNEL void deflate(int steps, int n, double a[restrict n][n],
                    double x[restrict n]) {
  for (int t = 0; t < steps; t++) {
    double sum = 1;
    for (int i = 0; i < n; i++)
      sum += a[n - 1][i] * x[i];
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        a[i][j] = a[i][j] / sum + x[j];
  }
}

static uint64_t hash_of_all(int n) {
  size_t cells = (size_t)n * n;
  double *a = malloc(3 * cells * sizeof *a), *b = a + cells, *c = b + cells;
  uint64_t state = 1;
  for (size_t i = 0; i < 3 * cells; i++)
    a[i] = (double)((state = state * 6364136223846793005U + 1) >> 40) / 3e7;
  product(n, (void *)c, (void *)a, (void *)b);
  diffuse(37, n, (void *)a, (void *)b);
  deflate(5, n, (void *)b, c);
  for (size_t i = 0; i < 3 * cells; i++) {
    uint64_t bits;
    memcpy(&bits, &a[i], sizeof bits);
    state = (state ^ bits ^ (state >> 29)) * 1099511628211U;
  }
  free(a);
  return state;
}
