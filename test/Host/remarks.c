// RUN: %pollycc -Rpass=polly -Rpass-missed=polly -fsave-optimization-record -foptimization-record-passes=polly \
// RUN:   -foptimization-record-file=%t.yaml -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: FileCheck %s --check-prefix=RECORD < %t.yaml

#include "Inputs/accessor.h"

void declined(int n, float A[n][n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        A[k][j][i] = 0;
        // CHECK: remarks.c:[[@LINE+1]]:9: remark: nest not optimized: {{.*}}visit{{.*}} [-Rpass-missed=polly-detect]
        through_header();
      }
}
// RECORD:      --- !Missed
// RECORD-NEXT: Pass: polly-detect
// RECORD-NEXT: Name: FuncCall

void rewritten(int n, double C[n][n], double A[n][n], double B[n][n]) {
  // CHECK: remarks.c:[[@LINE+1]]:3: remark: {{.*}} [-Rpass=polly]
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
}
// RECORD:      Pass: polly-scops
// RECORD-NEXT: Name: ScopEntry
// RECORD:      Name: ScopEnd
// RECORD:      --- !Passed
// RECORD-NEXT: Pass: polly
// RECORD-NEXT: Name: Optimized
