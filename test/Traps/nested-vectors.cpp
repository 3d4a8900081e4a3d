// RUN: %agree %s

/* The sizes and data pointers of a std::vector live in memory: rows may be
   ragged or empty, and two references may name the same matrix. */
#include "harness.h"
#include <vector>

using Rows = std::vector<std::vector<unsigned>>;

KERNEL void multiply(Rows &c, const Rows &a, const Rows &b) {
  for (size_t i = 0; i < c.size(); i++)
    for (size_t j = 0; j < c[i].size(); j++)
      for (size_t k = 0; k < a[i].size(); k++)
        c[i][j] += a[i][k] * b[k][j];
}

struct Matrix {
  size_t rows, columns;
  std::vector<unsigned> cells;
  unsigned &operator()(size_t i, size_t j) { return cells[i * columns + j]; }
};

KERNEL void add_transposed(Matrix &out, Matrix &in) {
  for (size_t j = 0; j < out.columns; j++)
    for (size_t i = 0; i < out.rows; i++)
      out(i, j) += in(j, i) * 3;
}

static Rows random_rows(size_t n, bool ragged) {
  Rows rows(n);
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < (ragged && i % 9 == 4 ? i % 2 * i : n); j++)
      rows[i].push_back(random_u32());
  return rows;
}

int main() {
  const size_t n = 69;
  for (int t = 0; t < 4; t++) {
    Rows a = random_rows(n, t == 1), b = random_rows(n, false),
         c = random_rows(n, t == 1);
    multiply(c, t == 2 ? c : a, t == 3 ? c : b);
    std::vector<unsigned> flat;
    for (const auto &row : c)
      flat.insert(flat.end(), row.begin(), row.end());
    report_hash(flat.data(), flat.size() * sizeof flat[0]);
    flat.resize(n * n, 1);
    Matrix out{n, n, flat}, in = out, empty{0, n, {}};
    add_transposed(t == 1 ? empty : out, t >= 2 ? out : in);
    report_hash(out.cells.data(), n * n * sizeof flat[0]);
  }
  return 0;
}
