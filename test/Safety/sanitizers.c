// A sanitizer sees the source's own accesses.
// DEFINE: %{declined} = -c -o %t.o -Rpass=polly -Rpass-missed=polly 2>&1 \
// DEFINE:   | FileCheck %s --implicit-check-not=-Rpass=polly
// RUN: %pollycc -fsanitize=address %s %{declined}
// RUN: %pollycc -fsanitize=memory %s %{declined}
// RUN: %pollycc -fsanitize=thread %s %{declined}
// RUN: %pollycc -fsanitize=fuzzer-no-link %s %{declined}
// CHECK: built for a sanitizer or a fuzzer

// Forced, the new code is instrumented: quiet if all is well, and not if not.
// REQUIRES: llvm22
// RUN: %compare %s -fsanitize=address
// RUN: %pollycc %force -fsanitize=address -DSHORT=1 %s -o %t
// RUN: not env ASAN_OPTIONS=symbolize=0 %t 2>&1 | grep heap-buffer-overflow

// UBSan's checks stay, whether they report or trap.
// RUN: %pollycc %force -fsanitize=undefined -DFACTOR=99999 %s -o %t
// RUN: %t 2>&1 | grep 'signed integer overflow'
// RUN: %pollycc %force -fsanitize=undefined -fsanitize-trap -DFACTOR=99999 %s -o %t
// RUN: not --crash %t
#include <stdio.h>
#include <stdlib.h>

#ifndef SHORT
#define SHORT 0
#endif
#ifndef FACTOR
#define FACTOR 3
#endif

__attribute__((noinline)) void sum(int n, int *sums, const int *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += a[i * n + j] * FACTOR;
}

int main(int argc, char **argv) {
  int n = 200 + argc, sums[300] = {0};
  int *a = malloc(sizeof *a * (n * n - SHORT));
  for (int i = 0; i < n * n - SHORT; i++)
    a[i] = i;
  sum(n, sums, a);
  printf("%d\n", sums[n - 1]);
  free(a);
}
