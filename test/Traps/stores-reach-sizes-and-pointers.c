// RUN: %agree %s -fno-strict-aliasing | FileCheck %s
// RUN: %agree %s -DONLY_BYTES | FileCheck %s
// CHECK: forced: fill_bytes: new code

/* A nest's own stores may change the size, the pointer or the table of rows
   that it goes on to read. */
#include "harness.h"

enum { N = 40 };
struct image {
  int rows, columns;
  unsigned char *bytes;
  long *words;
  long **table;
};

KERNEL void fill_bytes(struct image *image) {
  for (int j = 0; j < image->columns; j++)
    for (int i = 0; i < image->rows; i++)
      image->bytes[i * N + j] = 3;
}

/* memcpy may write a pointer's bytes, whatever type they came from. */
KERNEL void copy_words(struct image *image, int n, long *out, const long *in) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      long word = in[i * n + j] + image->words[i];
      memcpy(&out[i * n + j], &word, sizeof word);
    }
}

KERNEL void add_rows(struct image *image, int n, long *out, const long *in) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      out[i * n + j] = in[i * n + j] + image->table[i][j];
}

static union {
  struct image image;
  unsigned char bytes[N * N];
  long words[N * N];
  long *rows[N * N];
} shared;
static long zeros[N * N], ones[N * N], in[N * N];
static unsigned char apart[N * N];

int main(void) {
  volatile int n = N;
  struct image *image = &shared.image;
  *image = (struct image){N, N, apart};
  fill_bytes(image);
  report_hash(apart, sizeof apart);
  *image = (struct image){N, 1, shared.bytes};
  fill_bytes(image);
  report_hash(shared.bytes + sizeof *image, N * N - sizeof *image);

  /* The third column's first store points `words` at other data. */
  for (int i = 0; i < N * N; i++)
    ones[i] = 1;
  in[2] = (long)ones;
  *image = (struct image){.words = zeros};
  copy_words(image, n, shared.words, in);
  report_hash(shared.words + 3, sizeof(long) * (N * N - 3));

#ifndef ONLY_BYTES
  /* The first column's second store does the same to a row. */
  struct image outside = {.table = shared.rows + N - 5};
  for (int i = 0; i < N; i++)
    outside.table[i] = zeros;
  for (int i = 0; i < N * N; i++)
    in[i] = (long)ones;
  for (int i = 0; i < N; i++)
    ones[i] = 8;
  add_rows(&outside, n, shared.words, in);
  for (int i = 0; i < N * N; i++)
    shared.words[i] -= (long)ones;
  report_hash(shared.words, sizeof shared.words);
#endif
  return 0;
}
