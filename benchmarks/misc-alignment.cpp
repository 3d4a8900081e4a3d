// The score table of a global alignment of two DNA strings, in a vector of
// vectors.
#include "harness.h"
#include <algorithm>
#include <string>
#include <vector>

using Table = std::vector<std::vector<int>>;

KERNEL int align(const std::string &a, const std::string &b, int gap,
                 Table &score) {
  for (size_t i = 0; i <= a.size(); ++i)
    score[i][0] = -gap * int(i);
  for (size_t j = 0; j <= b.size(); ++j)
    score[0][j] = -gap * int(j);
  for (size_t i = 1; i <= a.size(); ++i)
    for (size_t j = 1; j <= b.size(); ++j) {
      int paired = score[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 2 : -1);
      int skipped = std::max(score[i - 1][j], score[i][j - 1]) - gap;
      score[i][j] = std::max(paired, skipped);
    }
  return score[a.size()][b.size()];
}

static std::string random_dna(size_t length) {
  std::string s(length, 'A');
  for (char &base : s)
    base = "ACGT"[random_u32() >> 30];
  return s;
}

int main(int argc, char **argv) {
  std::string a = random_dna(pick_size(argc, argv, 40, 1009, 6000));
  std::string b = random_dna(pick_size(argc, argv, 48, 1201, 7000));
  int reps = pick_size(argc, argv, 25000, 40, 10);
  Table score(a.size() + 1, std::vector<int>(b.size() + 1));

  int best = 0;
  double start = now();
  for (int r = 0; r < reps; ++r)
    best = align(a, b, 2, score);
  report_time(now() - start);

  std::vector<int> flat;
  flat.reserve(score.size() * score[0].size());
  for (const auto &row : score)
    flat.insert(flat.end(), row.begin(), row.end());
  report_hash(&best, sizeof best);
  report_hash(flat.data(), flat.size() * sizeof(int));
  return 0;
}
