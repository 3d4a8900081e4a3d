// What the commit does to the original function.
// RUN: %pollycc %force -g -mllvm -polly-codegen-verify -fno-vectorize \
// RUN:   -fno-unroll-loops -fno-discard-value-names -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s < %t.ll

// The sum is now kept in `out`, which is therefore read.
// CHECK: define {{.*}} @column_sums(
// CHECK-NOT: writeonly
// CHECK-SAME: #[[OLD:[0-9]+]]
// CHECK: polly.ran = {{.*}}call {{.*}} @column_sums.polly({{.*}}!dbg
// CHECK: define internal {{.*}} @column_sums.polly({{.*}} #[[NEW:[0-9]+]] !dbg
// CHECK-DAG: #[[OLD]] = {{.*}}"polly-optimized"="conure"
// CHECK-DAG: #[[NEW]] = {{.*}}noinline{{.*}}"polly.skip.fn"{{.*}}"target-cpu"
// CHECK-DAG: !DISubprogram(name: "column_sums.polly"{{.*}}DIFlagArtificial

// A second run, as under LTO, leaves the fall-back alone and says nothing.
// RUN: opt %loadPolly -passes='scop(polly-opt-isl,polly-codegen)' -S %t.ll \
// RUN:   -pass-remarks=polly -pass-remarks-missed=polly 2>&1 \
// RUN:   | FileCheck %s --check-prefix=AGAIN --implicit-check-not=remark: \
// RUN:     --implicit-check-not=define
// AGAIN-COUNT-2: define
void column_sums(int n, const float *restrict in, float *restrict out) {
  for (int j = 0; j < n; j++) {
    float sum = 0;
    for (int i = 0; i < n; i++)
      sum += in[i * n + j];
    out[j] = sum;
  }
}
