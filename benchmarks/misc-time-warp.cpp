// The dynamic time warping distance between two series, with the whole cost
// table.
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>

KERNEL float warp_distance(const std::vector<float> &s,
                           const std::vector<float> &t,
                           std::vector<float> &table) {
  const size_t n = s.size(), m = t.size();
  auto at = [&](size_t i, size_t j) -> float & {
    return table[i * (m + 1) + j];
  };
  for (size_t j = 1; j <= m; ++j)
    at(0, j) = INFINITY;
  for (size_t i = 1; i <= n; ++i)
    at(i, 0) = INFINITY;
  at(0, 0) = 0;
  for (size_t i = 1; i <= n; ++i)
    for (size_t j = 1; j <= m; ++j)
      at(i, j) =
          std::abs(s[i - 1] - t[j - 1]) +
          std::min(at(i - 1, j - 1), std::min(at(i - 1, j), at(i, j - 1)));
  return at(n, m);
}

int main(int argc, char **argv) {
  std::vector<float> s(pick_size(argc, argv, 48, 1511, 5000)),
      t(pick_size(argc, argv, 64, 1399, 4600));
  int reps = pick_size(argc, argv, 8000, 4, 5);
  std::vector<float> table((s.size() + 1) * (t.size() + 1));
  for (auto *series : {&s, &t})
    for (float &value : *series)
      value = random_unit();
  float distance = 0;

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    distance += warp_distance(s, t, table);
  report_time(now() - start);

  report_hash(&distance, sizeof distance);
  report_hash(table.data(), table.size() * sizeof(float));
  return 0;
}
