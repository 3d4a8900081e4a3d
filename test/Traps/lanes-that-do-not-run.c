// RUN: %agree %s | FileCheck %s
// CHECK: forced: shift: new code

/* What a guard or a loop bound keeps from running would overflow, shift too
   far or divide by zero. It may neither trap nor taint what does run. */
#include "harness.h"
#include <limits.h>

enum { N = 75 };
#define COLUMNS(name, type, ...)                                               \
  KERNEL void name(int n, int out[n][n], type a[n][n], int b[n][n]) {          \
    for (int j = 0; j < n; j++)                                                \
      for (int i = 0; i < n; i++) {                                            \
        type x = a[i][j];                                                      \
        int y = b[i][j];                                                       \
        __VA_ARGS__;                                                           \
      }                                                                        \
  }

COLUMNS(shift, int, if (y >= 0 && y < 32 && (x >> y) & 1) out[i][j] += y)
COLUMNS(square, int, if (y > 0 && y < 40000 && y * y > 99) out[i][j] = x)
COLUMNS(divide, int, if (y && (x != INT_MIN || y != -1)) out[i][j] = x / y)
COLUMNS(modulo, int, if (i > j && y > 0) out[i][j] ^= x % y)
COLUMNS(magnitude, int, if (x != INT_MIN && abs(x) > y) out[i][j] = abs(x))
COLUMNS(leading, int, if (x && __builtin_clz(x) < y) out[i][j] ^= 1)
COLUMNS(convert, float, if (x > -1e9f && x < 1e9f && (int)x > y) out[i][j]++;
        else out[i][j]--)
COLUMNS(look_up, int, if (y >= 0 && y < n) out[i][j] = b[y][y] + (x & 1))
COLUMNS(
    wide, int, __int128 p = x; __int128 q = y; int r = 0; if (y) {
      __int128 first = p * p * p / q;
      r = (int)first;
      if (x)
        r = first < q * q * q / p;
    } out[i][j] = r)

static int a[N][N], b[N][N], out[N][N];
static float reals[N][N];

int main(void) {
  static const int edges[] = {0, -1, 1, INT_MIN, INT_MAX, 31, 32, 7, 46341};
  for (int i = 0; i < N * N; i++) {
    a[i / N][i % N] = edges[random_u32() % 9];
    b[i / N][i % N] = edges[random_u32() % 9];
    int whole = a[i / N][i % N];
    reals[i / N][i % N] = (float)whole * 3.0f;
  }
  volatile int n = N;
  void (*const kernels[])(int, int[][N], int[][N], int[][N]) = {
      shift, square, divide, modulo, magnitude, leading, look_up, wide};
  for (int k = 0; k < 8; k++) {
    memset(out, 0, sizeof out);
    kernels[k](n, out, a, b);
    report_hash(out, sizeof out);
  }
  memset(out, 0, sizeof out);
  convert(n, out, reals, b);
  report_hash(out, sizeof out);
  return 0;
}
