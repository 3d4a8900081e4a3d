// RUN: %agree %s

/* When a bounds check throws, the handler sees exactly the stores made before
   it, and destructors see the counters as they were. */
#include "harness.h"
#include <stdexcept>
#include <vector>

struct Progress {
  size_t &report;
  size_t done = 0;
  ~Progress() { report = done; }
};

KERNEL void checked_update(size_t n, std::vector<unsigned> &a, size_t &report) {
  Progress progress{report};
  for (size_t j = 0; j < n; j++)
    for (size_t i = 0; i < n; i++) {
      a.at(i * n + j) = a.at(i * n + j) * 3 + 1;
      progress.done++;
    }
}

KERNEL void checked_product(long n, long limit, unsigned *c,
                            const unsigned *a) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++) {
        if (i + j + k >= limit)
          throw i * 10000 + j * 100 + k;
        c[i * n + j] += a[i * n + k] * a[k * n + j];
      }
}

int main() {
  const size_t n = 70;
  for (size_t missing : {0, 1, 30, 2000}) {
    std::vector<unsigned> a(n * n), c(n * n), part(n * n - missing, 5);
    size_t report = 0;
    for (unsigned &value : a)
      value = random_u32();
    try {
      checked_update(n, part, report);
    } catch (const std::out_of_range &) {
      printf("out of range\n");
    }
    printf("done %zu\n", report);
    report_hash(part.data(), part.size() * sizeof part[0]);
    try {
      checked_product(n, long(3 * n - 2 - missing % 95), c.data(), a.data());
    } catch (long where) {
      printf("stopped at %ld\n", where);
    }
    report_hash(c.data(), c.size() * sizeof c[0]);
  }
  return 0;
}
