// The nests of a library function that is not inlined get one remark, at the
// line that calls it.
// RUN: %pollycxx %remarks -S -emit-llvm %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// IR: define {{.*}}introsort
#include <algorithm>

void arrange(double *first, double *last) {
  // CHECK: library.cpp:[[@LINE+2]]:3: remark: nest not optimized:
  // CHECK-SAME: (in library code called here) [
  std::sort(first, last);
}
