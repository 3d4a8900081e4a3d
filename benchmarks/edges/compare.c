/* Times two builds of kernels.c in turn, on tiny, thin and power-of-two arrays.
 * Usage: compare PREFIX FIRST.so SECOND.so [FIRST.so SECOND.so]...
 * Prints the second's speed, as a mean over the pairs, for each kernel whose
 * name starts with PREFIX. */
#include "../harness.h"
#include "kernel.h"
#include <dlfcn.h>
#include <math.h>

enum { SHAPES = 13, MOST_BUILDS = 16, MOST_CELLS = 1 << 24, ROUNDS = 7 };
static const double LEAST_SECONDS = 1e-4;

/* Three sizes, and whether all arrays are the same, so that the check fails. */
enum { OVERLAP = 3 };
static const int PLANES[SHAPES][4] = {
    {3, 3, 1},     {8, 8, 1},       {12, 12, 1},   {32, 32, 1},  {70, 70, 1},
    {2, 4096, 1},  {8, 2048, 1},    {4096, 2, 1},  {4096, 5, 1}, {2048, 17, 1},
    {256, 256, 1}, {1024, 1024, 1}, {70, 70, 1, 1}};
static const int SOLIDS[SHAPES][4] = {
    {4, 4, 4},      {12, 12, 12},  {32, 32, 32},  {1, 256, 256},
    {256, 1, 256},  {256, 256, 1}, {3, 256, 256}, {256, 3, 256},
    {256, 256, 3},  {4096, 4, 4},  {4, 4, 4096},  {128, 128, 128},
    {32, 32, 32, 1}};

static void *arrays[3];

static void fill(enum cell cell) {
  for (int k = 0; k < 3; k++)
    for (int i = 0; i < MOST_CELLS; i++) {
      unsigned value = (i * 2654435761U + k) >> 24;
      if (cell == FLOATS)
        ((float *)arrays[k])[i] = 0.5f + (float)value / 512;
      else if (cell == DOUBLES)
        ((double *)arrays[k])[i] = 0.5 + value / 512.0;
      else if (cell == INTEGERS)
        ((unsigned *)arrays[k])[i] = value;
      else
        ((unsigned char *)arrays[k])[i] = value;
    }
}

static double seconds(const struct kernel *kernel, const int *sizes,
                      long calls) {
  void *a = arrays[0], *b = sizes[OVERLAP] ? a : arrays[1],
       *c = sizes[OVERLAP] ? a : arrays[2];
  double start = now();
  for (long i = 0; i < calls; i++)
    kernel->run(sizes[0], sizes[1], sizes[2], a, b, c);
  return now() - start;
}

static double speed(const struct kernel **builds, int count, const int *sizes) {
  long calls = 1;
  while (seconds(builds[0], sizes, calls) < LEAST_SECONDS)
    calls *= 2;
  double least[MOST_BUILDS], logarithm = 0;
  for (int round = 0; round < ROUNDS; round++)
    for (int b = 0; b < count; b++)
      least[b] =
          fmin(round ? least[b] : INFINITY, seconds(builds[b], sizes, calls));
  for (int b = 0; b + 1 < count; b += 2)
    logarithm += log(least[b] / least[b + 1]);
  return exp(2 * logarithm / count);
}

int main(int argc, char **argv) {
  const struct kernel *builds[MOST_BUILDS];
  int count = argc - 2;
  if (count < 2 || count > MOST_BUILDS || count % 2)
    return fputs("usage: compare PREFIX FIRST.so SECOND.so...\n", stderr), 2;
  for (int b = 0; b < count; b++) {
    void *library = dlopen(argv[b + 2], RTLD_NOW);
    builds[b] = library ? dlsym(library, "kernels") : NULL;
    if (!builds[b])
      return fprintf(stderr, "%s\n", dlerror()), 2;
  }
  for (int k = 0; k < 3; k++)
    arrays[k] = allocate(MOST_CELLS, sizeof(double));
  while (builds[0]->name) {
    if (!strncmp(builds[0]->name, argv[1], strlen(argv[1]))) {
      fill(builds[0]->cell);
      for (int s = 0; s < SHAPES; s++) {
        const int *sizes = (builds[0]->sizes == 2 ? PLANES : SOLIDS)[s];
        printf("%s %dx%dx%d%s %.2f\n", builds[0]->name, sizes[0], sizes[1],
               sizes[2], sizes[OVERLAP] ? ",overlap" : "",
               speed(builds, count, sizes));
      }
    }
    for (int b = 0; b < count; b++)
      builds[b]++;
  }
}
