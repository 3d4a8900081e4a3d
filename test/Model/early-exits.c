// An inner loop that may end early is a counted one whose statements are guarded.
// RUN: %compare %s -I%S/Inputs | FileCheck %s
// RUN: %pollycc -c %s -I%S/Inputs -o %t -Rpass-missed=polly-detect 2>&1 \
// RUN:   | FileCheck %s --allow-empty --check-prefix=MODEL
// CHECK: order y x i, {{.}} in {{[0-9]}} x {{[0-9]+}} lanes
// MODEL-NOT: remark
#include "data.h"

KERNEL void escape(int n, int limit, int *out) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float a = 3.f * x / n - 2, b = 2.f * y / n - 1, p = 0, q = 0;
      int i;
      for (i = 0; i < limit && p * p + q * q <= 4; i++) {
        float next = p * p - q * q + a;
        q = 2 * p * q + b;
        p = next;
      }
      out[y * n + x] = i;
    }
}

KERNEL void nearest(int n, int limit, const float *in, float *out, int *why) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    int reason = 0;
    for (int k = 0; k < limit; k++) {
      if (in[i + k] > 0.49f) {
        reason = -k;
        break;
      }
      sum += in[i + k] * in[k];
      if (sum > 0.5f) {
        reason = 7;
        sum *= 2;
        break;
      }
    }
    out[i] = sum;
    why[i] = reason;
  }
}

KERNEL void plain(int n, const float *in, float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[j * n + i] = in[i * n + j];
}

int main(void) {
  TRY(escape(70, 50, N[0]));
  TRY(nearest(300, 90, F[0], F[1], N[0]));
  TRY(nearest(300, 1, F[0], F[1], N[0]));
  TRY(plain(50, F[0], F[1]));
}
