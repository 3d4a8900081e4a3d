// Optimization records get each part of a remark under its own key.
// RUN: %pollycc -march=x86-64-v3 -fsave-optimization-record \
// RUN:   -foptimization-record-file=%t.yaml -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s < %t.yaml

void product(int n, const float *a, const float *b, float *c) {
  // CHECK:      --- !Passed
  // CHECK:      Name: Optimized
  // CHECK:      Plan: {{'?}}order i j k,
  // CHECK:      RunsIf: '''c'' does not overlap ''a'' or ''b''
  // CHECK:      Condition: 'n >= 1'
  // CHECK:      Code: '{{ +}}pack b'
  // CHECK:      Code: '{{ +}}compute c'
  // CHECK-NEXT: CodeLine: '[[@LINE+14]]'
  // CHECK:      Axis: i
  // CHECK:      Copies:
  // CHECK-NEXT: Axis: j
  // CHECK-NEXT: Tile:
  // CHECK-NEXT: Vectors:
  // CHECK-NEXT: Lanes: '8'
  // CHECK:      In: product
  // CHECK-NEXT: Directory:
  // CHECK-NEXT: FirstLine: '[[@LINE+2]]'
  // CHECK-NEXT: LastLine: '[[@LINE+4]]'
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void observe(int);
void calls(int n) {
  // CHECK:      Pass: polly-detect
  // CHECK-NEXT: Name: FuncCall
  // CHECK:      Reason: {{.*}}''observe''
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      observe(j);
}
