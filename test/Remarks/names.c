// Remarks use the source's names, the same with and without -g.
// RUN: %pollycc %remarks -c %s -o %t.o 2> %t.plain
// RUN: FileCheck %s --implicit-check-not=remark: < %t.plain
// RUN: %pollycc %remarks -g -S -emit-llvm %s -o %t.ll 2> %t.debug
// RUN: diff %t.plain %t.debug

// Asking for remarks changes neither the code nor the line tables.
// RUN: %pollycc -march=x86-64-v3 -c %s -o %t.quiet.o
// RUN: cmp %t.o %t.quiet.o
// RUN: %pollycc %remarks -gline-tables-only -S -emit-llvm %s -o - 2> %t.lines \
// RUN:   | FileCheck %s --check-prefix=LINES --implicit-check-not=DILocalVariable
// RUN: diff %t.plain %t.lines
// LINES: @product.polly
// RUN: %pollycc -march=x86-64-v3 -g -c %s -o %t.quiet.o
// RUN: %pollycc %remarks -g -c %s -o %t.o 2> %t.debug
// RUN: cmp %t.o %t.quiet.o

void product(int n, const float *left, const float *right, float *out) {
  // CHECK: names.c:[[@LINE+4]]:3: remark: nest optimized: order row column depth,
  // CHECK-SAME: right packed.
  // CHECK-SAME: Runs if 'out' does not overlap 'left' or 'right', and there are
  // CHECK-SAME: at least {{[0-9]+}} iterations of (row, column, depth)
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      for (int depth = 0; depth < n; depth++)
        out[row * n + column] +=
            left[row * n + depth] * right[depth * n + column];
}

struct image {
  long width, height;
  float *pixels;
};

void blur(const struct image *in, struct image *to, const float *taps,
          long radius) {
  // CHECK: names.c:[[@LINE+3]]:3: remark: nest optimized:
  // CHECK-SAME: 'to->pixels' does not overlap {{.*}}'in->pixels'
  // CHECK-SAME: in->height >= radius + 1
  for (long y = 0; y < in->height - radius; y++)
    for (long x = 0; x < in->width; x++)
      for (long k = 0; k < radius; k++)
        to->pixels[y * in->width + x] +=
            taps[k] * in->pixels[(y + k) * in->width + x];
}

// Each nest of a region has a remark, and the first has the conditions.
void twice(int n, double a[][512], double b[][512], double c[][512]) {
  // CHECK: names.c:[[@LINE+1]]:3: remark: nest optimized: order i j k, {{[^;]*}} Runs if '{{[bc]}}' and '{{[bc]}}' overlap no other array
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        b[i][j] += a[i][k] * a[k][j];
  // CHECK: names.c:[[@LINE+1]]:3: remark: nest optimized: order p q r, {{[^;]*}} Runs if the nest at line [[@LINE-4]] does
  for (int p = 0; p < n; p++)
    for (int q = 0; q < n; q++)
      for (int r = 0; r < n; r++)
        c[p][q] += b[p][r] * b[r][q];
}

void chase(int n, const int *next, int *order) {
  for (int i = 0; i < n; i++)
    // CHECK: names.c:[[@LINE+1]]:{{.*}} nest not optimized: {{.*}}'next'
    for (int j = i; next[j] > 0; j++)
      *order++ = j;
}

void show(int);
void frames(int count, int n, float a[][512], float b[][512]) {
  for (int frame = 0; frame < count; frame++) {
    // CHECK: names.c:[[@LINE+3]]:5: remark: nest not optimized: {{.*}}'show'
    // CHECK-SAME: (only its outer loop, at line [[@LINE-2]])
    // CHECK: names.c:[[@LINE+2]]:5: remark: nest optimized
    show(frame);
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++)
          b[i][j] += a[i][k] * a[k][j];
  }
}

// LLVM asks for the type of a variable that it narrows.
int narrowed(int n, const short *a) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    long wide = a[i];
    sum += (int)wide;
  }
  return sum;
}

// A global keeps its name, whatever other functions call it.
float grid[300][300], total[300][300];
void clear(int n) {
  float *alias = grid[0];
  for (int i = 0; i < n; i++)
    show((int)alias[i]);
}
void globals(void) {
  // CHECK: names.c:[[@LINE+1]]:3: remark: nest optimized: {{.*}} grid packed
  for (int i = 0; i < 300; i++)
    for (int j = 0; j < 300; j++)
      for (int k = 0; k < 300; k++)
        total[i][j] += grid[i][k] * grid[k][j];
}
