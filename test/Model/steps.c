// Loops whose step is known only at run time, and sizes that are sums.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="not optimized"
#include "data.h"

KERNEL void blocks(int n, int size, int *a) {
  for (int first = 0; first < n; first += 2 * size)
    for (int i = first; i < first + size; i++) {
      int low = a[i], high = a[i + size];
      a[i] = low + high;
      a[i + size] = low - high;
    }
}

KERNEL void downwards(long n, long step, const int *in, int *out) {
  for (long i = n; i >= 5; i -= step, out++)
    for (long j = 0; j < 40; j++)
      *out += in[i + j];
}

KERNEL void spread(int planes, int h, int k, const int *in, int *out) {
  int rows = h - k + 1;
  for (int p = 0; p < planes; p++)
    for (int y = 0; y < rows; y++)
      for (int x = 0; x < rows; x++)
        for (int i = 0; i < k; i++)
          out[(p * h + y + i) * h + x] += in[(p * rows + y) * rows + x];
}

KERNEL long layer(int n, int m, const float *w, const float *in, float *out) {
  const float *first = w;
  for (int j = 0; j < m; j++) {
    float sum = *w++;
    for (int k = 0; k < n; k++)
      sum += *w++ * in[k];
    *out++ = sum;
  }

  return w - first;
}

int main(void) {
  // CHECK-COUNT-2: layer: new code
  TRY(N[0][0] = (int)layer(50, 70, F[0], F[1], F[2]));
  TRY(N[0][0] = (int)layer(1, 1, F[0], F[1], F[2]));
  // CHECK-COUNT-3: blocks: new code
  TRY(blocks(960, 24, N[0]));
  TRY(blocks(961, 24, N[0]));
  TRY(blocks(959, 1, N[0]));
  // CHECK-COUNT-3: downwards: new code
  TRY(downwards(705, 7, N[0], N[1]));
  TRY(downwards(704, 7, N[0], N[1]));
  TRY(downwards(5, 7, N[0], N[1]));
  // CHECK: spread: new code
  TRY(spread(9, 30, 4, N[0], N[1]));
}
