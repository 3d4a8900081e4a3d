// Red-black sweeps. In three dimensions LLVM keeps the parity in a bit that each
// loop hands to the next.
// UNSUPPORTED: llvm14
// RUN: %compare %s -I%S/Inputs -g -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s
// RUN: %compare %s -I%S/Inputs -march=native
#include "data.h"

// CHECK: chessboard.c:[[#@LINE+2]]:{{.*}} nest optimized
KERNEL void relax(int sweeps, int n, float (*u)[n][n], float (*f)[n][n]) {
  for (int t = 0; t < sweeps; t++)
    for (int colour = 0; colour < 2; colour++)
      for (int k = 1; k < n - 1; k++)
        for (int j = 1; j < n - 1; j++)
          for (int i = 1 + (k + j + colour) % 2; i < n - 1; i += 2)
            u[k][j][i] = (u[k - 1][j][i] + u[k + 1][j][i] + u[k][j - 1][i] +
                          u[k][j + 1][i] + u[k][j][i - 1] + u[k][j][i + 1] -
                          f[k][j][i]) /
                         6;
}

// CHECK: relax: new code
int main(void) {
  for (int n = 1; n < 36; n += 1 + n / 4)
    TRY(relax(1 + n % 3, n, (void *)F[0], (void *)F[1]));
}
