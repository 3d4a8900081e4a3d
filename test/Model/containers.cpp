// Standard containers, as the C++ library spells them.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"
#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

using Row = std::vector<int>;
using Table = std::vector<Row>;

// CHECK: polly: product: new code
KERNEL void product(Table &c, const Table &a, const Table &b) {
  for (size_t i = 0; i < a.size(); i++)
    for (size_t j = 0; j < b[0].size(); j++)
      for (size_t k = 0; k < b.size(); k++)
        c[i][j] += a[i][k] * b[k][j];
}

// CHECK: polly: own_lengths: new code
// CHECK: polly: own_lengths: original code
KERNEL void own_lengths(Table &c, const Table &a, const Table &b) {
  for (size_t i = 0; i < c.size(); i++)
    for (size_t j = 0; j < c[i].size(); j++)
      for (size_t k = 0; k < a[i].size(); k++)
        c[i][j] += a[i][k] * b[k][j];
}

// LLVM loads the tables' pointers ahead of the test, without their types.
// CHECK: lower_part: new code
KERNEL void lower_part(Table &c, const Table &a, long n, long m) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < m; k++)
      for (long p = 0; p < n; p++)
        if (p < i)
          c[p][i] += a[p][k];
}

// CHECK-NEXT: polly: common: new code
KERNEL void common(const std::string &a, const std::string &b, Table &t) {
  for (size_t i = 1; i <= a.size(); i++)
    for (size_t j = 1; j <= b.size(); j++)
      t[i][j] = std::max(t[i - 1][j - 1] + (a[i - 1] == b[j - 1]),
                         std::max(t[i - 1][j], t[i][j - 1]));
}

// CHECK-COUNT-2: polly: swapping: new code
KERNEL void swapping(Row &now, Row &next, int n, int steps) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        next[i * n + j] = (now[(i - 1) * n + j] + now[i * n + j + 1]) % 1000;
    std::swap(now, next);
  }
}

// CHECK-COUNT-2: polly: swapping_tables: new code
KERNEL void swapping_tables(Table &now, Table &next, int n, int steps) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        next[i][j] = (now[i - 1][j] + now[i][j + 1]) % 1000;
    now.swap(next);
  }
}

// CHECK: polly: copying_back: new code
KERNEL void copying_back(Row &now, Row &next, int n, int steps) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        next[i * n + j] = (now[(i - 1) * n + j] + now[i * n + j + 1]) % 1000;
    memcpy(now.data(), next.data(), next.size() * sizeof(int));
  }
}

// CHECK: polly: ranges: new code
KERNEL void ranges(Row &sums, const Row &others) {
  for (int &sum : sums)
    for (int other : others)
      sum += (sum ^ other) & 3;
}

// CHECK: polly: checked: new code
// CHECK: polly: checked: original code
KERNEL void checked(size_t n, Row &a) {
  for (size_t j = 0; j < n; j++)
    for (size_t i = 0; i < n; i++)
      a.at(i * n + j) += (int)i;
}

HELPER Table table(int k) {
  Table t(22);
  for (int i = 0; i < 22; i++)
    t[i].assign(N[k] + 22 * i, N[k] + 22 * (i + 1));
  return t;
}

HELPER void show(const Table &t) {
  for (const Row &row : t)
    printf("%llx\n", (unsigned long long)hash(row.data(), 4 * row.size()));
}

int main() {
  refill();
  Table a = table(0), b = table(1), c = table(2);
  product(c, a, b);
  own_lengths(c, a, b);
  Table ragged = a;
  ragged[13].pop_back();
  own_lengths(c, ragged, b);
  show(c);
  lower_part(c, a, 22, 20);
  show(c);
  common("a polyhedron", "a hollow head", a);
  show(a);
  Table grids = {Row(N[0], N[0] + 400), Row(N[1], N[1] + 420)};
  for (int steps : {4, 5}) {
    swapping(grids[0], grids[1], 20, steps);
    show(grids);
  }
  for (int steps : {4, 5}) {
    swapping_tables(b, c, 22, steps);
    show(b);
  }
  copying_back(grids[0], grids[1], 20, 3);
  ranges(grids[0], grids[1]);
  try {
    checked(20, grids[0]);
    checked(21, grids[0]);
  } catch (const std::out_of_range &) {
    show(grids);
  }
}
