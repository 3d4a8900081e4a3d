// LLVM 22 for x86 widens a truncating store if it can tell that its mask has one
// lane on, which overwrites the neighbours. So it must not be able to tell.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server %force -I%S/../Model/Inputs -S -emit-llvm \
// RUN:   %s -o - | FileCheck %s
#include "data.h"

// CHECK-LABEL: define {{.*}} @closure.polly(
// CHECK: load volatile i64
// CHECK: @llvm.masked.store.v{{[0-9]+}}i16
KERNEL void closure(int n, int64_t factor, int16_t (*a)[57]) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        int64_t via = factor * (a[i][k] + a[k][j]);
        a[i][j] = (int16_t)(a[i][j] < via ? a[i][j] : via);
      }
}

int main(void) {
  TRY(closure(33, 3, (int16_t (*)[57])B[0]));
  TRY(closure(57, 3, (int16_t (*)[57])B[0]));
}
