/* Lloyd's k-means: give each point to its nearest centre, then move the
 * centres. */
#include "harness.h"
#include <float.h>

static float distance2(const float *a, const float *b, int dim) {
  float sum = 0;
  for (int d = 0; d < dim; d++)
    sum += (a[d] - b[d]) * (a[d] - b[d]);
  return sum;
}

KERNEL int kmeans(const float *points, int n, int dim, int k, int max_rounds,
                  float *centres, int *label, float *sums, int *members) {
  int round = 0, changed = 1;
  for (; round < max_rounds && changed; round++) {
    changed = 0;
    for (int i = 0; i < n; i++) {
      int nearest = 0;
      float best = FLT_MAX;
      for (int c = 0; c < k; c++) {
        float d = distance2(&points[i * dim], &centres[c * dim], dim);
        if (d < best) {
          best = d;
          nearest = c;
        }
      }
      if (label[i] != nearest)
        changed++;
      label[i] = nearest;
    }

    memset(sums, 0, sizeof(float) * k * dim);
    memset(members, 0, sizeof(int) * k);
    for (int i = 0; i < n; i++) {
      members[label[i]]++;
      for (int d = 0; d < dim; d++)
        sums[label[i] * dim + d] += points[i * dim + d];
    }
    for (int c = 0; c < k; c++)
      if (members[c] > 0)
        for (int d = 0; d < dim; d++)
          centres[c * dim + d] = sums[c * dim + d] / members[c];
  }
  return round;
}

int main(int argc, char **argv) {
  int n = pick_size(argc, argv, 200, 10007, 50000);
  int dim = pick_size(argc, argv, 4, 19, 32);
  int k = pick_size(argc, argv, 5, 37, 64);
  int rounds = pick_size(argc, argv, 5, 7, 8);
  int reps = pick_size(argc, argv, 1000, 1, 1);
  float *points = random_floats((size_t)n * dim);
  float *centres = allocate((size_t)k * dim, sizeof *centres);
  float *sums = allocate((size_t)k * dim, sizeof *sums);
  int *label = allocate(n, sizeof *label);
  int *members = allocate(k, sizeof *members);

  double start = now();
  for (int rep = 0; rep < reps; rep++) {
    memcpy(centres, points, sizeof(float) * k * dim);
    kmeans(points, n, dim, k, rounds, centres, label, sums, members);
  }
  report_time(now() - start);

  report_hash(centres, sizeof(float) * k * dim);
  report_hash(label, sizeof(int) * n);
  free(points);
  free(centres);
  free(sums);
  free(label);
  free(members);
  return 0;
}
