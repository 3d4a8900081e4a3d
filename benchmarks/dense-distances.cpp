// Euclidean distances between every query and every reference point, in flat
// std::vectors.
#include "harness.h"
#include <cmath>
#include <vector>

KERNEL void pairwise_distances(const std::vector<float> &queries,
                               const std::vector<float> &points, size_t dim,
                               std::vector<float> &out) {
  const size_t nq = queries.size() / dim, np = points.size() / dim;
  for (size_t q = 0; q < nq; ++q) {
    for (size_t p = 0; p < np; ++p) {
      float sum = 0.0f;
      for (size_t d = 0; d < dim; ++d) {
        float diff = queries[q * dim + d] - points[p * dim + d];
        sum += diff * diff;
      }
      out[q * np + p] = std::sqrt(sum);
    }
  }
}

int main(int argc, char **argv) {
  size_t nq = pick_size(argc, argv, 24, 607, 1200);
  size_t np = pick_size(argc, argv, 40, 1201, 5000);
  size_t dim = pick_size(argc, argv, 16, 101, 192);
  int reps = pick_size(argc, argv, 8000, 1, 1);
  std::vector<float> queries(nq * dim), points(np * dim), out(nq * np);
  for (float &x : queries)
    x = random_unit();
  for (float &x : points)
    x = random_unit();

  double start = now();
  for (int r = 0; r < reps; ++r)
    pairwise_distances(queries, points, dim, out);
  report_time(now() - start);

  report_hash(out.data(), out.size() * sizeof(float));
  return 0;
}
