// REQUIRES: llvm22, avx512f
// RUN: %random-test %s | FileCheck %s
// CHECK: words {{.*}}: only the build without the plugin is wrong: Segmentation
// CHECK: 1 ran new code, 0 failed, 1 miscompiled by -O3 alone

/* LLVM 22 takes the load of a byte to show that the word there exists. */
#include "prelude.h"

KERNEL void words(long n, long m, const uint8_t *in, float *out) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      uint32_t value = in[i * m + j];
      if (j + (value & 1) < m - 4)
        memcpy(&value, &in[i * m + j], sizeof value);
      out[i * m + j] = (float)value;
    }
}

ENTRY(words) {
  words(call->sizes[0], call->sizes[1], call->arrays[0], call->arrays[1]);
}
static const struct array words_arrays[] = {{"in", 1, 0, 0}, {"out", 4, 1, 1}};
static const struct trial words_trials[] = {{{8, 512}, {4096, 4096}, 0, 0, 0}};
DESCRIBE(words, 2);
