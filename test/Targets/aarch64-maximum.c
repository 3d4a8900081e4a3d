// REQUIRES: llvm22, aarch64-emulator, ld.lld
// RUN: env EMULATOR=qemu-aarch64 %agree %s -I%root/benchmarks \
// RUN:   --target=aarch64-linux-gnu -fuse-ld=lld -static | FileCheck %s
// CHECK: largest: new code

/* Here a signalling NaN makes a maximum forget the terms before it. */
#include "harness.h"
#include <math.h>

enum { N = 64 };

KERNEL float largest(int n, float a[restrict][N], float b[restrict][N]) {
  float most = 0;
  for (int j = 0; j < N; j++)
    for (int i = 0; i < n; i++) {
      most = fmaxf(most, fabsf(a[i][j]));
      b[i][j] = a[i][j] * 2;
    }
  return most;
}

float a[N][N], b[N][N];

int main(void) {
  volatile int n = N;
  for (int i = 0; i < N * N; i++)
    a[i / N][i % N] = N * N - i;
  a[9][5] = __builtin_nansf("");
  printf("%g\n", largest(n, a, b));
}
