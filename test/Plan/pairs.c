// Each pair adds to both of its ends: the two halves run one after the other.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -fno-caret-diagnostics  2>&1 | FileCheck %s
#include "data.h"

// CHECK: order j i, j in {{.*}} lanes; order i j, i in {{.*}} lanes
KERNEL void forces(int n, const double (*x)[3], double (*f)[3]) {
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) {
      double d[3], square = 0;
      for (int k = 0; k < 3; k++) {
        d[k] = x[i][k] - x[j][k];
        square += d[k] * d[k];
      }
      double pull = 1 / square;
      for (int k = 0; k < 3; k++) {
        f[i][k] += d[k] * pull;
        f[j][k] -= d[k] * pull;
      }
    }
}

int main(void) {
  for (int n = 2; n < 300; n += 1 + n)
    TRY(forces(n, (void *)D[0], (void *)D[1]));
}
