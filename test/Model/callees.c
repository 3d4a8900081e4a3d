// Loops whose callees LLVM has not inlined, for which a low threshold stands.
// UNSUPPORTED: llvm14
// DEFINE: %{flags} = -I%S/Inputs -mllvm -inline-threshold=-20000 -g
// RUN: %compare %s %{flags} -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="{{(pinned|other_target):}}"
// RUN: %compare %s %{flags} -march=native -ffp-contract=fast

// What gains nothing is left exactly as it was, and nothing is inlined.
// RUN: %clang -O3 %{flags} -DNO_GAIN -S %s -o %t.plain
// RUN: %pollycc %{flags} -DNO_GAIN -S %s -o %t.ours
// RUN: cmp %t.plain %t.ours
// RUN: %pollycc %{flags} -S -emit-llvm %s -o - -Rpass=polly 2>%t.remarks \
// RUN:   | FileCheck %s --check-prefix=IR
// RUN: FileCheck %s --check-prefix=REMARK <%t.remarks
#include "data.h"

double running_sum(int n, double *a, double sum) {
  for (int i = 0; i < n; i++)
    a[i] = sum = 0.5 * sum + a[i];
  return sum;
}

KERNEL double chained(int steps, int n, double *a) {
  double sum = 0;
  for (int t = 0; t < steps; t++)
    sum += running_sum(n, a, sum);
  return sum;
}

#ifndef NO_GAIN
void sweep(int n, double weight, double *to, const double *from) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      to[i * n + j] = weight * (from[(i - 1) * n + j] + from[i * n + j + 1]) +
                      from[(i + 1) * n + j];
}

void there_and_back(int n, double *a, double *b) {
  sweep(n, 0.25, b, a);
  sweep(n, -0.5, a, b);
}

// REMARK-DAG: callees.c:[[@LINE+5]]:{{.*}} skewed, tiled in t
// IR-LABEL: define {{.*}} @nested(
// IR-DAG: call {{.*}} @nested.polly(
// IR-DAG: call {{.*}} @there_and_back(
KERNEL void nested(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++)
    there_and_back(n, a, b);
}

KERNEL double *swapped(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    sweep(n, 0.25, b, a);
    double *old = a;
    a = b, b = old;
  }
  return a;
}

float dot(int n, const float *x, const float *y) {
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += x[k] * y[k];
  return sum;
}

// REMARK-DAG: callees.c:[[@LINE+2]]:{{.*}} lanes
KERNEL void products(int n, const float *a, const float *b, float *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[i * n + j] = dot(n, a + i * n, b + j * n);
}

// With -ffp-contract=fast, the product is fused across the call.
KERNEL void fused(int n, const float *a, float *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float product = a[i] * a[j];
      c[i * n + j] = product + dot(n, a + i * n, a + j * n);
    }
}

__attribute__((noinline)) void kept(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] *= 3;
}

KERNEL void pinned(int n, double *a) {
  for (int i = 0; i < n; i++)
    kept(n, a + i * n);
}

__attribute__((target("no-sse4.2"))) void unfused(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] = a[i] * a[i] + 0.1;
}

KERNEL void other_target(int n, double *a) {
  for (int i = 0; i < n; i++)
    unfused(n, a + i * n);
}

// CHECK: chained: new code
// CHECK: nested: new code
// CHECK: nested: original code
// CHECK: swapped: new code
// CHECK: products: new code
int main(void) {
  TRY(D[1][0] = chained(7, 50, D[0]));
  TRY(nested(5, 61, D[0], D[1]));
  TRY(nested(5, 61, D[0], D[0] + 1));
  TRY(*swapped(7, 61, D[0], D[1]) = 9);
  TRY(products(67, F[0], F[1], F[2]));
  TRY(fused(67, F[0], F[2]));
  TRY(pinned(30, D[0]));
  TRY(other_target(30, D[0]));
}
#endif
