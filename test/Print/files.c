// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %pollycc %force -fno-discard-value-names -mllvm -polly-dot -mllvm -polly-dot-only -mllvm -polly-dump-before \
// RUN:   -mllvm -polly-dump-after -mllvm -polly-dump-before-file=in.ll -mllvm -polly-dump-after-file=out.ll -c %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOG
// LOG: Writing 'scops.good.dot'...
// LOG: Writing 'scopsonly.good.dot'...

// RUN: FileCheck %s --check-prefixes=DOT,FULL < scops.good.dot
// RUN: FileCheck %s --check-prefix=DOT --implicit-check-not=store < scopsonly.good.dot
// DOT:  digraph "Scop Graph for 'good' function" {
// DOT:  Node0 -> Node
// FULL: store float {{.*}}\l
// DOT:  style = filled;
// DOT-NEXT: color = 3;

// RUN: FileCheck %s --check-prefix=REASON < scopsonly.bad.dot
// REASON:      subgraph cluster_
// REASON-NEXT: label = "{{.*}}visit

// The dumps are valid modules.
// RUN: opt -S files-good-before.ll | FileCheck %s --check-prefix=GOOD --implicit-check-not=define
// RUN: opt -S files-good-after.ll | FileCheck %s --check-prefixes=GOOD,NEW --implicit-check-not=define
// RUN: opt -S in.ll | FileCheck %s --check-prefixes=GOOD,BAD --implicit-check-not=define
// RUN: opt -S out.ll | FileCheck %s --check-prefixes=GOOD,BAD,NEW --implicit-check-not=define
// GOOD: define {{.*}}@good(
// BAD:  define {{.*}}@bad(
// NEW:  define {{.*}}@good.polly(

// RUN: not %pollycc -mllvm -polly-dump-after-file=no/folder.ll -c %s 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: error: polly: cannot write 'no/folder.ll': No such file or directory

void good(long n, float A[n][n], float B[n][n]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      A[i][j] = B[j][i];
}

void visit(void);
void bad(long n) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      visit();
}
