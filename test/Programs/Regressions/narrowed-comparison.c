// RUN: %pollycc %force -march=x86-64-v3 -I%root/benchmarks %s -o %t \
// RUN:   -mllvm -polly-codegen-emit-rtc-print
// RUN: %t 2>&1 | FileCheck %s
// REQUIRES: avx2
// CHECK: pick: new code
// CHECK: {{^}}0 cells differ

/* LLVM 19's SLP vectorizer compares these in 16 bits, in scalar edges such as
   plain -O3's, which therefore cannot be the reference. */
#include "harness.h"

enum { SIDE = 131, TAPS = 5 };

#define PICK                                                                   \
  for (long i = 0; i < n; i++)                                                 \
    for (long j = 0; j < n; j++) {                                             \
      int sum = 0;                                                             \
      for (long k = 0; k < TAPS; k++)                                          \
        sum += in[i + k][j] > limit[k] ? in[i + k][j] : -limit[k];             \
      out[i][j] = (int16_t)sum;                                                \
    }

KERNEL void pick(long n, uint16_t (*in)[SIDE], const int8_t *limit,
                 int16_t (*out)[SIDE]) {
  PICK
}

__attribute__((optnone)) static void reference(long n, uint16_t (*in)[SIDE],
                                               const int8_t *limit,
                                               int16_t (*out)[SIDE]){PICK}

uint16_t in[SIDE + TAPS][SIDE];
int16_t ours[SIDE][SIDE], expected[SIDE][SIDE];
int8_t limit[TAPS] = {-100, 3, 127, -1, 50};

int main(void) {
  for (int i = 0; i < (SIDE + TAPS) * SIDE; i++)
    in[i / SIDE][i % SIDE] = (uint16_t)random_u32();
  pick(SIDE, in, limit, ours);
  reference(SIDE, in, limit, expected);
  int wrong = 0;
  for (int i = 0; i < SIDE * SIDE; i++)
    wrong += ours[i / SIDE][i % SIDE] != expected[i / SIDE][i % SIDE];
  printf("%d cells differ\n", wrong);
}
