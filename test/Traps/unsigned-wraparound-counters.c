// RUN: %agree %s

/* Unsigned counters, bounds and comparisons are modulo 2^32 or 2^64, not
 * mathematical integers. */
#include "harness.h"
#include <limits.h>

enum { N = 90 };

KERNEL void until_equal(unsigned first, unsigned last, unsigned a[N][N]) {
  for (unsigned j = first; j != last; j++)
    for (unsigned i = first; i != last; i++)
      a[i - first][j - first] += i / 2 + (j < 10);
}

/* One comparison tests both ends of the window, because i - low wraps when i is
 * below it. */
KERNEL void window(unsigned n, unsigned low, unsigned width, unsigned a[N][N]) {
  for (unsigned j = 0; j < n; j++)
    for (unsigned i = 0; i < n; i++)
      if (i - low < width)
        a[i][j] = a[i][j] * 3 + j;
}

KERNEL void down_past_zero(size_t n, unsigned a[N][N]) {
  for (size_t j = n - 1; j < n; j--)
    for (size_t i = n - 1; i < n; i--)
      a[i][j] = a[i][j] * 5 + (i + 1 < n && j > 0 ? a[i + 1][j - 1] : 1);
}

/* An offset of UINT_MAX steps one element back. */
KERNEL void offset_wraps(unsigned n, unsigned offset, unsigned a[N][N]) {
  for (unsigned j = 1; j + 1 < n; j++)
    for (unsigned i = 1; i < n; i++)
      a[i][j] = a[i - 1][j + offset] * 7 + a[i][j];
}

int main(void) {
  static unsigned a[N][N];
  static const unsigned starts[] = {0, 20, INT_MAX - 40u, UINT_MAX - 40u,
                                    UINT_MAX};
  for (int t = 0; t < 5; t++) {
    until_equal(starts[t], starts[t] + N, a);
    report_hash(a, sizeof a);
    window(N, starts[t], 60, a);
    window(N, 30, starts[t], a);
    report_hash(a, sizeof a);
    down_past_zero(t * 22, a);
    report_hash(a, sizeof a);
    offset_wraps(N, t % 3 - 1u, a);
    report_hash(a, sizeof a);
  }
  return 0;
}
