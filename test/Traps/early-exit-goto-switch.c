// RUN: %agree %s

/* When a nest is left early, exactly the iterations before the exit have run;
   switch cases fall through, and a goto may enter a loop in the middle. */
#include "harness.h"

enum { N = 74 };

KERNEL int until_found(int n, unsigned wanted, unsigned a[N][N]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      if (a[i][j] == wanted)
        return i * N + j;
      a[i][j] += 2;
    }
  return -1;
}

KERNEL void affine_exits(int n, int row_limit, int sum_limit,
                         unsigned a[N][N]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      a[i][j] = a[i][j] * 3 + 2;
      if (i - j == row_limit)
        break;
      if (i + 2 * j == sum_limit)
        goto done;
    }
done:
  a[0][0] += 2;
}

KERNEL void fall_through(int n, int shift, unsigned a[N][N]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      switch ((i - shift) % 4) {
      case -1:
        a[i][j] += 4;
        __attribute__((fallthrough));
      case 2:
        a[i][j] *= 5;
        break;
      case 3:
        continue;
      default:
        a[i][j] ^= 0x70;
      }
}

KERNEL void resumed(int n, int resume, unsigned a[N][N]) {
  for (int j = 0; j < n; j++) {
    int i = 0;
    if (j < resume)
      goto second_half;
    for (; i < n; i++) {
      a[i][j] *= 7;
    second_half:
      a[i][j] += 6;
    }
  }
}

int main(void) {
  static unsigned a[N][N];
  for (int t = 0; t < 4; t++) {
    if (t)
      a[t * 20][70 - t * 17] = 1;
    printf("%d\n", until_found(N, 1, a));
    affine_exits(N, t % 2 ? 9 : N, t / 2 ? 101 : 3 * N, a);
    fall_through(N, t * 13, a);
    resumed(N, t * 15, a);
    report_hash(a, sizeof a);
  }
  return 0;
}
