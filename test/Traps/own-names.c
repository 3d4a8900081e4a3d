// RUN: %agree %s -Wno-incompatible-library-redeclaration | FileCheck %s
// CHECK: forced: relate: new code

/* A file that includes no header may use the C library's names for itself. */
int printf(const char *, ...);

enum { N = 150 };
static double uses[N * N], related[N * N];
static volatile int write = N;

__attribute__((noinline)) static void free(int cell) { uses[cell % N] += 1; }

__attribute__((noinline)) void relate(int n, double *c, const double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * a[j * n + k];
}

/* No libm function: it has a state. */
__attribute__((noinline)) static double tanh(double x) {
  static double last;
  return last = last / 2 + x;
}

__attribute__((noinline)) void smooth(int n, double *c, const double *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      c[i * n + j] = tanh(a[i * n + j]);
}

int main(void) {
  for (int i = 0; i < N * N; i++)
    free(i * write / 7);
  relate(write, related, uses);
  smooth(write, uses, related);
  double sum = 0;
  for (int i = 0; i < N * N; i++)
    sum += related[i] + uses[i] * i;
  printf("%a\n", sum);
  return 0;
}
