// A nest may overwrite a size or pointer before it follows it. The check must
// not load or divide on the strength of the old value. Each kernel is called
// with its operands apart, and then so that the old value would trap.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print \
// RUN:   -fno-strict-aliasing 2>&1 | FileCheck %s
// RUN: %pollycc -I%S/Inputs -Rpass-missed=polly -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DECLINED
#include "data.h"
#include <sys/mman.h>
#include <unistd.h>

struct inner {
  int *q;
};

struct outer {
  int m;
  struct inner *p;
};

// CHECK: polly: size: new code
// CHECK: polly: size: original code
KERNEL void size(int n, int *x, int *y, struct outer *s) {
  for (int i = 0; i < n; i++) {
    x[i] = 0;
    for (int j = 0; j < s->m; j++)
      y[i] += s->p->q[j];
  }
}

// CHECK: polly: indexed: new code
// CHECK: polly: indexed: original code
KERNEL void indexed(int n, int k, int *x, int *y, int *sizes, struct outer *s) {
  for (int i = 0; i < n; i++) {
    x[i] = 0;
    for (int j = 0, m = sizes[k]; j < m; j++)
      y[i] += s->p->q[j];
  }
}

// CHECK: polly: pointer: new code
// CHECK: polly: pointer: original code
KERNEL void pointer(int n, struct inner **x, struct inner *good, int *y,
                    struct outer *s) {
  for (int i = 0; i < n; i++) {
    x[2 * i] = good;
    for (int j = 0; j < 100; j++)
      y[i * 100 + j] += s->p->q[j];
  }
}

// CHECK: polly: bytes: new code
// CHECK: polly: bytes: original code
KERNEL void bytes(int n, int k, char *x, int *y, struct outer *s) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < k; j++)
      x[i * k + j] &= 8;
    for (int j = 0; j < s->m; j++)
      y[i] += s->p->q[j];
  }
}

// CHECK: polly: divisor: new code
// CHECK: polly: divisor: original code
KERNEL void divisor(int n, int *x, int *y, int *d) {
  for (int i = 0; i < n; i++) {
    x[i] = 3;
    int count = 90 / *d;
    for (int j = 0; j < count; j++)
      y[i * 100 + j] += j;
  }
}

// The store comes after the load in the text, but an iteration before it.
// CHECK: polly: later: new code
// CHECK: polly: later: original code
KERNEL void later(int n, int *x, int *y, struct outer *s) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i + s->m; j++)
      y[i] += s->p->q[j];
    x[i] = -9;
  }
}

// CHECK: polly: table: new code
// CHECK: polly: table: original code
KERNEL void table(int k, int *x, int **rows, int *n) {
  for (int i = 0; i < *n; i++) {
    x[i] = 0;
    for (int j = 0; j < k; j++)
      rows[i][j] += j;
  }
}

// CHECK: polly: own_rows: new code
// CHECK: polly: own_rows: original code
KERNEL void own_rows(int k, int **rows, int *n) {
  for (int i = 0; i < *n; i++)
    for (int j = 0; j < k; j++)
      rows[i][j] &= 1;
}

// The second table might end the loop before the first has been read through.
// CHECK: polly: two_tables: new code
// CHECK: polly: two_tables: original code
KERNEL void two_tables(int k, int **a, int **b, int *n) {
  for (int i = 0; i < *n; i++)
    for (int j = 0; j < 100; j++) {
      a[i][j] += k;
      b[i][j] &= 1;
    }
}

// No order of the tables is that in which their rows are first written.
// DECLINED: remark: {{.*}} may change a size or pointer that leads to a table
void crossed(int k, int **a, int **b, int *n) {
  for (int i = 0; i < *n; i++)
    for (int j = 0; j < 100; j++) {
      a[i][j] += k;
      b[k - i][j] &= 1;
    }
}

// The table's pointer is read as bytes, so a store of a number may change it.
// CHECK: polly: punned: new code
// CHECK: polly: punned: original code
KERNEL void punned(int n, long **other, long cell[static 1]) {
  for (int i = 0; i < n; i++) {
    long **rows;
    memcpy(&rows, cell, sizeof rows);
    for (int j = 0; j < 100; j++)
      rows[i][j] = (long)other;
  }
}

// A table of one row, with nothing readable after it.
HELPER int **short_table(int *row) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED || mprotect(memory + page, page, PROT_NONE))
    abort();
  int **entry = (int **)(memory + page) - 1;
  *entry = row;
  return entry;
}

int main(void) {
  struct inner good = {N[2]}, *slots[40];
  struct outer fine = {20, &good}, s;
  int n, *rows[20];
  for (int i = 0; i < 20; i++)
    rows[i] = N[3] + 100 * i;
  TRY(size(20, N[0], N[1], &fine));
  TRY(s = (struct outer){5, NULL}, size(1, &s.m, N[1], &s));
  TRY(N[3][7] = 20, indexed(20, 7, N[0], N[1], N[3], &fine));
  TRY(N[3][7] = 20, indexed(1, 7, N[3] + 7, N[1], N[3], NULL));
  TRY(pointer(20, slots, &good, N[1], &fine));
  TRY(s = (struct outer){5, NULL}, pointer(1, &s.p, &good, N[1], &s));
  TRY(bytes(20, 20, (char *)B[0], N[1], &fine));
  TRY(s = (struct outer){5, NULL}, bytes(1, 4, (char *)&s.m, N[1], &s));
  TRY(n = 3, divisor(20, N[0], N[1], &n));
  TRY(n = 0, divisor(1, &n, N[1], &n));
  TRY(later(20, N[0], N[1], &fine));
  struct outer *pair = calloc(2, sizeof *pair);
  TRY(later(2, &pair->m, N[1], pair));
  TRY(n = 20, table(20, N[0], rows, &n));
  TRY(N[0][0] = 20, table(20, N[0], short_table(N[1]), N[0]));
  TRY(n = 20, own_rows(20, rows, &n));
  TRY(N[0][0] = 20, own_rows(20, short_table(N[0]), N[0]));
  TRY(n = 9, two_tables(1, rows, rows + 10, &n));
  TRY(N[0][0] = 20, two_tables(1, short_table(N[1]), short_table(N[0]), N[0]));
  static long wide[20][100], *table[20];
  for (int i = 0; i < 20; i++)
    table[i] = wide[i];
  wide[0][0] = (long)table;
  punned(20, table, &(long){(long)table});
  wide[0][0] = (long)short_table((int *)wide[0]);
  punned(20, table, wide[0]);
}
