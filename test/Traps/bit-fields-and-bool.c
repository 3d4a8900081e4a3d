// RUN: %agree %s

/* Bit-fields and bitmap bits share their storage with their neighbours, and a
   _Bool or a _BitInt holds fewer bits than it occupies. */
#include "harness.h"

enum { N = 75 };

struct pixel {
  unsigned red : 5, green : 6;
  signed delta : 4;
  unsigned seen : 1, spare : 16;
};

KERNEL void fields(int n, struct pixel a[N][N]) {
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n - 1; i++) {
      a[i][j].red += a[i + 1][j - 1].green + (unsigned)i;
      a[i][j].delta = (a[i + 1][j - 1].delta + j + 8) % 16 - 8;
      a[i + 1][j - 1].green += (unsigned)a[i][j].delta;
    }
}

/* Rows do not start on a byte, so two rows can share one. */
KERNEL void bitmap(int n, unsigned char *restrict bits, _Bool a[N][N]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      bits[(i * N + j) >> 3] ^= (unsigned char)(a[i][j] << ((i * N + j) & 7));
}

/* += on a _Bool saturates at one. */
KERNEL void reachable(int n, _Bool c[restrict N][N], _Bool a[N][N]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * a[k][j];
}

KERNEL void odd_width(int n, unsigned _BitInt(19) sums[restrict N],
                      struct pixel a[N][N]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] = (unsigned _BitInt(19))(sums[j] / 2u + a[i][j].red * 30011u);
}

int main(void) {
  static struct pixel pixels[N][N];
  static _Bool a[N][N], c[N][N];
  static unsigned char bits[N * N / 8 + 1];
  static unsigned _BitInt(19) sums[N];
  for (unsigned density = 1; density < 100; density *= 7) {
    for (int i = 0; i < N * N; i++)
      a[i / N][i % N] = random_u32() % 100 < density;
    fields(N, pixels);
    bitmap(N, bits, a);
    reachable(N, c, a);
    odd_width(N, sums, pixels);
    report_hash(pixels, sizeof pixels);
    report_hash(bits, sizeof bits);
    report_hash(c, sizeof c);
    printf("%u %u %u\n", (unsigned)sums[1], (unsigned)sums[40],
           (unsigned)sums[N - 1]);
  }
  return 0;
}
