// Under i == 2 * k, isl writes the subscript k as i/2, which still has bounds.
// RUN: %compare %s -mllvm -polly-only-func=add | FileCheck %s --implicit-check-not=intricate
// CHECK: nest optimized
#include <stdio.h>

enum { N = 64 };
float a[N], b[N], c[N][N];

__attribute__((noinline)) void add(long n, long m) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < m; k++) {
      if (i == 2 * k)
        c[i][k] += a[k];
      b[k] += a[i];
    }
}

int main(void) {
  volatile long n = N;
  for (int i = 0; i < N; i++)
    a[i] = 1 + 0.37f * i;
  add(n, n);
  for (int i = 0; i < N * N; i++)
    printf("%a %a\n", b[i % N], c[i / N][i % N]);
}
