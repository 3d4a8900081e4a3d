// RUN: %agree %s

/* A table of row pointers is not a two-dimensional array: rows may repeat,
   overlap, run backwards or belong to another operand. */
#include "harness.h"

KERNEL void multiply(int n, unsigned **c, unsigned **a, unsigned **b) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

KERNEL void down_columns(int n, unsigned **rows) {
  for (long j = 0; j < n; j++)
    for (long i = 1; i < n; i++)
      rows[i][j] = rows[i][j] * 3 + rows[i - 1][j];
}

int main(void) {
  enum { N = 75 };
  unsigned *pool = allocate(3 * N * N, sizeof *pool), *a[N], *b[N], *c[N];
  for (int layout = 0; layout < 6; layout++) {
    for (int i = 0; i < 3 * N * N; i++)
      pool[i] = random_u32();
    for (int i = 0; i < N; i++) {
      a[i] = pool + (N + i) * N;
      b[i] = pool + (2 * N + i) * N;
      c[i] = pool + (layout == 1   ? (N - 1 - i) * N
                     : layout == 2 ? i % 2 * N
                                   : i * N);
      if (layout == 3)
        c[i] = pool + i * (N - 1);
    }
    /* The first and last rows look regular; one in the middle does not. */
    if (layout == 4)
      c[N / 2] = c[N / 3] + 1;
    if (layout == 5)
      b[N / 2] = c[N / 3];
    multiply(N, c, a, b);
    report_hash(pool, 3 * N * N * sizeof *pool);
    down_columns(N, c);
    report_hash(pool, 3 * N * N * sizeof *pool);
  }
  free(pool);
  return 0;
}
