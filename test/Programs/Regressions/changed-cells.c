// RUN: %compare %s -O2 -I%root/benchmarks | FileCheck %s

/* Pointers and sizes that are not what they were when the nest began. */
#include "harness.h"
#include <sys/mman.h>

enum { N = 32, PAGE = 4096 };

/* The swap is not the only store to the two pointers. */
KERNEL void advance(int steps, int n, float **buffers, float **end) {
  // CHECK-DAG: may change a pointer that is swapped
  for (int t = 0; t < steps; t++) {
    float *from = buffers[0], *to = buffers[1];
    for (int i = 0; i < n; i++)
      to[i] = from[i] * 3 + t;
    buffers[0] = to;
    buffers[1] = from;
    for (float **p = buffers; p != end; p++)
      *p += n;
  }
}

struct grids {
  char **now, **next;
};

/* A swapped table is null until `slot` is written. */
KERNEL void fill_in(int steps, int n, struct grids *g, char ***slot,
                    char **rows) {
  // CHECK-DAG: changed-cells.c:[[@LINE+1]]:{{.*}} nest optimized
  for (int t = 0; t < steps; t++) {
    *slot = rows;
    char **from = g->now, **to = g->next;
    g->now = to;
    g->next = from;
    for (int i = 0; i < n; i++) {
      char *a = to[i], *b = from[i];
      for (int j = 0; j < n; j++)
        a[j] = b[j] * 3 + t;
    }
  }
}

/* The first row outlives its table. */
KERNEL void drop_table(int n, int extra, float **rows, float out[restrict][N]) {
  float *first = rows[0];
  if (!extra)
    munmap(rows, PAGE);
  // CHECK-DAG: changed-cells.c:[[@LINE+1]]:{{.*}} nest optimized
  for (int i = 0; i < n; i++)
    for (int j = 0; j < N; j++) {
      out[i][j] = first[j] * i;
      if (i < extra)
        out[i][j] += rows[i][j];
    }
}

/* The last cell of a work array is new in each iteration. */
KERNEL void last_cell(size_t n, int *end_if_empty, int out[restrict][N],
                      int x[restrict][N]) {
  // CHECK-DAG: changed-cells.c:[[@LINE+1]]:{{.*}} nest optimized
  for (int i = 0; i < N; i++) {
    int *begin = NULL, *end = end_if_empty;
    if (n) {
      begin = malloc(n * sizeof *begin);
      end = begin + n;
      for (size_t j = 0; j < n; j++)
        begin[j] = x[i][j] + 1;
    }
    for (int j = 0; j < N; j++)
      out[i][j] += x[j][end[-1]];
    free(begin);
  }
}

struct row {
  float *begin, *end;
};

/* Each row's end has a cell of its own, which a byte might be part of. */
KERNEL void add_rows(struct row *row, struct row *last, char flags[][N],
                     float *restrict sums) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      flags[j][i] += i;
  do {
    float *p = row->begin, *end = row->end, *sum = sums;
    do
      *sum++ += *p;
    while (++p != end);
  } while (++row != last);
}

struct {
  float a[N * N], b[N * N], out[N][N];
  char now[N][N], next[N][N];
  int x[N][N], sums[N][N];
} all;

int main(void) {
  volatile int n = N, steps = 4, zero = 0;
  char *now[N], *next[N];
  for (int i = 0; i < N * N; i++) {
    int row = i / N;
    all.a[i] = all.now[row][i % N] = all.x[row][i % N] = i % 11;
    now[i / N] = all.now[i / N];
    next[i / N] = all.next[i / N];
  }
  float *buffers[] = {all.a, all.b};
  advance(steps, n, buffers, buffers + 2 + zero);
  struct grids g = {now, NULL};
  fill_in(steps, n, &g, &g.next, next);
  float **rows = mmap(NULL, PAGE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  rows[0] = all.a;
  drop_table(n, zero, rows, all.out);
  last_cell(n, all.x[1], all.sums, all.x);
  struct row two[] = {{all.a, all.a + n}, {all.b, all.b + n}};
  add_rows(two, two + 2 + zero, all.now, all.out[0]);
  report_hash(&all, sizeof all);
}
