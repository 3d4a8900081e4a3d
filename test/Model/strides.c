// A run-time stride gets a version for 1, one for 2, and one for any value.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s %if llvm14 %{ --check-prefix=OLD %}
// On LLVM 14 the last version cannot rule out a wrap, and takes the original.
// OLD: filter: new code
// OLD-NEXT: filter: original code; this did not hold: stride == 1
// OLD-NEXT: filter: new code
#include "data.h"

KERNEL int filter(int n, int size, int taps, int stride, int pad, const int *in,
                  int *out) {
  int last = 0;
  for (int x = 0; x < n; x++) {
    last = 0;
    for (int k = 0; k < taps; k++) {
      int at = x * stride + k - pad;
      if (at >= 0 && at < size)
        last += in[at] * k;
    }
    out[x] = last;
  }
  return last;
}

int main(void) {
  // CHECK: filter: new code
  // CHECK-NEXT: filter: original code; this did not hold: {{.*}} == 1
  // CHECK-NEXT: filter: new code
  // CHECK-NEXT: filter: original code
  // CHECK-NEXT: filter: original code; this did not hold: {{.*}} == 2
  // CHECK-NEXT: filter: new code
  for (int stride = 1; stride <= 3; stride++)
    TRY(N[2][0] = filter(90, 80 * stride, 20, stride, 9, N[0] + 50, N[1]));
}
