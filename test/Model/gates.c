// Rows that hold several vectors side by side, as an LSTM's gates do.
// RUN: %compare %s -I%S/Inputs -march=native \
// RUN:   -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"

// CHECK: cell: new code
KERNEL void cell(int steps, int batch, int h, const float *w, float *state,
                 float *gates) {
  for (int t = 0; t < steps; t++) {
    for (int b = 0; b < batch; b++)
      for (int j = 0; j < 3 * h; j++) {
        float sum = 0;
        for (int k = 0; k < h; k++)
          sum += w[j * h + k] * state[b * h + k];
        gates[b * 3 * h + j] = sum;
      }
    for (int b = 0; b < batch; b++)
      for (int j = 0; j < h; j++) {
        const float *own = gates + b * 3 * h;
        state[b * h + j] = own[j] * own[h + j] + own[2 * h + j];
      }
  }
}

int main(void) {
  for (int n = 2; n < 50; n += 1 + n / 2)
    TRY(cell(2, n / 2 + 1, n, F[0], F[1], F[2]));
}
