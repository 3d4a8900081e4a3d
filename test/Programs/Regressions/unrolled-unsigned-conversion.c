// LLVM 19's SLP vectorizer drops the sign extensions here, at plain -O3 too.
// RUN: %pollycc %force -mllvm -polly-optimizer=none -mllvm -polly-codegen-emit-rtc-print -march=x86-64-v3 %s -o %t
// RUN: %t 2>&1 | FileCheck %s
// REQUIRES: avx2
// CHECK: polly: widen: new code
// CHECK-NEXT: 4294967295 4294967294
#include <stdio.h>

__attribute__((noinline)) void widen(int n, short **in, double **out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 2; j++)
      out[i][j] = (double)(unsigned)in[i][j] * 0.5;
}

__attribute__((optnone)) int main(void) {
  short from[] = {-1, -2}, *in = from;
  double to[2], *out = to;
  widen(1, &in, &out);
  printf("%.0f %.0f\n", 2 * to[0], 2 * to[1]);
}
