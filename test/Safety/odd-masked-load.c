// With AVX2, LLVM reads past a load of odd width whose mask it knows.
// RUN: %pollycc %force --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %s -o - | FileCheck %s
// CHECK: call {{.*}}@llvm.masked.load.v{{12|24}}i32{{.*}} x i1> %
// CHECK-NOT: @llvm.masked.load.v{{12|24}}i32{{.*}} x i1> <

struct triple {
  int first, second, third;
};

void pick(int n, const struct triple *restrict in, double *restrict out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i * n + j] += in[j].third;
}
