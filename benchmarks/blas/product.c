/* A plain matrix product against OpenBLAS's, for each size on the command line.
 * Prints our speed as a percentage of the library's. */
#include "../harness.h"

#ifndef REAL
#define REAL double
#define GEMM cblas_dgemm
#endif
#ifndef LOOPS
#define LOOPS I J K
#endif
#ifndef TRANSPOSED
#define TRANSPOSED 0 /* 1 for the first operand, 2 for the second */
#endif

#define I for (int i = 0; i < m; i++)
#define J for (int j = 0; j < n; j++)
#define K for (int k = 0; k < p; k++)

enum { ROW_MAJOR = 101, AS_IS = 111, TRANSPOSE = 112 };
void GEMM(int layout, int a_form, int b_form, int m, int n, int p, REAL alpha,
          const REAL *a, int lda, const REAL *b, int ldb, REAL beta, REAL *c,
          int ldc);

KERNEL void multiply(int m, int n, int p, const REAL *a, const REAL *b,
                     REAL *c) {
  LOOPS c[i * n + j] += (TRANSPOSED == 1 ? a[k * m + i] : a[i * p + k]) *
                        (TRANSPOSED == 2 ? b[j * p + k] : b[k * n + j]);
}

static void with_library(int m, int n, int p, const REAL *a, const REAL *b,
                         REAL *c) {
  GEMM(ROW_MAJOR, TRANSPOSED == 1 ? TRANSPOSE : AS_IS,
       TRANSPOSED == 2 ? TRANSPOSE : AS_IS, m, n, p, 1, a,
       TRANSPOSED == 1 ? m : p, b, TRANSPOSED == 2 ? p : n, 1, c, n);
}

static double percentage(int n) {
  size_t cells = (size_t)n * n;
  REAL *a = calloc(cells, sizeof *a), *b = calloc(cells, sizeof *b);
  REAL *c = allocate(cells, sizeof *c);
  if (!a || !b)
    abort();
  for (size_t i = 0; i < cells; i++) {
    a[i] = (REAL)random_unit();
    b[i] = (REAL)random_unit();
  }
  double best[2] = {1e9, 1e9}, work = (double)n * n * n;
  for (int run = 0; run < (work > 2e9 ? 4 : work > 5e8 ? 8 : 24); run++) {
    double start = now();
    for (int call = 0; call <= 2e7 / work; call++)
      (run % 2 ? with_library : multiply)(n, n, n, a, b, c);
    double seconds = now() - start;
    best[run % 2] = seconds < best[run % 2] ? seconds : best[run % 2];
  }
  free(a);
  free(b);
  free(c);
  return 100 * best[1] / best[0];
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    printf("%4.0f", percentage((int)strtol(argv[i], NULL, 10)));
  putchar('\n');
}
