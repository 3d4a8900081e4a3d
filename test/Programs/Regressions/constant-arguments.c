// RUN: %compare %s -march=x86-64-v3 -mllvm -inline-threshold=-999 \
// RUN:   | FileCheck %s
// REQUIRES: avx2
// UNSUPPORTED: llvm14
// CHECK: constant-arguments.c:[[#@LINE+19]]:{{.*}} nest optimized

/* The routine rounds as one that does not know its arguments. */
#include <math.h>
#include <stdio.h>

enum { SIZE = 4000 };
double a[2][SIZE], b[2][SIZE];

void sweep(int n, double (*to)[SIZE], double (*from)[SIZE], int parts,
           double rate, double power) {
  for (int i = 0; i < n; i++) {
    to[0][i] = 1.0 / parts * rate + from[0][i];
    to[1][i] = pow(from[1][i], power);
  }
}

__attribute__((noinline)) void run(int n, int steps) {
  /* Its new code holds copies of the routine. */
  for (int t = 0; t < steps; t++) {
    sweep(n, b, a, 3, 0.7, 2);
    sweep(n, a, b, 7, -0.3, -1);
  }
}

__attribute__((optnone)) int main(void) {
  for (int i = 0; i < SIZE; i++)
    a[0][i] = a[1][i] = (i + 1) / 4099.0;
  run(SIZE, 3);
  for (int i = 0; i < SIZE; i++)
    printf("%a %a\n", a[0][i], a[1][i]);
}
