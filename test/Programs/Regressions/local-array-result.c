// RUN: %compare %s -I%root/benchmarks | FileCheck %s

/* Each lane gets a copy of the local array, so a value that outlives the loop
   may not be read from that array afterwards. */
#include "harness.h"

enum { N = 64 };

KERNEL float last_sum(int m, float out[restrict][N], const float *restrict x) {
  float last = 0;
  // CHECK: local-array-result.c:[[@LINE+1]]:{{.*}} nest optimized
  for (int i = 0; i < N; i++) {
    float sums[32];
    sums[0] = x[i];
    for (int j = 1; j < m; j++)
      sums[j] = sums[j - 1] * 3 + x[j * N + i];
#pragma unroll
    for (int k = 0; k < N; k++)
      out[i][k] = sums[k % 8 + 1] * (k + 1);
    last = sums[9];
  }
  return last;
}

float out[N][N];

int main(void) {
  volatile int m = 10;
  float *x = random_floats(10 * N);
  printf("%a\n", last_sum(m, out, x));
  report_hash(out, sizeof out);
  free(x);
}
