// Loops that test at the top, in SSA that no pass has tidied.
// RUN: %clang -O1 -Xclang -disable-llvm-passes -I%S/Inputs -S -emit-llvm %s -o - \
// RUN:   | opt -passes=mem2reg -o %t.bc
// RUN: opt %loadPolly -polly-codegen-emit-rtc-print %t.bc -o %t.new.bc -passes=\
// RUN:'scop(polly-optree,polly-simplify,polly-delicm,polly-opt-isl,polly-codegen)'
// RUN: %clang %t.bc -o %t.reference && %t.reference > %t.expected
// RUN: %clang %t.new.bc -o %t && %t 2>&1 > %t.actual \
// RUN:   | FileCheck %s --implicit-check-not="original code"
// RUN: diff %t.expected %t.actual
#include "data.h"

// CHECK: polly: product: new code
KERNEL int product(int n, int m, const float *a, float *c) {
  int i, j;
  for (i = 0; i < n && i < m; i++)
    for (j = i; j >= 0; j--) {
      float sum = 0;
      for (short k = 0; k < (short)m; k++) {
        if (k == j)
          continue;
        sum += a[i * m + k] * a[j * m + k];
      }
      c[i * n + j] = sum;
    }
  return i;
}

int main(void) {
  TRY(N[0][0] = product(23, 31, F[0], F[1]));
  TRY(N[0][0] = product(23, 9, F[0], F[1]));
}
