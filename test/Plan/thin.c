// Plans that lose on thin arrays, narrow bands, long windows, or rows that
// share a set of L1, leave those to the original loops.
// RUN: %compare %s -march=skylake-avx512 -mprefer-vector-width=512 \
// RUN:   -mllvm -polly-process-unprofitable=0 \
// RUN:   -mllvm -polly-codegen-emit-rtc-print 2>&1 | FileCheck %s
// REQUIRES: avx512f
#include <stdio.h>

enum { CELLS = 1 << 19 };
static int counts[CELLS], sums[CELLS];
static double grid[CELLS], next[CELLS];

__attribute__((noinline)) void scan(int m, int n, const int *in, int *out) {
  for (int i = 0; i < m; i++)
    for (int j = 1; j < n; j++)
      out[i * n + j] = out[i * n + j - 1] + in[i * n + j];
}

__attribute__((noinline)) void relax(int m, int n, double *a) {
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++)
      a[i * n + j] = 0.25 * (a[i * n + j - 1] + a[i * n + j + 1] +
                             a[(i - 1) * n + j] + a[(i + 1) * n + j]);
}

__attribute__((noinline)) void diffuse(int m, int n, int steps, double *a,
                                       double *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < m - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i * n + j] = 0.25 * (a[i * n + j - 1] + a[i * n + j + 1] +
                               a[(i - 1) * n + j] + a[(i + 1) * n + j]);
    for (int i = 1; i < m - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i * n + j] = b[i * n + j];
  }
}

__attribute__((noinline)) void slide(int m, int n, const double *in,
                                     double *out) {
  for (int i = 0; i < m; i++) {
    double sum = 0;
    for (int j = i; j < i + n; j++)
      sum += in[j];
    out[i] = sum;
  }
}

__attribute__((noinline)) void match(int m, int n, const unsigned char *in,
                                     const unsigned char *key, int *out) {
  for (int i = 0; i < m; i++) {
    int sum = 0;
    for (int j = 0; j < n; j++)
      sum += __builtin_abs(in[i + j] - key[j]);
    out[i] = sum;
  }
}

__attribute__((noinline)) void turn(int m, int n, const double *in,
                                    double *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[j * m + i] = in[i * n + j];
}

__attribute__((noinline)) void update(int m, int n, const int *in, int *out) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++)
      out[i * n + j] += in[i] * in[j];
}

__attribute__((noinline)) void pool(int m, int n, int k, const double *in,
                                    double *out) {
  for (int i = 0; i < m; i++)
    for (int p = 0; p < k; p++) {
      double sum = 0;
      for (int j = 0; j < n; j++)
        sum += in[(i * n + j) * k + p];
      out[i * k + p] = sum;
    }
}

__attribute__((noinline)) void scatter(int m, int n, const double *in,
                                       double *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[i + j] += in[i] * in[j];
}

__attribute__((noinline)) void widest(int m, int n, int p, const double *a,
                                      double *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++) {
        double width =
            a[i * p + k] < a[k * n + j] ? a[i * p + k] : a[k * n + j];
        c[i * n + j] = width > c[i * n + j] ? width : c[i * n + j];
      }
}

__attribute__((optnone)) int main(void) {
  for (int i = 0; i < CELLS; i++)
    grid[i] = counts[i] = i % 97;
  // CHECK: polly: scan: new code
  scan(500, 1000, counts, sums);
  // CHECK-NEXT: polly: scan: original code{{.*}} multiple of 4 KB apart
  scan(500, 1024, counts, sums);
  // CHECK-NEXT: polly: relax: new code
  relax(500, 1024, grid);
  // CHECK-NEXT: polly: relax: original code
  relax(4096, 20, grid);
  // CHECK-NEXT: polly: diffuse: new code
  diffuse(500, 1000, 20, grid, next);
  // CHECK-NEXT: polly: diffuse: original code
  diffuse(4096, 8, 20, grid, next);
  const unsigned char *bytes = (const unsigned char *)counts;
  // CHECK-NEXT: polly: slide: new code
  slide(4096, 100, grid, next);
  // CHECK-NEXT: polly: slide: original code
  slide(4096, 4, grid, next);
  // CHECK-NEXT: polly: match: new code
  match(4096, 16, bytes, bytes, sums);
  // CHECK-NEXT: polly: match: original code
  match(1000, 1000, bytes, bytes, sums);
  // CHECK-NEXT: polly: turn: new code
  turn(500, 500, grid, next);
  // CHECK-NEXT: polly: turn: original code
  turn(4000, 6, grid, next);
  // CHECK-NEXT: polly: update: new code
  update(500, 500, counts, sums);
  // CHECK-NEXT: polly: update: original code
  update(4096, 8, counts, sums);
  // CHECK-NEXT: polly: pool: new code
  pool(50, 50, 50, grid, next);
  // CHECK-NEXT: polly: pool: original code
  pool(4096, 3, 3, grid, next);
  // CHECK-NEXT: polly: scatter: new code
  scatter(1000, 1000, grid, next);
  // CHECK-NEXT: polly: scatter: original code
  scatter(20, 4096, grid, next);
  // CHECK-NEXT: polly: widest: new code
  widest(32, 32, 32, grid, next);
  // CHECK-NEXT: polly: widest: original code
  widest(4, 4, 4096, grid, next);
  // CHECK-NEXT: polly: diffuse: original code
  diffuse(100, 100, 20, grid, next);
  for (int i = 0; i < CELLS; i += 101)
    printf("%d %a %a\n", sums[i], grid[i], next[i]);
}
