// Nests past a limit are declined with the reason, wherever the limit strikes.
// RUN: %pollycc -c %s -o %t -Rpass-missed=polly-detect -fno-caret-diagnostics \
// RUN:   2>&1 | FileCheck %s
// DEFINE: %{starved} = %pollycc %force -c %S/control.c %S/scalars.c \
// DEFINE:   -I%S/Inputs -Rpass-missed=polly-detect -mllvm -polly-codegen-verify
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %{starved} -mllvm -polly-analysis-computeout=300 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUOTA
// RUN: %{starved} -mllvm -polly-analysis-computeout=1500 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUOTA
// QUOTA: the nest takes too long to analyse

#define LOOP(i) for (int(i) = 0; (i) < n; (i)++)

// CHECK: the nest is more than 10 loops deep
void deep(int n, float *x) {
  LOOP(a) LOOP(b) LOOP(c) LOOP(d) LOOP(e) LOOP(f) LOOP(g) LOOP(h) LOOP(i) {
    LOOP(j) LOOP(k) x[k] += (float)(a + b + c + d + e + f + g + h + i + j);
  }
}

#define MIX(x) (((x) + i) / 3 + ((x) + j) % 7)

// CHECK: is not affine
void divisions(long n, float *x) {
  LOOP(i) LOOP(j) x[MIX(MIX(MIX(MIX(i + j))))] += 1;
}
