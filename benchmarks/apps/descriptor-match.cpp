// Brute-force matching of 256-bit feature descriptors by Hamming distance, with
// the ratio test between the two nearest.
#include "harness.h"
#include <array>
#include <limits>
#include <vector>

using Descriptor = std::array<uint64_t, 4>;

struct Match {
  int index, distance;
};

static int hamming(const Descriptor &a, const Descriptor &b) {
  int bits = 0;
  for (size_t word = 0; word < a.size(); word++)
    bits += __builtin_popcountll(a[word] ^ b[word]);
  return bits;
}

KERNEL void matchAll(const std::vector<Descriptor> &queries,
                     const std::vector<Descriptor> &train, float ratio,
                     std::vector<Match> &matches) {
  for (size_t q = 0; q < queries.size(); q++) {
    int best = std::numeric_limits<int>::max(), second = best, index = -1;
    for (size_t t = 0; t < train.size(); t++) {
      const int distance = hamming(queries[q], train[t]);
      if (distance < best) {
        second = best;
        best = distance;
        index = static_cast<int>(t);
      } else if (distance < second) {
        second = distance;
      }
    }
    matches[q] = {best < ratio * second ? index : -1, best};
  }
}

static std::vector<Descriptor> randomDescriptors(size_t count) {
  std::vector<Descriptor> all(count);
  for (Descriptor &descriptor : all)
    for (uint64_t &word : descriptor) {
      word = random_u32();
      word = word << 32 | random_u32();
    }
  return all;
}

int main(int argc, char **argv) {
  const auto queries =
      randomDescriptors(pick_size(argc, argv, 50, 3001, 10000));
  const auto train = randomDescriptors(pick_size(argc, argv, 60, 5003, 25000));
  const int reps = pick_size(argc, argv, 4000, 1, 1);
  std::vector<Match> matches(queries.size());

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    matchAll(queries, train, 0.98f, matches);
  report_time(now() - start);

  report_hash(matches.data(), matches.size() * sizeof(Match));
  return 0;
}
