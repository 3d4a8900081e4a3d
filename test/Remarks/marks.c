// The source can keep us off a loop or a function, or ask for a warning.
// RUN: %pollycc %remarks -S -emit-llvm %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,WARN \
// RUN:     --implicit-check-not=remark: --implicit-check-not=warning:
// RUN: grep 'define.*\.polly(' %t.ll | count 2

// The warning needs no flag, and is one of clang's.
// RUN: not %pollycc -Werror -S -emit-llvm %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ERROR
// RUN: %pollycc -Werror -Wno-pass-failed -S -emit-llvm %s -o %t.ll
// ERROR: error: 'disappointing' is marked polly.expect {{.*}}[-Werror,-Wpass-failed

// Without the plugin, or in a debug build, the marks mean nothing.
// RUN: %clang -O3 -Wall -Wextra -Wpedantic -Werror -S -emit-llvm %s -o %t.ll
// RUN: %pollycc -O0 -Werror -S -emit-llvm %s -o %t.ll

#define SQUARE(from, to)                                                       \
  for (int i = 0; i < n; i++)                                                  \
    for (int j = 0; j < n; j++)                                                \
      for (int k = 0; k < n; k++)                                              \
  to[i * n + j] += from[i * n + k] * from[k * n + j]

void observe(int);

void one_loop(int n, double *a, double *b, double *c) {
  // CHECK: marks.c:[[@LINE+2]]:{{.*}} nest not optimized: a pragma
#pragma clang loop distribute(disable)
  for (int t = 0; t < n; t++)
    SQUARE(a, b);
  // CHECK: marks.c:[[@LINE+1]]:{{.*}} nest optimized
  SQUARE(b, c);
}

__attribute__((annotate("polly.skip"), always_inline)) static inline void
skipped(int n, double *a, double *b) {
  SQUARE(a, b);
}
void inlines_it(int n, double *a, double *b) { skipped(n, a, b); }

__attribute__((annotate("polly.expect"), annotate("polly.skipper"))) void
as_expected(int n, double *a, double *b) {
  // CHECK: marks.c:[[@LINE+1]]:{{.*}} nest optimized
  SQUARE(a, b);
}

__attribute__((annotate("polly.expect"))) void disappointing(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      // CHECK: marks.c:[[@LINE+2]]:7: remark: nest not optimized
      // WARN: marks.c:[[@LINE+1]]:7: warning: 'disappointing' is marked polly.expect but is not optimized: {{.*}}'observe'
      observe(j);
}

// WARN: marks.c:[[@LINE+1]]:{{.*}} warning: 'flat' is marked polly.expect but is not optimized: no loop nest
__attribute__((annotate("polly.expect"))) int flat(int n) { return n; }
