// A declined nest gets one reason, at its own line and in the user's names.
// RUN: %pollycc -g -c %s -o %t -Rpass-missed=polly-detect \
// RUN:   -fno-caret-diagnostics 2>&1 | FileCheck %s --implicit-check-not=remark:
void observe(int);

void calls(int n, int *a) {
  for (int t = 0; t < n; t++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        // CHECK: [[@LINE+1]]:{{.*}}remark{{.*}}calls 'observe', which may have side effects
        observe(a[j]);
}

void histogram(int n, const int *keys, int *counts) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      // CHECK: [[@LINE+1]]:{{.*}}remark{{.*}}the address of a store to 'counts' depends on data in 'keys'
      counts[keys[i * n + j]] = j;
}

void sparse(int n, const long *restrict ends, float *sums) {
  for (int i = 0; i < n; i++)
    // CHECK: [[@LINE+1]]:{{.*}}remark{{.*}}the loop's end depends on data in 'ends'
    for (long j = 0; j < ends[i]; j++)
      sums[j] += 1;
}

void device(int n, volatile int *port) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      // CHECK: [[@LINE+1]]:{{.*}}remark{{.*}}a volatile or atomic access
      port[j] = i;
}

void told_how(int n, float *a) {
  for (int i = 0; i < n; i++)
#pragma clang loop vectorize(disable)
    // CHECK: [[@LINE+1]]:{{.*}}remark{{.*}}a pragma says how to transform the loop
    for (int j = 0; j < n; j++)
      a[j * n + i] += 1;
}

void squares(int n, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      // CHECK: [[@LINE+1]]:{{.*}}remark{{.*}}the address of a store to 'a' is not affine
      a[i * j] = 1;
}
