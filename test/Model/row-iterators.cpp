// Loops from a row's begin() to its end().
// RUN: %compare %s -I%S/Inputs -march=native \
// RUN:   -mllvm -polly-codegen-emit-rtc-print 2>&1 | FileCheck %s
#include "data.h"
#include <numeric>
#include <vector>

using Matrix = std::vector<std::vector<float>>;

KERNEL void gram(const Matrix &a, const Matrix &b, float *c) {
  size_t n = a.size();
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      c[i * n + j] =
          std::inner_product(a[i].begin(), a[i].end(), b[j].begin(), 0.f);
}

KERNEL void centre(Matrix &a) {
  for (auto &row : a) {
    float sum = 0;
    for (float x : row)
      sum += x;
    for (float &x : row)
      x -= sum / 64;
  }
}

static void run(int n, int length, int length_of_last) {
  Matrix a, b;
  for (int i = 0; i < n; i++) {
    const float *from = F[0] + 50 * i;
    a.emplace_back(from, from + (i == n - 1 ? length_of_last : length));
    b.emplace_back(from + 7, from + 57);
  }
  centre(a);
  gram(a, b, F[1]);
}

// CHECK: centre: new code
// CHECK: gram: new code
// CHECK: centre: original code
// CHECK: gram: original code
int main() {
  TRY(run(35, 41, 41));
  TRY(run(35, 41, 40));
  TRY(run(35, 41, 0));
  TRY(run(35, 0, 0));
  for (int n = 0; n < 50; n += 1 + n)
    TRY(run(n, n + 3, n + 3));
}
