// Every row of a table of pointers is checked.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"

enum { ROWS = 24 };

KERNEL void product(int n, int **c, int **a, int **b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

KERNEL void sweep(int n, int **rows, const int *flat) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      rows[i][j] = (rows[i - 1][j] + rows[i][j - 1] + flat[j]) % 101;
}

static int *a[ROWS], *b[ROWS], *c[ROWS];

HELPER void interleave(void) {
  for (int i = 0; i < ROWS; i++)
    a[i] = N[0] + 3 * ROWS * i, b[i] = a[i] + ROWS, c[i] = b[i] + ROWS;
}

int main(void) {
  // CHECK: product: new code
  // CHECK: sweep: new code
  TRY(interleave(), product(ROWS, c, a, b), sweep(ROWS, c, N[1]));
  // Out of order, but apart; and rows that are only read may repeat.
  // CHECK: product: new code
  TRY(interleave(), c[5] = N[1], a[3] = a[9], product(ROWS, c, a, b));
  // CHECK-COUNT-3: product: original code
  TRY(interleave(), c[5] = c[6], product(ROWS, c, a, b));
  TRY(interleave(), c[9] = c[9] + 1, product(ROWS, c, a, b));
  TRY(interleave(), b[20] = c[2] + ROWS - 1, product(ROWS, c, a, b));
  // CHECK: sweep: original code
  TRY(interleave(), sweep(ROWS, c, c[ROWS / 2]));
}
