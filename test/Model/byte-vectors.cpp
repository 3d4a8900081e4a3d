// A store of a byte may change any vector, so their pointers are loaded anew.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"
#include <vector>

using Bytes = std::vector<uint8_t>;
using Image = std::vector<Bytes>;

// CHECK: remark: {{.*}}may change a size or pointer that leads to a table's rows
KERNEL void own_lengths(Image &a) {
  for (size_t i = 0; i < a.size(); i++)
    for (size_t j = 0; j < a[i].size(); j++)
      a[i][j] += 3;
}

// CHECK: polly: two_passes: new code
KERNEL void two_passes(Bytes &c, Bytes &b, const Bytes &a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i * n + j] = a[j * n + i];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[i * n + j] += b[j * n + i];
}

// CHECK: polly: transpose: new code
KERNEL void transpose(Image &out, const Image &in, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i][j] = in[j][i];
}

HELPER Image image(int k, int rows, int columns) {
  Image result(rows);
  for (int i = 0; i < rows; i++)
    result[i].assign(B[k] + columns * i, B[k] + columns * (i + 1));
  return result;
}

HELPER void show(const Image &rows) {
  for (const Bytes &row : rows)
    printf("%llx\n", (unsigned long long)hash(row.data(), row.size()));
}

int main() {
  refill();
  Image a = image(0, 8, 8), b = image(1, 8, 8), flat = image(2, 3, 400);
  own_lengths(a);
  two_passes(flat[0], flat[1], flat[2], 20);
  transpose(b, a, 8);
  show(b);
  show(flat);
}
