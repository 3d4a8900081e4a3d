// RUN: %agree %s | FileCheck %s
// CHECK: forced: if_aligned: new code
// CHECK: forced: misaligned: new code

/* An access is aligned as far as it says and no further, and only in the
   iterations that make it. */
#include "harness.h"

enum { N = 67 };
typedef double loose __attribute__((aligned(1)));
struct __attribute__((packed)) record {
  char tag;
  float value;
};
struct line {
  _Alignas(64) double first;
  double rest[7];
};

KERNEL void misaligned(int n, loose *c, const loose *a, const loose *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

KERNEL void odd_size(int n, struct record out[n][n], struct record in[n][n]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      out[i][j].value += in[j][i].value;
}

KERNEL void lines(int n, struct line *out, const double *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      out[j].first += a[i * n + j];
}

/* Only the cells that are visited lie on a cache line's edge. */
KERNEL void sometimes(int n, double *out, double *a) {
  for (int j = 3; j < n; j++)
    for (int i = 0; i < n; i++)
      if (j % 8 == 0)
        out[j] += *(double *)__builtin_assume_aligned(&a[i * 72 + j], 64);
}

/* The store shows that each cell exists, but not that it is aligned. */
typedef float quad __attribute__((vector_size(16)));
typedef quad loose_quad __attribute__((aligned(4)));
KERNEL void if_aligned(int n, float *out, const loose_quad *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      float *cell = out + (i * n + j) * 5;
      quad value = a[i * n + j];
      if ((uintptr_t)cell % sizeof value == 0)
        value += *(quad *)cell;
      *(loose_quad *)cell = value;
    }
}

static void *misplaced(const void *data, size_t bytes) {
  return memcpy((char *)allocate(bytes + 3, 1) + 3, data, bytes);
}

int main(void) {
  volatile int n = N;
  size_t bytes = sizeof(double) * N * N;
  double *a = random_doubles(72 * N);
  loose *c = misplaced(a, bytes);
  misaligned(n, c, misplaced(a, bytes), misplaced(a + 1, bytes));
  report_hash(c, bytes);

  static struct record in[N][N], out[N][N];
  for (int i = 0; i < N * N; i++)
    in[i / N][i % N] = (struct record){(char)i, (float)a[i]};
  odd_size(n, out, in);
  report_hash(out, sizeof out);

  static struct line sums[N];
  lines(n, sums, a);
  report_hash(sums, sizeof sums);

  static _Alignas(64) double padded[72 * N], columns[N];
  memcpy(padded, a, sizeof padded);
  sometimes(n, columns, padded);
  report_hash(columns, sizeof columns);

  float *cells = random_floats(5 * N * N);
  if_aligned(n, cells, (loose_quad *)random_floats(4 * N * N));
  report_hash(cells, 5 * N * N * sizeof *cells);
  return 0;
}
