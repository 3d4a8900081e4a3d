// RUN: %compare %s -march=x86-64-v3 | FileCheck %s
// REQUIRES: avx2

/* LLVM rounds a product of constants apart from its sum. Counters become
   constants where loops are unrolled, by -O3 or by Conure. */
#include <math.h>
#include <stdio.h>

enum { ROWS = 203, COLUMNS = 100 };
float a[ROWS][COLUMNS], b[COLUMNS][ROWS];
static const float weights[COLUMNS] = {[0 ... COLUMNS - 2] = 0.7f, 0.3f};

#define KERNEL(name, rows, value)                                              \
  __attribute__((noinline)) void name(int n) {                                 \
    float ramp = 0;                                                            \
    for (int i = 0; i < rows; i++, ramp = 0)                                   \
      for (int j = 0; j < COLUMNS; j++, ramp += 0.1f)                          \
        a[i][j] = value;                                                       \
  }

// CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
KERNEL(by_counter, n, j * 0.1f + b[j][i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
KERNEL(by_table, n, weights[j] * 0.9f + b[j][i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
KERNEL(by_steps, n, ramp * 0.9f + b[j][i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this call differently
KERNEL(by_call, n, powf(b[j][i], j - 50))
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
KERNEL(exactly, n, j * 0.75f + b[j][i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
KERNEL(by_long_loop, ROWS, i * 0.1f + b[j][i])

__attribute__((optnone)) int main(void) {
  void (*const kernels[])(int) = {by_counter, by_table, by_steps,
                                  by_call,    exactly,  by_long_loop};
  for (int i = 0; i < ROWS * COLUMNS; i++)
    b[i / ROWS][i % ROWS] = i % 17 / 7.0f;
  for (int k = 0; k < 6; k++) {
    kernels[k](ROWS);
    for (int i = 0; i < ROWS * COLUMNS; i++)
      printf("%a\n", a[i / COLUMNS][i % COLUMNS]);
  }
}
