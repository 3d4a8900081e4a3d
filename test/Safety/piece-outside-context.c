// Lowering this nest asks isl to simplify a set of which a piece lies outside
// its context, and isl then writes past a buffer.
// RUN: %pollycc %force -fwrapv --target=x86_64-linux-gnu -Rpass=polly -Rpass-missed=polly -S %s -o /dev/null \
// RUN:   -mllvm -polly-target-1st-cache-level-size=1024 -mllvm -polly-target-2nd-cache-level-size=4096 2>&1 | FileCheck %s
// CHECK: nest {{.*}}optimized

#define FOR(i, end) for (int i = 0; i < (end); i++)

static int at_least_zero(int x) { return x > 0 ? x : 0; }
static int clamp(int x, int last) {
  return at_least_zero(x) < last ? at_least_zero(x) : last;
}

void match(int n, int m, int lda, int ldb, int ldc, float *a, float *b,
           float *c) {
  FOR(i, n) FOR(j, n) FOR(k, n) {
    b[(i * n + j) * ldb + k] = 0;
    FOR(l, n) FOR(p, m) for (int q = 0; q <= m - 1; q++) {
      float difference =
          a[(l * n + clamp(j + p - 2, n - 1)) * lda + clamp(k + q - 2, n - 1)] -
          c[((p * n + l) * m + q) * ldc + i];
      b[(i * n + j) * ldb + k] += difference * difference;
    }
  }
}
