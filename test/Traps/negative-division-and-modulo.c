// RUN: %agree %s

/* C division rounds toward zero and % keeps the sign of the dividend, while >>
   and & round down. Bounds, subscripts and conditions must each use the right
   one. */
#include "harness.h"

enum { N = 120, MID = N / 2 };

KERNEL void in_subscripts(int low, int high, unsigned a[N][N]) {
  for (int j = low; j < high; j++)
    for (int i = low; i < high; i++)
      a[MID + i / 3][MID + j % 7] =
          a[MID + i / 3][MID + j % 7] * 3 + (unsigned)(i + j);
}

KERNEL void in_bounds(int low, int high, unsigned a[N][N]) {
  for (int j = low / 4; j < high / -3 + 20; j++)
    for (int i = j / 2; i <= (high >> 1); i++)
      a[MID + i][MID + j] = a[MID + i][MID + j] * 5 + 1;
}

KERNEL void in_conditions(int low, int high, unsigned a[N][N]) {
  for (int j = low; j < high; j++)
    for (int i = low; i < high; i++) {
      if ((i + j) % 2 == 1)
        a[MID + i][MID + j] += 3;
      if (i % 4 == -1)
        a[MID + i][MID + j] *= 7;
      if ((j & 3) == 1)
        a[MID + i][MID + j] ^= 0x55;
    }
}

int main(void) {
  static unsigned a[N][N];
  static const int ranges[][2] = {
      {0, 59}, {-59, 59}, {-57, -1}, {-1, 2}, {-50, -13}};
  for (int t = 0; t < 5; t++) {
    in_subscripts(ranges[t][0], ranges[t][1], a);
    report_hash(a, sizeof a);
    in_bounds(ranges[t][0], ranges[t][1], a);
    report_hash(a, sizeof a);
    in_conditions(ranges[t][0], ranges[t][1], a);
    report_hash(a, sizeof a);
  }
  return 0;
}
