// Named at link time, the plugin finds a nest that only inlining across modules
// exposes, and leaves alone the one that it rewrote at compile time.
// REQUIRES: ld.lld
// RUN: %clang -O3 %s %S/Inputs/multiply.c -o %t && %t > %t.expected

// DEFINE: %{compile} = %pollycc %force -mllvm -polly-codegen-emit-rtc-print -c
// DEFINE: %{flags} = -polly -polly-process-unprofitable -polly-codegen-emit-rtc-print
// DEFINE: %{lld} = -O3 -fuse-ld=lld -Wl,--load-pass-plugin=%plugin \
// DEFINE:   -Wl,-mllvm,-polly,-mllvm,-polly-process-unprofitable,-mllvm,-polly-codegen-emit-rtc-print
// DEFINE: %{check} = -o %t && %t 2> %t.path | diff %t.expected - && FileCheck %s --implicit-check-not=polly: < %t.path
// CHECK:      polly: visible: new code
// CHECK-NEXT: polly: hidden: new code

// RUN: %{compile} -flto=thin %s -o %t.a.o && %{compile} -flto=thin %S/Inputs/multiply.c -o %t.b.o
// RUN: %if !llvm14 %{ %clang -flto=thin %{lld} %t.a.o %t.b.o %{check} %}

// With -fthinlto-index clang runs no plugin; what the compile step made stays.
// RUN: %clang -flto=thin -fuse-ld=lld -Wl,--thinlto-index-only %t.a.o %t.b.o -o %t
// RUN: %{compile} -x ir %t.a.o -fthinlto-index=%t.a.o.thinlto.bc -o %t.a.native.o
// RUN: %{compile} -x ir %t.b.o -fthinlto-index=%t.b.o.thinlto.bc -o %t.b.native.o
// RUN: %clang %t.a.native.o %t.b.native.o -o %t && %t 2> %t.path | diff %t.expected -
// RUN: grep 'visible: new code' %t.path

// RUN: llvm-lto2 run --load=%plugin --load-pass-plugin=%plugin %{flags} -O3 -relocation-model=pic %t.a.o %t.b.o -o %t.lto \
// RUN:   -r=%t.a.o,visible,plx -r=%t.a.o,hidden,plx -r=%t.a.o,main,plx -r=%t.a.o,multiply_add, -r=%t.a.o,printf, \
// RUN:   -r=%t.a.o,write, -r=%t.b.o,multiply_add,plx
// RUN: %clang %t.lto.1 %t.lto.2 %{check}

// RUN: %{compile} -flto %s -o %t.a.o && %{compile} -flto %S/Inputs/multiply.c -o %t.b.o
// RUN: %if !llvm14 %{ %clang -flto %{lld} %t.a.o %t.b.o %{check} %}
#include <stdio.h>

double multiply_add(double sum, double a, double b);

__attribute__((noinline)) void visible(long n, double A[n][n], double B[n][n]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      A[j][i] = B[j][i] + 1;
}

__attribute__((noinline)) void hidden(long n, double C[n][n], double A[n][n],
                                      double B[n][n]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        C[i][j] = multiply_add(C[i][j], A[i][k], B[k][j]);
}

enum { N = 37 };
static double A[N][N], B[N][N], C[N][N];
static volatile long size = N;

__attribute__((optnone, noinline)) int main(void) {
  for (int i = 0; i < N * N; i++)
    B[i / N][i % N] = 1.0 / (i + 1);
  visible(size, A, B);
  hidden(size, C, A, B);
  for (int i = 0; i < N * N; i++)
    printf("%a\n", C[i / N][i % N]);
}
