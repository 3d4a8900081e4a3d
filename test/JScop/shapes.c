// An array of constant shape may be given flat or in rows, but in no other rows.
// RUN: rm -rf %t.dir && mkdir %t.dir
// RUN: %unoptimized %s | %ssa -o %t.ll
// RUN: %export
// RUN: %edit rows 'scop["arrays"][0]["sizes"] = ["*", "6"]; \
// RUN:   first["accesses"][0]["relation"] = "{ S[i, j] -> MemRef_A[i, j] }"; \
// RUN:   second["accesses"][0]["relation"] = "{ S[i] -> MemRef_A[i, 5 - i] }"'
// RUN: %import=rows && lli %t.new.ll | FileCheck %s
// CHECK: 5 14 23 32
// RUN: %edit flat 'scop["arrays"][0]["sizes"] = ["*"]; \
// RUN:   first["accesses"][0]["relation"] = "{ S[i, j] -> MemRef_A[6i + j] }"; \
// RUN:   second["accesses"][0]["relation"] = "{ S[i] -> MemRef_A[5i + 5] }"'
// RUN: %import=flat && lli %t.new.ll | FileCheck %s
// RUN: %edit other 'scop["arrays"][0]["sizes"] = ["*", "7"]'
// RUN: not %import=other 2>&1 | grep 'the sizes of MemRef_A are not those of MemRef_A'
#include <stdio.h>

int A[4][6], diagonal[4];

void fill(void) {
  for (long i = 0; i < 4; i++)
    for (long j = 0; j < 6; j++)
      A[i][j] = 10 * i + j;
  for (long i = 0; i < 4; i++)
    diagonal[i] = A[i][i];
}

int main(void) {
  fill();
  printf("%d %d %d %d\n", diagonal[0], diagonal[1], diagonal[2], diagonal[3]);
}
