// A matrix of polynomials times a vector of them, modulo x^n + 1 and 2^13, by
// schoolbook multiplication: the core of a lattice key exchange.
#include "harness.h"
#include <algorithm>
#include <vector>

namespace {

constexpr uint16_t Mask = (1 << 13) - 1;
using Poly = std::vector<uint16_t>;

void multiplyAdd(const Poly &a, const Poly &b, Poly &wide, Poly &result) {
  const size_t n = a.size();
  std::fill(wide.begin(), wide.end(), 0);
  for (size_t i = 0; i < n; ++i)
    for (size_t j = 0; j < n; ++j)
      wide[i + j] += a[i] * b[j];
  for (size_t i = 0; i < n; ++i)
    result[i] = (result[i] + wide[i] - wide[i + n]) & Mask;
}

std::vector<Poly> randomPolys(size_t count, size_t n) {
  std::vector<Poly> polys(count, Poly(n));
  for (Poly &poly : polys)
    for (uint16_t &coefficient : poly)
      coefficient = random_u32() & Mask;
  return polys;
}

} // namespace

KERNEL void matrixVector(const std::vector<Poly> &matrix,
                         const std::vector<Poly> &secret,
                         std::vector<Poly> &result) {
  const size_t rank = secret.size();
  Poly wide(2 * secret[0].size());
  for (size_t row = 0; row < rank; ++row)
    for (size_t col = 0; col < rank; ++col)
      multiplyAdd(matrix[row * rank + col], secret[col], wide, result[row]);
}

int main(int argc, char **argv) {
  const size_t n = pick_size(argc, argv, 64, 701, 1024);
  const size_t rank = pick_size(argc, argv, 2, 3, 4);
  const int exchanges = pick_size(argc, argv, 5000, 201, 901);
  const auto matrix = randomPolys(rank * rank, n);
  const auto secret = randomPolys(rank, n);
  auto result = randomPolys(rank, n);

  double start = now();
  for (int i = 0; i < exchanges; ++i)
    matrixVector(matrix, secret, result);
  report_time(now() - start);

  for (const Poly &poly : result)
    report_hash(poly.data(), n * sizeof(uint16_t));
  return 0;
}
