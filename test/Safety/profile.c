// Instrumented, the new code counts what the original would.
// REQUIRES: llvm22
// RUN: %clang -O3 -fprofile-instr-generate=%t.plain.raw %s -o %t && %t
// RUN: %pollycc %force -fprofile-instr-generate=%t.raw %s -o %t && %t
// RUN: llvm-profdata show --all-functions --counts %t.plain.raw > %t.counts
// RUN: llvm-profdata show --all-functions --counts %t.raw | diff %t.counts -

// With the profile, only what is warm grows.
// RUN: llvm-profdata merge %t.raw -o %t.data
// RUN: %pollycc -fprofile-instr-use=%t.data -c %s -o %t.o -Rpass=polly \
// RUN:   -Rpass-missed=polly -fno-caret-diagnostics 2>&1 | FileCheck %s
// RUN: llvm-nm %t.o | grep -c '\.polly' | grep -x 1

__attribute__((noinline)) void sum(int n, float *sums, float *a) {
  // CHECK-DAG: profile.c:[[@LINE+1]]:{{.*}}[-Rpass=polly]
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += a[i * n + j];
}

void never_called(int n, float *sums, float *a) {
  // CHECK-DAG: profile.c:[[@LINE+1]]:{{.*}}the profile shows that the loop is cold
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] -= a[i * n + j];
}

float sums[300], a[300 * 300];

int main(int argc, char **argv) {
  for (int i = 0; i < 20; i++)
    sum(299 + argc, sums, a);
}
