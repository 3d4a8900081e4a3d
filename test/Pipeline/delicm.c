// RUN: %unoptimized %s | %ssa -o %t.ll
// RUN: opt %loadPolly -passes='scop(print<polly-simplify>)' -disable-output %t.ll | FileCheck %s --check-prefix=BEFORE
// RUN: opt %loadPolly -passes='scop(polly-optree,polly-delicm,print<polly-simplify>)' -disable-output %t.ll \
// RUN:   | FileCheck %s --check-prefix=AFTER

// The accumulator has an array of its own until it moves into y.
// BEFORE:     Arrays {
// BEFORE:       double MemRef_add[*];
// AFTER:      Arrays {
// AFTER-NOT:    MemRef_add
// AFTER:      MustWriteAccess
// AFTER-NEXT:   [i0] -> MemRef_y[i0]
// AFTER:      MustWriteAccess
// AFTER-NEXT:   [i0, i1] -> MemRef_y[i0]
void sums(long n, double A[][64], double *y) {
  for (long i = 0; i < n; i++) {
    double s = 0;
    for (long j = 0; j < 64; j++)
      s += A[i][j];
    y[i] = s;
  }
}
