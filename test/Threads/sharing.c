// Tiles, pipelines and phases give the bits of -O3, however they are dealt out.
// REQUIRES: libgomp, libomp
// RUN: env OMP_NUM_THREADS=3 %compare %s %parallel %gnu -g | FileCheck %s
// RUN: env OMP_NUM_THREADS=64 %compare %s %parallel %llvm -march=native \
// RUN:   -mllvm -polly-process-unprofitable=0 | FileCheck %s
// RUN: %compare %s %parallel %llvm -mllvm -polly-num-threads=7 \
// RUN:   -mllvm -polly-scheduling=guided -mllvm -polly-scheduling-chunksize=5 \
// RUN:   | FileCheck %s
// The runtime may give fewer threads than it is asked for.
// RUN: env OMP_THREAD_LIMIT=2 %compare %s %parallel %gnu \
// RUN:   -mllvm -polly-num-threads=5 | FileCheck %s
#include "Inputs/kernels.h"
#include <stdio.h>

// CHECK: kernels.h:9:{{.*}} packed, threads share
// CHECK: kernels.h:17:{{.*}} skewed, {{.*}} threads pipeline
// CHECK: kernels.h:30:{{.*}} threads share

int main(void) {
  static const int sizes[] = {1, 3, 17, 64, 333};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
    printf("%llx\n", (unsigned long long)hash_of_all(sizes[i]));
}
