#include <stdio.h>

double A[20][30], B[30][20];

__attribute__((noinline)) void transpose(int n, int m, double w) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      A[i][j] = w * B[j][i];
}

static volatile int rows = 19, columns = 27;

__attribute__((optnone, noinline)) int main(void) {
  for (int i = 0; i < 600; i++)
    B[i / 20][i % 20] = i;
  transpose(rows, columns, rows / 4.0);
  for (int i = 0; i < 600; i++)
    printf("%a\n", A[i / 30][i % 30]);
}
