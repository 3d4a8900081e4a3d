// Integers are taken not to wrap, and the original runs when they do.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"
#include <limits.h>

KERNEL void offset(unsigned n, unsigned shift, int a[][90]) {
  for (unsigned j = 1; j + 1 < n; j++)
    for (unsigned i = 1; i < n; i++)
      a[i][j] += a[i - 1][j + shift] & 7;
}

KERNEL void window(unsigned n, unsigned low, unsigned width, int a[][90]) {
  for (unsigned j = 0; j < n; j++)
    for (unsigned i = 0; i < n; i++)
      if (i - low < width)
        a[i][j] += (int)j;
}

KERNEL void far_away(long low, long high, int a[][90]) {
  for (long j = low; j < high; j++)
    for (long i = low; i < high; i++)
      a[i - low][j - low] += (int)(i & 63);
}

// LLVM zero-extends the negative start of dy, and uses only the low half.
KERNEL void search(int w, int r, const uint8_t *a, int *best) {
  for (int x = r; x + 8 + r <= w; x += 8)
    for (int dy = -r; dy <= r; dy++)
      for (int dx = -r; dx <= r; dx++)
        for (int y = 0; y < r; y++)
          best[x / 8] += a[(r + y + dy) * w + x + dx];
}

int main(void) {
  // CHECK: search: new code
  TRY(search(48, 3, B[0], N[0]));
  // CHECK: offset: new code
  // CHECK: offset: new code
  TRY(offset(40, 1, (void *)N[0]));
  TRY(offset(40, UINT_MAX, (void *)N[0]));
  // CHECK: window: new code
  // CHECK: window: original code
  TRY(window(40, 11, 17, (void *)N[0]));
  TRY(window(40, 11, UINT_MAX - 3, (void *)N[0]));
  // CHECK: far_away: new code
  // CHECK: far_away: original code
  TRY(far_away(INT_MAX - 9L, INT_MAX + 30L, (void *)N[0]));
  TRY(far_away(LONG_MAX - 30, LONG_MAX, (void *)N[0]));
}
