// A callee that is built under stricter rules than its caller keeps them.
// UNSUPPORTED: llvm14
// DEFINE: %{flags} = -mllvm -inline-threshold=-20000 -ffast-math \
// DEFINE:   -ffp-contract=off -march=native
// RUN: %compare %s %{flags} 2>&1 | FileCheck %s
// RUN: %pollycc %{flags} %force -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=IR \
// RUN:     --implicit-check-not="{{@(precise|hardened)_steps.polly}}"
// CHECK: nest optimized
// IR: call {{.*}} @fast_steps.polly(
#include <stdio.h>
#include <string.h>

enum { N = 100 };
float a[N][N], b[N][N];

#define SWEEP(name)                                                            \
  void name(int n, float (*to)[N], float (*from)[N]) {                         \
    for (int i = 1; i < n - 1; i++)                                            \
      for (int j = 1; j < n - 1; j++) {                                        \
        float sum = from[i - 1][j] + from[i + 1][j] + from[i][j - 1];          \
        to[i][j] = sum != sum          ? 1                                     \
                   : sum >= from[i][j] ? 0.0f - sum * 0.25f                    \
                                       : from[i][j] + 0.0f;                    \
      }                                                                        \
  }

#define STEPS(name)                                                            \
  __attribute__((noinline)) void name##_steps(int n, int steps) {              \
    for (int t = 0; t < steps; t++)                                            \
      name(n, b, a), name(n, a, b);                                            \
  }

#pragma float_control(precise, on, push)
SWEEP(precise);
#pragma float_control(pop)
__attribute__((speculative_load_hardening)) SWEEP(hardened);
SWEEP(fast);

STEPS(precise);
STEPS(hardened);
STEPS(fast);

int main(int count, char **arguments) {
  static const unsigned nan = 0x7fc00000, minus_zero = 0x80000000;
  unsigned seed = 1, hash = 0, bits;
  for (int i = 0; i < N * N; i++) {
    seed = seed * 1103515245 + 12345;
    unsigned kind = (seed >> 16) % 5;
    bits = !kind ? nan : kind < 4 ? minus_zero : 0x3f800000 + (seed >> 12);
    memcpy(&a[i / N][i % N], &bits, sizeof bits);
  }
  precise_steps(N - count + 1, count);
  for (int i = 0; i < N * N; i++) {
    memcpy(&bits, &a[i / N][i % N], sizeof bits);
    hash = 31 * hash + ((bits & ~minus_zero) > 0x7f800000 ? 1 : bits % 65521);
  }
  printf("%x\n", hash);
}
