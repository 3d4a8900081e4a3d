// RUN: %agree %s

/* One buffer read and written at several widths: dependences are between bytes,
 * not elements. */
#include "harness.h"

enum { N = 68 };

union cell {
  uint64_t whole;
  uint16_t quarter[4];
  uint8_t byte[8];
};

KERNEL void through_union(int n, union cell a[N][N]) {
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n - 1; i++) {
      a[i][j].byte[5] = (uint8_t)(a[i + 1][j - 1].whole >> 20);
      a[i][j].quarter[1] += a[i + 1][j - 1].byte[5];
    }
}

/* The four-byte load starts at any byte, so it can straddle two of the stores.
 */
KERNEL void through_memcpy(long n, long offset, unsigned char *bytes) {
  for (long j = 1; j < n - 2; j++)
    for (long i = 0; i < n - 1; i++) {
      uint32_t word;
      memcpy(&word, bytes + 4 * ((i + 1) * N + j) + offset, 4);
      word = word * 2654435761u + 1;
      memcpy(bytes + 4 * (i * N + j), &word, 4);
    }
}

KERNEL void clear_then_add(int n, size_t cleared, double c[restrict N][N],
                           double a[N][N]) {
  for (int i = 0; i < n; i++) {
    memset(c[i], 0, cleared);
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * a[k][j];
  }
}

int main(void) {
  static union cell cells[N][N];
  static unsigned char bytes[4 * N * N];
  static double a[N][N], c[N][N];
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      cells[i][j].whole = random_u32() * 0x100000001u, a[i][j] = random_unit();
  through_union(N, cells);
  report_hash(cells, sizeof cells);
  for (int offset = 4; offset >= -4; offset--) {
    for (size_t i = 0; i < sizeof bytes; i++)
      bytes[i] = (unsigned char)random_u32();
    through_memcpy(N, offset, bytes);
    report_hash(bytes, sizeof bytes);
    clear_then_add(N, sizeof c[0] - (size_t)(4 - offset) * 3, c, a);
    report_hash(c, sizeof c);
  }
  return 0;
}
