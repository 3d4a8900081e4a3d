// A call in a handler that does not name the handler would be deleted.
// RUN: %pollycxx --target=x86_64-pc-windows-msvc -S %s -o %t.s -Rpass=polly \
// RUN:   -Rpass-missed=polly 2>&1 | FileCheck %s

void may_throw();

void outside(int n, float *sums, const float *a) {
  // CHECK: windows-handler.cpp:[[@LINE+1]]:{{.*}}[-Rpass=polly]
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += a[i * n + j];
}

void inside(int n, float *sums, const float *a) {
  try {
    may_throw();
  } catch (...) {
    // CHECK: windows-handler.cpp:[[@LINE+1]]:{{.*}}Windows exception handler
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        sums[j] += a[i * n + j];
  }
}
