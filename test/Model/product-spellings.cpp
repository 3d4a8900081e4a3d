// However a matrix product is spelt, it gets the same plan. With the sources
// out of reach, remarks number the loops.
// RUN: %compare %s -I%S/Inputs -fdebug-prefix-map=%S=/nowhere \
// RUN:   -mllvm -polly-process-unprofitable=0 \
// RUN:   -mllvm -polly-only-func=product -mllvm -polly-codegen-emit-rtc-print \
// RUN:   -Wno-vla-extension -Wno-unknown-warning-option 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark: \
// RUN:     --implicit-check-not="original code"
// CHECK: remark: nest optimized: [[PLAN:order .* lanes]]
// CHECK-COUNT-12: remark: nest optimized: [[PLAN]]
// CHECK-COUNT-13: new code
#include "data.h"
#include <vector>

#define EACH(type, counter, bound)                                             \
  for (type counter = 0; (counter) < (bound); (counter)++)
#define IJ(type) EACH(type, i, n) EACH(type, j, m)

KERNEL void product_flat(int n, int m, int p, const double *a, const double *b,
                         double *c) {
  IJ(int) EACH(int, k, p) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void product_unsigned(unsigned n, unsigned m, unsigned p,
                             const double *a, const double *b, double *c) {
  IJ(unsigned) EACH(unsigned, k, p) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void product_restrict(size_t n, size_t m, size_t p,
                             const double *__restrict a,
                             const double *__restrict b, double *__restrict c) {
  IJ(size_t) EACH(size_t, k, p) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void product_short(short n, short m, short p, const double *a,
                          const double *b, double *c) {
  IJ(short) EACH(short, k, p) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void product_accumulator(int n, int m, int p, const double *a,
                                const double *b, double *c) {
  IJ(int) {
    double sum = c[i * m + j];
    EACH(int, k, p) sum += a[i * p + k] * b[k * m + j];
    c[i * m + j] = sum;
  }
}

KERNEL void product_leading(int n, int m, int p, const double *a, int lda,
                            const double *b, int ldb, double *c, int ldc) {
  IJ(int) EACH(int, k, p) c[i * ldc + j] += a[i * lda + k] * b[k * ldb + j];
}

KERNEL void product_offsets(long n, long m, long p, double *pool, long skip) {
  const double *a = pool + skip, *b = D[1] + skip;
  IJ(long)
  EACH(long, k, p) D[2][skip + i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void product_variable(int n, int m, int p, void *x, void *y, void *z) {
  auto a = (double (*)[p])x;
  auto b = (double (*)[m])y;
  auto c = (double (*)[m])z;
  IJ(int) EACH(int, k, p) c[i][j] += a[i][k] * b[k][j];
}

KERNEL void product_row_pointers(int n, int m, int p, const double *a,
                                 const double *b, double *c) {
  EACH(int, i, n) {
    const double *from = a + i * p;
    double *to = c + i * m;
    EACH(int, j, m) EACH(int, k, p) to[j] += from[k] * b[k * m + j];
  }
}

KERNEL void product_walking(int n, int m, int p, const double *a,
                            const double *b, double *c) {
  for (int rows = n; rows-- > 0; a += p)
    for (int j = 0; j < m; j++, c++) {
      const double *left = a, *right = b + j;
      for (int k = 0; k < p; k++, right += m)
        *c += *left++ * *right;
    }
}

KERNEL void product_from_one(int n, int m, int p, const double *a,
                             const double *b, double *c) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      for (int k = 1; k <= p; k++)
        c[(i - 1) * m + j - 1] +=
            a[(i - 1) * p + k - 1] * b[(k - 1) * m + j - 1];
}

struct Matrix {
  size_t rows, columns;
  std::vector<double> cells;
  double &operator()(size_t i, size_t j) { return cells[i * columns + j]; }
};

KERNEL void product_class(Matrix &a, Matrix &b, Matrix &c) {
  EACH(size_t, i, c.rows) EACH(size_t, j, c.columns) {
    EACH(size_t, k, a.columns) c(i, j) += a(i, k) * b(k, j);
  }
}

struct Problem {
  int n, m, p;
  double *a, *b, *c;
} problem;

KERNEL void product_global() {
  EACH(int, i, problem.n) EACH(int, j, problem.m) EACH(int, k, problem.p) {
    problem.c[i * problem.m + j] +=
        problem.a[i * problem.p + k] * problem.b[k * problem.m + j];
  }
}

int main() {
  volatile int n = 83, m = 91, p = 77;
  TRY(product_flat(n, m, p, D[0], D[1], D[2]));
  TRY(product_unsigned(n, m, p, D[0], D[1], D[2]));
  TRY(product_restrict(n, m, p, D[0], D[1], D[2]));
  TRY(product_short(n, m, p, D[0], D[1], D[2]));
  TRY(product_accumulator(n, m, p, D[0], D[1], D[2]));
  TRY(product_leading(n, m, p, D[0], 80, D[1], 95, D[2], 99));
  TRY(product_offsets(n, m, p, D[0], 13));
  TRY(product_variable(n, m, p, D[0], D[1], D[2]));
  TRY(product_row_pointers(n, m, p, D[0], D[1], D[2]));
  TRY(product_walking(n, m, p, D[0], D[1], D[2]));
  TRY(product_from_one(n, m, p, D[0], D[1], D[2]));
  Matrix a{90, 90, {D[0], D[0] + 8100}}, b = a, c = a;
  TRY(product_class(a, b, c), memcpy(D[2], c.cells.data(), 8 * 8100));
  TRY(problem = {n, m, p, D[0], D[1], D[2]}, product_global());
}
