// A given order is declined if it would keep a loop from ending early, or end
// another loop with it.
// REQUIRES: llvm22
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: echo %force -fno-unroll-loops -c %s -Rpass=polly -Rpass-missed=polly > flags
// RUN: %pollycc @flags -mllvm -polly-export
// RUN: %pollycc @flags -mllvm -polly-import 2>&1 | FileCheck %s
// RUN: %pollycc @flags -mllvm -polly-export -mllvm -polly-optimizer=none
// RUN: %pollycc @flags -mllvm -polly-import 2>&1 | FileCheck %s --check-prefix=KEPT
// RUN: sed -i 's/i0, 4, i1, 0/i0, 2, i1, 2/' *.jscop
// RUN: %pollycc @flags -mllvm -polly-import 2>&1 | FileCheck %s
// KEPT: remark: nest optimized: in the order that was given
// CHECK: remark: nest not optimized: an inner loop may end early
void escape(int n, int limit, const float *restrict c, float *restrict out,
            float *restrict sum) {
  for (int i = 0; i < n; i++) {
    float z = 0;
    for (int t = 0; t < limit; t++) {
      z = z * z + c[i];
      if (z > 4)
        break;
    }
    out[i] = z;
    for (int t = 0; t < limit; t++)
      sum[t] += c[i];
  }
}
