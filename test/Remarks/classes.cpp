// Containers and members are named as the nest spells them, and a nest that is
// inlined or instantiated several times is reported once.
// RUN: %pollycxx %remarks -S -emit-llvm %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:
#include <vector>

struct Matrix {
  long size;
  std::vector<double> cells;
  double &operator()(long i, long j) { return cells[i * size + j]; }
};

void multiply(Matrix &lhs, Matrix &rhs, Matrix &result, long n) {
  // CHECK: classes.cpp:[[@LINE+1]]:3: remark: nest optimized: {{.*}}rhs packed. Runs if 'result' does not overlap 'lhs' or 'rhs'
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        result(i, j) += lhs(i, k) * rhs(k, j);
}

struct Layer {
  std::vector<float> weights;
  void apply(const float *in, float *out, long n);
};

void Layer::apply(const float *in, float *out, long n) {
  // CHECK: classes.cpp:[[@LINE+1]]:3: remark: nest optimized: {{.*}}weights packed
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        out[i * n + j] += in[i * n + k] * weights[k * n + j];
}

void observe(long);
template <int Step> static void visit(long n) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      // CHECK: classes.cpp:[[@LINE+1]]:7: remark: nest not optimized: {{.*}}'observe(long)'
      observe(i + Step * j);
}
void first(long n) { visit<1>(n); }
void second(long n) { visit<1>(n + 1); }
void third(long n) { visit<2>(n); }
