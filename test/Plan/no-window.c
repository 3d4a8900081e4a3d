// Neither nest can be picked from a window as a whole: one needs a wider
// vector than the function prefers, and the other's cells have no steps.
// RUN: %pollycc -mllvm -polly-process-unprofitable -march=skylake-avx512 \
// RUN:   -mprefer-vector-width=256 -S %s -o - | FileCheck %s
// RUN: %pollycc %force -march=haswell -S %s -o - | FileCheck %s
// CHECK: {{^}}wide.polly:
// CHECK: {{^}}across.polly:

void wide(int n, int m, unsigned short *restrict a, unsigned char *restrict b,
          unsigned short *restrict c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      c[i * m + j] = a[(unsigned char)((unsigned char)j + b[i])];
}

void across(int n, int m, float *a, float *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      c[i * m + j] += a[j / 2 * 200 + j / 2 + i];
}
