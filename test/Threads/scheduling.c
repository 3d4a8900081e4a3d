// The size of tiles under each kind of scheduling. This file stands in for the
// runtime and runs its two threads one after the other, so the second is left
// with just the tile that it starts with.
// DEFINE: %{try} = %pollycc %parallel %force %s -o %t \
// DEFINE:   -mllvm -polly-register-tiling=0 -mllvm -polly-scheduling
// RUN: %{try}=static && %t | FileCheck %s -DFROM=480 -DTO=960
// RUN: %{try}=dynamic && %t | FileCheck %s -DFROM=60 -DTO=120
// RUN: %{try}=guided && %t | FileCheck %s -DFROM=240 -DTO=420
// RUN: %{try}=dynamic -mllvm -polly-scheduling-chunksize=7
// RUN: %t | FileCheck %s -DFROM=7 -DTO=14
// CHECK: rows [[FROM]] to [[TO]]{{$}}
#include <stdio.h>

enum { ROWS = 960, COLUMNS = 64 };
static volatile int self, size = 1;
int a[ROWS][COLUMNS];

int omp_get_max_threads(void) { return 2; }
int omp_get_num_procs(void) { return 8; }
int omp_get_proc_bind(void) { return 0; }
int omp_get_num_threads(void) { return size; }
int omp_get_thread_num(void) { return self; }

void GOMP_parallel(void (*run)(void *), void *data, unsigned n, unsigned how) {
  run(data);
  if (size == 1)
    return;
  int from = 0, to = 0;
  for (int i = 0; i < ROWS; i++)
    if (a[i][0] == 1) {
      from = to ? from : i;
      to = i + 1;
    }
  printf("rows %d to %d\n", from, to);
  self = 1;
  run(data);
}

__attribute__((noinline)) void count(void) {
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      a[i][j] += j + 1;
}

int main(void) {
  // The threads of the first region wait for each other.
  count();
  size = 2;
  count();
}
