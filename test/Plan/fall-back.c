// A small input reaches the original loops after one comparison, and the back
// end still knows the tests that stand before them.
// RUN: %pollycc -march=icelake-server -fno-discard-value-names %ir %s -o - | FileCheck %s
// CHECK-LABEL: @enlarge(
// CHECK: %[[BOUND:.*]] = icmp ule i32 %n, 2147483647
// CHECK-NEXT: call void @llvm.assume(i1 %[[BOUND]])
// CHECK-NOT: mul
// CHECK: br i1 {{.*}}label %polly.weigh
// CHECK: call {{.*}}@enlarge.polly(
void enlarge(int m, int n, const unsigned char *in, unsigned char *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[i * n + j] = in[i / 2 * (n / 2) + j / 2];
}

// Knowing that m is positive, the vectorizer makes no version for rows of one.
// CHECK-LABEL: @rotate(
// CHECK-NOT: x i8>
// CHECK: call {{.*}}@rotate.polly(
// CHECK-NOT: x i8>
// CHECK: {{^[}]$}}
void rotate(int m, int n, const unsigned char *in, unsigned char *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[j * m + m - 1 - i] = in[i * n + j];
}
