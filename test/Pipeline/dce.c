// RUN: %unoptimized %s | %ssa -o %t.ll
// RUN: opt %loadPolly -passes='scop(polly-dce,print<polly-ast>)' -disable-output %t.ll | FileCheck %s
// RUN: %compare %s -mllvm -polly-run-dce
#include <stdio.h>

// CHECK-LABEL: :: isl ast :: overwritten
// CHECK:       for (int c0 = 0; c0 < n; c0 += 1)
// CHECK-NEXT:    Stmt_for_body{{[0-9]+}}(c0, 99);
// CHECK-NOT:   for (
__attribute__((noinline)) void overwritten(long n, int *A, int *B) {
  for (long i = 0; i < n; i++)
    A[i] = B[i] + 1;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < 100; j++)
      A[i] = B[i + j];
}

// A read in between, or by the overwriting statement itself, keeps a write.
// CHECK-LABEL: :: isl ast :: observed
// CHECK-COUNT-3: for (int c0 = 0; c0 < n; c0 += 1)
// CHECK-NEXT:      for (int c1 = 0; c1 <= 99; c1 += 1)
__attribute__((noinline)) void observed(long n, int *A, int *B, int *C) {
  for (long i = 0; i < n; i++)
    A[i] = B[i] + 1;
  for (long i = 0; i < n; i++)
    C[i] = A[n - 1 - i];
  for (long i = 0; i < n; i++)
    for (long j = 0; j < 100; j++)
      A[i] += B[j];
}

int A[40], B[200], C[40];
volatile long size = 40;

__attribute__((optnone, noinline)) int main(void) {
  for (int i = 0; i < 200; i++)
    B[i] = i * i;
  for (int pass = 0; pass < 2; pass++) {
    pass ? observed(size, A, B, C) : overwritten(size, A, B);
    for (int i = 0; i < 40; i++)
      printf("%d %d\n", A[i], C[i]);
  }
}
