// RUN: %agree %s

/* An overlap test must be exact at both ends: two arrays that share one
   element, in either order, carry a dependence that interchange or fusion would
   break. */
#include "harness.h"

KERNEL void by_columns(int n, int m, unsigned *out, const unsigned *in) {
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      out[i * m + j] = in[i * m + j] * 3 + out[i * m + j];
}

/* The reads reach one row further than the writes do, on both sides. */
KERNEL void with_halo(int n, int m, unsigned *out, const unsigned *in) {
  for (long j = 0; j < m; j++)
    for (long i = 1; i < n - 1; i++)
      out[i * m + j] = in[(i - 1) * m + j] * 5 + in[(i + 1) * m + j];
}

KERNEL void two_passes(int n, int m, unsigned *out, unsigned *in) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      in[i * m + j] = in[i * m + j] * 7 + 1;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      out[i * m + j] = out[i * m + j] * 3 + in[i * m + j];
}

int main(void) {
  enum { N = 71, M = 83, SIZE = N * M };
  static const int shifts[] = {
      SIZE, SIZE - 1, SIZE - M - 1, SIZE - 2 * M, M + 1, M, M - 1, 8, 1};
  void (*kernels[])(int, int, unsigned *, const unsigned *) = {by_columns,
                                                               with_halo};
  unsigned *pool = allocate(3 * SIZE, sizeof *pool), *middle = pool + SIZE;
  for (int k = 0; k < 3; k++)
    for (int s = 0; s < 9; s++)
      for (int sign = -1; sign <= 1; sign += 2) {
        for (int i = 0; i < 3 * SIZE; i++)
          pool[i] = random_u32();
        if (k < 2)
          kernels[k](N, M, middle + sign * shifts[s], middle);
        else
          two_passes(N, M, middle + sign * shifts[s], middle);
        report_hash(pool, 3 * SIZE * sizeof *pool);
      }
  free(pool);
  return 0;
}
