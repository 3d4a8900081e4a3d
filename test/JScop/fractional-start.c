// Where i == 2 * k, isl writes the start k as i/2. A given order must still
// hold the iterations with an odd i.
// RUN: %compare %s -mllvm -polly-optimizer=none | FileCheck %s
// CHECK: in the order that was given
#include <stdio.h>

enum { N = 24 };
float a[N], c[N][N];

__attribute__((noinline)) void add(long n, long m) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < m; k++)
      for (long j = i == 2 * k ? k : 1; j < n; j++)
        c[j][i] += a[k];
}

int main(void) {
  volatile long n = N;
  for (int i = 0; i < N; i++)
    a[i] = 1 + 0.37f * i;
  add(n, n);
  for (int i = 0; i < N * N; i++)
    printf("%a\n", c[i / N][i % N]);
}
