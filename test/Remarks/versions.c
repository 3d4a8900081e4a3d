// A nest with versions has one remark, and each visit ends in one verdict.
// RUN: %pollycc %force %remarks -mllvm -polly-codegen-perf-monitoring %s -o %t \
// RUN:   2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %t 2>&1 | FileCheck %s --check-prefix=COUNTS --implicit-check-not=original
__attribute__((noinline)) void filter(int n, int size, int taps, int stride,
                                      const int *in, int *out) {
  // CHECK: versions.c:[[@LINE+1]]:{{.*}} stride == 1. Other strides get versions
  for (int x = 0; x < n; x++)
    for (int k = 0; k < taps; k++)
      if (x * stride + k < size)
        out[x] += in[x * stride + k] * k;
}

// COUNTS: filter: left to the next version 1 time; this did not hold: stride == 1
// COUNTS: filter: new code ran 1 time
int main(int argc, char **argv) {
  static int in[400], out[100];
  filter(100, 200, 20, argc + 1, in, out);
}
