// RUN: %agree %s

/* The source never overflows, but a tile end, a skewed counter or a run-time
   test built from these bounds would. */
#include "harness.h"
#include <limits.h>

enum { N = 77 };

KERNEL void wave_32(int low, int high, unsigned a[N][N]) {
  for (int j = low + 1; j < high; j++)
    for (int i = low; i < high - 1; i++)
      a[i - low][j - low] += a[i - low + 1][j - low - 1] * 3 + (unsigned)i;
}

KERNEL void wave_64(long low, long high, unsigned a[N][N]) {
  for (long j = low + 1; j < high; j++)
    for (long i = low; i < high - 1; i++)
      a[i - low][j - low] += a[i - low + 1][j - low - 1] * 3 + (unsigned)i;
}

/* The limits only clip a small square; high - low does not fit in 64 bits. */
KERNEL void clipped(long n, long low, long high, unsigned a[N][N],
                    unsigned b[N][N]) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++)
      if (i > low && j < high && i - j <= high)
        a[i][j] = a[i][j] * 5 + b[i][j];
}

int main(void) {
  static unsigned a[N][N], b[N][N];
  static const int lows_32[] = {0, -30, INT_MAX - N, INT_MIN};
  static const long lows_64[] = {0, INT_MAX - 30L, LONG_MAX - N, LONG_MIN,
                                 LONG_MAX / 2 - 30};
  static const long limits[] = {LONG_MIN, LONG_MIN + 1, -1,
                                40,       LONG_MAX - 1, LONG_MAX};
  for (int t = 0; t < 4; t++) {
    wave_32(lows_32[t], lows_32[t] + N, b);
    report_hash(b, sizeof b);
  }
  for (int t = 0; t < 5; t++) {
    wave_64(lows_64[t], lows_64[t] + N, b);
    report_hash(b, sizeof b);
  }
  wave_64(LONG_MAX - 1, LONG_MIN + 1, b);
  report_hash(b, sizeof b);
  for (int l = 0; l < 6; l++)
    for (int h = 0; h < 6; h++) {
      clipped(N, limits[l], limits[h], a, b);
      report_hash(a, sizeof a);
    }
  return 0;
}
