// Plans that lose on thin arrays, or on rows that share a set of L1, leave
// those to the original loops.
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
  for (int i = 0; i < CELLS; i += 101)
    printf("%d %a\n", sums[i], grid[i]);
}
