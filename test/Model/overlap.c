// The overlap test is exact at both ends, and knows blocks of one matrix.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"

KERNEL void add(int n, int m, int pitch, int *to, const int *from) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      to[i * pitch + j] = to[i * pitch + j] * 3 + from[i * pitch + j];
}

int main(void) {
  int *middle = N[0] + 2000;
  // CHECK-COUNT-2: add: new code
  TRY(add(20, 30, 30, middle + 600, middle));
  TRY(add(20, 30, 30, middle - 600, middle));
  // CHECK-COUNT-2: add: original code
  TRY(add(20, 30, 30, middle + 599, middle));
  TRY(add(20, 30, 30, middle - 599, middle));
  // CHECK-COUNT-2: add: new code
  TRY(add(20, 30, 60, middle + 30, middle));
  TRY(add(20, 30, 60, middle - 90, middle));
  // CHECK-COUNT-2: add: original code
  TRY(add(20, 30, 60, middle + 29, middle));
  TRY(add(20, 30, 60, middle - 91, middle));
  // Rows that overlap each other, unless there is only one.
  // CHECK: add: original code
  // CHECK: add: new code
  TRY(add(20, 30, 29, N[1], middle));
  TRY(add(1, 30, 0, N[1], middle));
}
