// RUN: %agree %s

/* An assumption holds only where it is reached, and a minimum or maximum taken
   as unsigned is not the signed one once a top bit is set. */
#include "harness.h"

enum { N = 70 };

KERNEL void assumed_in_branch(int n, int shift, int forward, unsigned a[N][N]) {
  for (int j = 3; j < n - 3; j++)
    for (int i = 1; i < n; i++) {
      if (forward) {
        __builtin_assume(shift <= 0);
        a[i][j] += 5;
      }
      a[i][j] += a[i - 1][j + shift] * 3 + 1;
    }
}

KERNEL void assumed_unsigned(int n, short bias, unsigned a[N][N]) {
  __builtin_assume((unsigned long)bias > 3);
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (i - 30 > bias)
        a[i][j] = a[i][j] * 5 + 1;
}

KERNEL void unsigned_extremes(short p, unsigned char q, unsigned a[N][N]) {
  unsigned long wide = (unsigned long)p;
  unsigned long larger = wide > q ? wide : q, smaller = wide < q ? wide : q;
  for (int j = 0; j < (int)smaller; j++)
    for (int i = 0; i < (short)larger + 20; i++)
      a[i][j] = a[i][j] * 7 + 1;
}

KERNEL void flag_as_number(int n, _Bool skip, signed char start,
                           unsigned a[N][N]) {
  for (int j = skip; j < n - !skip; j += 2)
    for (short i = (unsigned char)start % 64; i < n; i += 3)
      if ((unsigned)start > (unsigned)i)
        a[i][j] = a[i][j] * 9 + 1;
}

int main(void) {
  static unsigned a[N][N];
  static const short values[] = {25, 4, -1, -12, -32768};
  for (int t = 0; t < 5; t++) {
    assumed_in_branch(N, t - 2, t < 2, a);
    report_hash(a, sizeof a);
    assumed_unsigned(N, values[t], a);
    report_hash(a, sizeof a);
    unsigned_extremes(values[t], 45, a);
    report_hash(a, sizeof a);
    flag_as_number(N, t % 2, (signed char)values[t], a);
    report_hash(a, sizeof a);
  }
  return 0;
}
