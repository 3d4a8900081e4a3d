// New code may call malloc, so no function that leads to it may promise to
// touch its arguments alone.
// RUN: %pollycc -flto %s %ir -o - | FileCheck %s
// CHECK:      define {{.*}}@outer({{.*}} #[[OUTER:[0-9]+]]
// CHECK:      define internal {{.*}}@product.polly(
// CHECK:      attributes #[[OUTER]] = {
// CHECK-NOT:  {{argmem|nosync}}
// CHECK-SAME: }{{$}}
//
// A collector would not find the pointers in the new function's frame.
// RUN: %clang -O1 %s %ir -o - | sed '/^define/s/ {$/ gc "shadow-stack" {/' \
// RUN:   | opt %loadPolly -passes=polly -pass-remarks-missed=polly -disable-output 2>&1 \
// RUN:   | grep 'the function has a garbage collector'

#define APART __attribute__((noinline))

APART void product(int n, double *restrict c, const double *restrict a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * a[k * n + j];
}

APART void middle(int n, double *c, const double *a) { product(n, c, a); }

APART void outer(int n, double *c, const double *a) { middle(n, c, a); }
