// Two statements that meet in T, and a program that prints what they leave.
#include <stdio.h>

enum { N = 8, M = 6 };
int A[N][M], T[N][M], B[M][N];

__attribute__((noinline)) void pair(long n, long m, int A[][m], int T[][m],
                                    int B[][n], float w) {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < m; j++)
      T[i][j] = A[i][j] * w + T[i - 1][j];
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      B[j][i] = T[i][j] + 1;
}

static volatile long rows = N, columns = M;

__attribute__((optnone, noinline)) int main(void) {
  for (int i = 0; i < N * M; i++)
    A[i / M][i % M] = i * i % 11;
  pair(rows, columns, A, T, B, 1.5f);
  for (int i = 0; i < N * M; i++)
    printf("%d%c", B[i / N][i % N], i % N == N - 1 ? '\n' : ' ');
}
