// RUN: %compare %s -march=x86-64-v3
// RUN: %compare %s -march=x86-64-v3 -O2
// REQUIRES: avx2

/* New code starts its vectors at an aligned address. LLVM knows which that is
 * in a global array, so the counter of the first vector is a constant. */
#include <stdio.h>

enum { N = 64 };
float x[2 * N], y[N * N];
static const float TABLE[N] = {0.1f, 0.2f, 0.3f, 0.7f, 0.9f, 1.1f, 1.3f};

__attribute__((noinline)) void columns(int n) {
  for (int j = 0; j < 12; j++)
    for (int i = 1; i < n; i++)
      y[i * N + j] = (j + 3) * TABLE[j] + x[i + j];
}

__attribute__((optnone)) int main(void) {
  for (int i = 0; i < 2 * N; i++)
    x[i] = i % 37 / 91.0f - 0.6f;
  columns(N);
  for (int i = 0; i < N * N; i++)
    printf("%a\n", y[i]);
}
