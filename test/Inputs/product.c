// A matrix product and, unless NO_MAIN is defined, a program that prints a hash
// of its result.
#include <stdio.h>

__attribute__((noinline)) void product(int n, double C[n][n], double A[n][n],
                                       double B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
}

#ifndef NO_MAIN
enum { N = 131 };
static double A[N * N], B[N * N], C[N * N];
static volatile int size = N;

__attribute__((optnone, noinline)) int main(void) {
  for (int i = 0; i < N * N; i++) {
    A[i] = 1.0 / (i + 1);
    B[i] = i % 17 - 0.3;
  }
  product(size, (void *)C, (void *)A, (void *)B);
  unsigned long hash = 0;
  for (size_t i = 0; i < sizeof C; i++)
    hash = hash * 31 + ((unsigned char *)C)[i];
  printf("%lx\n", hash);
}
#endif
