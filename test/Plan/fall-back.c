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

// The vectorizer knows them too, and so makes the same versions of a loop.
// RUN: clang -O3 -march=icelake-server %ir %s -o - | sed -n '/^define.*@rotate(/,/^}/p' | grep -c ' load ' > %t.loads
// RUN: %pollycc -march=icelake-server %ir %s -o - | sed -n '/^define.*@rotate(/,/^}/p' | grep -c ' load ' | diff %t.loads -
// CHECK: call {{.*}}@rotate.polly(
void rotate(int m, int n, const unsigned char *in, unsigned char *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[j * m + m - 1 - i] = in[i * n + j];
}

// The exit test of an earlier loop is not repeated, so that loop keeps its vectors.
// RUN: clang -O3 -march=icelake-server %ir %s -o - | sed -n '/^define.*@after_a_loop(/,/^}/p' | grep -c ' store ' > %t.stores
// RUN: %pollycc -march=icelake-server %ir %s -o - | sed -n '/^define.*@after_a_loop(/,/^}/p' | grep -c ' store ' | diff %t.stores -
// CHECK: call {{.*}}@after_a_loop.polly(
float cells[64][64], sums[64][64], row[64];
void after_a_loop(int m, long n) {
  if (n > (m & 63) + 1)
    return;
  for (long j = 0; j < n; j++)
    row[j] += "digits 1"[j & 7];
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      sums[j][i] += cells[j][i];
}
