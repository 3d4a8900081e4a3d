// RUN: %compare %s -I%root/benchmarks | FileCheck %s

/* Each kernel has a value of which the model once took too much for granted. */
#include "harness.h"
#include <errno.h>
#include <math.h>

enum { N = 64 };

/* Read as signed, the first sum is negative, and yet it is not the larger. */
KERNEL void upper_half(int n, unsigned base, int out[restrict][N]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (base + j > 0x80000000u)
        out[i][j] += i + 1;
}

/* A pointer ahead of a swapped buffer's start lies below its end. */
KERNEL void from_halo(int steps, long n, int *a, int *b) {
  // CHECK: misread-values.c:[[@LINE+1]]:{{.*}} nest optimized
  for (int t = 0; t < steps; t++) {
    int *to = b, *from = a - 3;
    do
      *to++ += *from + 1;
    while (++from < a + n);
    int *old = a;
    a = b;
    b = old;
  }
}

/* The shift is by 1 only in the likely case. */
KERNEL void likely_shift(int n, size_t pitch, int out[restrict][N],
                         const int *restrict a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i][j] = a[i * pitch + (j >> (pitch != 0))];
}

/* The start of k wraps around, but not where the plain load uses it. */
KERNEL void wrapped_start(int n, int out[restrict][N], int corner[restrict][N],
                          const int *restrict table, const int *restrict x) {
  for (int i = 0; i < n; i++) {
    size_t k = (uint16_t)(i * 2000);
    for (int j = 0; j < n; j++, k += 3) {
      if (i + j < 20)
        corner[i][j] = table[k];
      out[i][j] = table[x[j] + k];
    }
  }
}

/* The subscripts are in one of the swapped buffers, so they change. */
KERNEL void moving_subscripts(int steps, int n, int *a, int *b, int *out,
                              const int *table) {
  const int *subscripts = a;
  for (int t = 0; t < steps; t++) {
    for (int j = 0; j < n; j++) {
      out[j] = table[subscripts[j]] + 1;
      b[j] = a[j] + N / 4;
    }
    int *old = a;
    a = b;
    b = old;
  }
}

KERNEL void watch_errno(int n, const int *error, int out[restrict][N],
                        double roots[restrict][N], const int *restrict x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      roots[i][j] = sqrt(100. - x[j] * i);
      out[i][j] = *error;
    }
}

KERNEL void *note_caller(int n, void *out[restrict][N], const int *restrict x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (x[j] > 3)
        out[i][j] = __builtin_return_address(0);
  return __builtin_return_address(0);
}

int out[N][N], corner[N][N], table[1 << 17], a[N], b[N];
double roots[N][N];
void *callers[N][N];

int main(void) {
  volatile int n = N, zero = 0;
#pragma clang loop vectorize(disable)
  for (int i = 0; i < 1 << 17; i++)
    table[i] = i;
  upper_half(n, 0x80000000u + zero, out);
  report_hash(out, sizeof out);
  from_halo(n / 8, n / 2, out[1], out[3]);
  report_hash(out, sizeof out);
  likely_shift(n, zero, out, table);
  report_hash(out, sizeof out);
  wrapped_start(n, out, corner, table, table);
  report_hash(out, sizeof out);
  errno = 0;
  watch_errno(n, &errno, out, roots, table);
  report_hash(out, sizeof out);
  void *caller = note_caller(n, callers, table);
  printf("%d\n", caller == callers[0][5]);
  moving_subscripts(n / 8 - 3, n, a, b, table + N, table);
  report_hash(table, 2 * N * sizeof *table);
}
