// Remarks name the user's line, once, whatever the library inlines there.
// RUN: %pollycxx %force -Rpass=polly -Rpass-missed=polly -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:
#include <algorithm>
#include <numeric>
#include <vector>

using Row = std::vector<int>;

void rewritten(std::vector<Row> &t, const Row &a, int n) {
  // CHECK: library-remarks.cpp:[[@LINE+1]]:{{.*}} [-Rpass=polly]
  for (size_t j = 0; j < a.size(); j++)
    for (int i = 0; i < n; i++)
      t[i][j] = std::max(t[i][j], a[j]);
}

void scattered(Row &a, const Row &at, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      // CHECK: library-remarks.cpp:[[@LINE+1]]:{{.*}} nest not optimized
      a[at[i * n + j]] = std::max(a[j], i);
}

void growing(Row &a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      // CHECK: library-remarks.cpp:[[@LINE+1]]:{{.*}} nest not optimized
      a.push_back(i + j);
}

void searching(Row &a, const Row &b, int n) {
  for (int i = 0; i < n; i++)
    // CHECK: library-remarks.cpp:[[@LINE+1]]:{{.*}} nest not optimized
    a[i] = *std::find(b.begin(), b.end(), i);
}

void summing(Row &a, const Row &b, int n) {
  // CHECK: library-remarks.cpp:[[@LINE+1]]:{{.*}} [-Rpass=polly]
  for (int i = 0; i < n; i++)
    a[i] = std::inner_product(b.begin(), b.end(), b.begin(), i);
}
