// RUN: %agree %s

/* Flat subscripts with large constants, many parameters and many remainders
   make integer programming explode: the optimizer must give up in bounded time
   and leave correct code. */
#include "harness.h"

enum { PITCH = 389, ROWS = 60 };

KERNEL void box_filter(int top, int bottom, int left, int right, int passes,
                       unsigned *image) {
  for (int pass = 0; pass < passes; pass++)
    for (int x = left; x < right; x++)
      for (int y = top; y < bottom; y++) {
        unsigned sum = 0;
        for (int dy = -3; dy <= 3; dy++)
          for (int dx = -1; dx <= 1; dx++)
            sum += image[(y + dy) * PITCH + x + dx] * (unsigned)(dy + 5);
        image[y * PITCH + x] = sum;
      }
}

KERNEL void sieve(int n, int p, int q, int r, unsigned a[][PITCH]) {
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++) {
      if ((i + p) % 3 == 0 || (j - q) % 5 == 1)
        a[i][j] += a[i - 1][(j + r) % 7 + 7];
      if ((i + j) % 11 != 4 && i != p && j != q)
        a[i / 2][j] ^= a[i][j / 3] + 1;
    }
}

KERNEL void six_deep(int n, int m, unsigned *a) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < m; j++)
      for (int k = 0; k < n + j; k++)
        for (int l = k / 2; l < m; l++)
          for (int p = 0; p < n - i; p++)
            for (int q = p; q < m; q++)
              a[101 * i + 53 * j + 29 * k + 13 * l + 7 * p + q] +=
                  a[97 * q + 31 * p + l] + 1;
}

int main(void) {
  unsigned *image = allocate(ROWS * PITCH, sizeof *image);
  for (int i = 0; i < ROWS * PITCH; i++)
    image[i] = random_u32();
  for (int tricky = 0; tricky < 2; tricky++) {
    box_filter(4, ROWS - 5, 1, tricky ? PITCH + 20 : 100, 2, image);
    report_hash(image, ROWS * PITCH * sizeof *image);
    sieve(ROWS, tricky ? -17 : 2, 21, tricky ? -30 : 0, (void *)image);
    report_hash(image, ROWS * PITCH * sizeof *image);
    six_deep(2 + 5 * tricky, 3 + 6 * tricky, image);
    report_hash(image, ROWS * PITCH * sizeof *image);
  }
  free(image);
  return 0;
}
