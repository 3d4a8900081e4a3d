// RUN: %compare %s -march=x86-64-v3 -fno-math-errno \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FUSED
// RUN: %compare %s -march=x86-64 | FileCheck %s
// REQUIRES: avx2

/* -O3 also makes constants in loops whose length it does not know, and rounds
   with them in its own way on targets that fuse nothing. */
#include <math.h>
#include <stdio.h>

enum { N = 64 };
float x[N][N];
double out[N][N];

#define KERNEL(name, first, end, start, value)                                 \
  __attribute__((noinline)) void name(int n, int one) {                        \
    for (int i = 0; i < n; i++) {                                              \
      float s = start;                                                         \
      for (long j = first; j < (end); j++)                                     \
        out[i][j] = value;                                                     \
    }                                                                          \
  }

// CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
KERNEL(whole_sum, 0, N, 0, ((int)j * 0.1f + 0.3f) * x[0][i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this call differently
KERNEL(semitones, 0, 48, 0, exp2(j / 12.) * x[0][i])
// FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
KERNEL(masked_size, 0, (n - one) & 7, 0, j * 0.7f + x[i][j])
// FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
KERNEL(first_step, one, n, 0.3f, s = s * 0.7f + x[i][j])
// FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
KERNEL(parity, 0, n, 0, s = ((int)(j & 1) * 3 + 3) * 0.7f + s * x[i][j])
// FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
KERNEL(one_arm, 0, N, 0, (j < 20 ? 0.3f : x[1][j]) * 0.7f + x[i][j])
// FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
KERNEL(off_zero, one, n, 0, s = (0.3f - s) * 0.7f + x[i][j])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
KERNEL(still_zero, one, n, 0, s = s * s * 0.07f + x[i][j])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
KERNEL(padded, 0, N, 0, (j < 20 ? 0 : x[1][j]) * 0.7f + x[i][j])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
KERNEL(from_zero, one, n, 0, s = s * 0.7f + x[i][j])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
KERNEL(any_size, 0, n, 0, j * 0.7f + x[i][j])

__attribute__((noinline)) void tested_size(int n, int one) {
  int size = n / 8 - one;
  if (size > 8)
    return;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < size; j++)
      // FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
      out[i][j] = j * 0.7f + x[i][j];
}

/* Once the inner loop is unrolled, the first steps of j are peeled. */
#define PEELED(name, value)                                                    \
  __attribute__((noinline)) void name(int n, int one) {                        \
    for (int j = 0, later = 0; j < n; j++, later = 1)                          \
      for (int k = 0; k < n && k < 3; k++)                                     \
        out[k][j] = (j + k + 3) * 0.7f + (value);                              \
  }
// FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
PEELED(peeled_for_test, j < 5 ? x[5][k] : x[k][j])
// FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
PEELED(peeled_for_flag, x[k + later][j])
// FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
PEELED(peeled_for_clamp, x[k][j < 5 ? j : 5])

/* The outer loop is unrolled once the twelve statements are two vectors. */
__attribute__((noinline)) void shrunk_body(int n, int one) {
  static const float weights[12] = {0.1f, 0.3f, 0.7f, 0.9f, 1.1f, 1.3f,
                                    1.7f, 1.9f, 2.1f, 2.3f, 2.7f, 2.9f};
  for (int k = 0; k < 5; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < 12; j++)
        // FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
        out[i][j] = weights[j] * (1.f / (k + 7)) + x[i][j + k];
}

/* Not run: with the profit tests off, each inner loop is rewritten alone. */
__attribute__((noinline)) void local_table(int n, int one) {
  for (int i = 0; i < n; i++) {
    float weights[N];
    for (int j = 0; j < N; j++)
      weights[j] = j * 0.13f;
    for (int j = 0; j < N; j++)
      // FUSED-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
      out[i][j] = weights[j] * 0.7f + x[i][j];
  }
}

__attribute__((optnone)) int main(void) {
  void (*const kernels[])(int, int) = {
      whole_sum,       semitones,       masked_size,      first_step,
      from_zero,       any_size,        tested_size,      parity,
      one_arm,         off_zero,        still_zero,       padded,
      peeled_for_test, peeled_for_flag, peeled_for_clamp, shrunk_body};
  for (int i = 0; i < N * N; i++)
    x[i / N][i % N] = i % 37 / 91.0f;
  for (int k = 0; k < 16; k++) {
    kernels[k](N, 1);
    for (int i = 0; i < N * N; i++)
      printf("%a\n", out[i / N][i % N]);
  }
}
