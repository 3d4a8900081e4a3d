// The early run leaves a nest to the usual one if inlining will expose more of
// it, and neither reports it as declined.
// RUN: %pollycc %force -mllvm -polly-position=early -Rpass=polly -Rpass-missed=polly -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:

static void mark(float *flag) { *flag = 1; }

void steps(int n, float A[restrict n][n][n], float done[restrict n]) {
  // CHECK: early-partial.c:[[@LINE+1]]:3: remark: {{.*}} [-Rpass=polly]
  for (int t = 0; t < n; t++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        A[t][j][i] += 1;
    mark(&done[t]);
  }
}
