// Nests inside the user's own parallel regions are modelled.
// RUN: %pollycc %force -fopenmp -c %s -o %t -mllvm -polly-optimized-scops \
// RUN:   | FileCheck %s
// CHECK: Function: {{.*}}omp_outlined
// CHECK: Max Loop Depth: 3
void product(int n, const double *a, const double *b, double *c) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
