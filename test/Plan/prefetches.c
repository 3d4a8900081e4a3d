// Lines of a large array are asked for ahead, in the direction of the loop. A
// small table's are not.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -I%S/../Model/Inputs -S -emit-llvm %s \
// RUN:   -o - %force | FileCheck %s
// CHECK-LABEL: define {{.*}} @forwards.polly(
// CHECK: call void @llvm.prefetch
// CHECK-LABEL: define {{.*}} @backwards.polly(
// CHECK: getelementptr i8, {{.*}}, i64 -5{{[0-9][0-9]}}
// CHECK: call void @llvm.prefetch
// CHECK-LABEL: define {{.*}} @small.polly(
// CHECK-NOT: call void @llvm.prefetch
// CHECK: {{^}}}
#include "data.h"

#define WINDOW(name, height, width, column)                                    \
  KERNEL void name(int n, int taps, const float *in, float *out) {             \
    for (int y = 0; y < (height); y++)                                         \
      for (int x = 0; x < (width); x++) {                                      \
        float sum = 0;                                                         \
        for (int k = 0; k < taps; k++)                                         \
          sum = sum * 0.5f + in[(y + k) * (width) + (column)];                 \
        out[y * (width) + (column)] = sum;                                     \
      }                                                                        \
  }
WINDOW(forwards, n, n, x)
WINDOW(backwards, n, n, n - 1 - x)
WINDOW(small, 40, 64, x)

int main(void) {
  TRY(forwards(130, 7, F[0], F[1]));
  TRY(backwards(130, 7, F[0], F[1]));
  TRY(small(0, 7, F[0], F[1]));
}
