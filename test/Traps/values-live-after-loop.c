// RUN: %agree %s

/* Counters and temporaries read after a nest keep the value of the last
   iteration that set them in the source order, or their old value if none did.
 */
#include "harness.h"

enum { N = 80 };

KERNEL void triangle(int n, int m, unsigned a[N][N], unsigned out[4]) {
  int i = -7, j = -8;
  unsigned last = 11, before_last = 12;
  for (j = 0; j < m; j++)
    for (i = j; i < n; i++) {
      before_last = last;
      last = a[i][j] * 3 + 1;
      a[i][j] = last;
    }
  out[0] = (unsigned)i, out[1] = (unsigned)j, out[2] = last,
  out[3] = before_last;
}

KERNEL unsigned last_dot(int n, int m, unsigned a[N][N], unsigned *restrict y) {
  unsigned sum = 99;
  for (int j = 0; j < m; j++) {
    sum = 0;
    for (int i = 0; i < n; i++)
      sum += a[i][j];
    y[j] = sum;
  }
  return sum;
}

/* The value is set on one diagonal only, and that diagonal may miss the square.
 */
KERNEL unsigned on_diagonal(int n, int m, int diagonal, unsigned a[N][N]) {
  unsigned seen = 77;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      if (i + j == diagonal)
        seen = a[i][j];
      a[i][j] = a[i][j] * 5 + (unsigned)(i - j);
    }
  return seen;
}

int main(void) {
  static unsigned a[N][N], y[N];
  static const int sizes[] = {N, 33, 1, 0, -4};
  for (int x = 0; x < 5; x++)
    for (int z = 0; z < 5; z++) {
      unsigned out[4];
      printf("%u ", on_diagonal(sizes[x], sizes[z], 50, a));
      triangle(sizes[x], sizes[z], a, out);
      printf("%d %d %u %u ", (int)out[0], (int)out[1], out[2], out[3]);
      printf("%u\n", last_dot(sizes[x], sizes[z], a, y));
    }
  report_hash(a, sizeof a);
  report_hash(y, sizeof y);
  return 0;
}
