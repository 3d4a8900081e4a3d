// A copy of a call may run on poison where the source's did not run at all, so
// it may not keep the promise that its result is defined.
// RUN: %pollycxx %force -mno-implicit-float %s %ir -o - | FileCheck %s
// CHECK-LABEL: define internal {{.*}}.polly(
// CHECK-NOT:   call noundef {{.*}}@llvm.
// CHECK:       ret i1

static int smaller(int a, int b) { return a < b ? a : b; }

void clip(int n, int limit, int *out, const int *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (a[i * n + j] < 1000)
        out[i * n + j] = smaller(a[i * n + j] * 1000, limit);
}
