// Without -polly, and in builds that do not ask for speed, nothing changes.
// RUN: %clang -O3 -S %product -o %t.s
// RUN: %clang -O3 -fplugin=%plugin -fpass-plugin=%plugin -S %product -o - | diff %t.s -
// RUN: %pollycc %force -O0 %ir %product -o - | FileCheck %s --check-prefix=NONE
// RUN: %pollycc %force -Os %ir %product -o - | FileCheck %s --check-prefix=NONE
// RUN: %pollycc %force -Oz %ir %product -o - | FileCheck %s --check-prefix=NONE
// NONE-NOT: polly
// RUN: %pollycc -O2 %ir %product -o - | grep -q '"polly-optimized"="conure"'

// Nor do functions that we cannot help or that ask to be small.
// RUN: %clang -O3 -S %s -o %t.s
// RUN: %pollycc -S %s -o - | diff %t.s -

#define PRODUCT(name, ...)                                                     \
  __attribute__((__VA_ARGS__)) void name(int n, double C[n][n],                \
                                         double A[n][n], double B[n][n]) {     \
    for (int i = 0; i < n; i++)                                                \
      for (int j = 0; j < n; j++)                                              \
        for (int k = 0; k < n; k++)                                            \
          C[i][j] += A[i][k] * B[k][j];                                        \
  }
PRODUCT(small, minsize)
PRODUCT(plain, optnone, noinline)

int no_loop(int x) { return 3 * x; }

void visit(int i, int j);
void hopeless(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      visit(i, j);
}
