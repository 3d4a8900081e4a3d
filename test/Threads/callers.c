// The new code may be called from several threads at once, and from some of the
// threads of a parallel region, whether or not regions nest.
// REQUIRES: libgomp, libomp
// RUN: env OMP_NUM_THREADS=3 %compare %s -pthread %parallel %gnu | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 %compare %s -pthread %parallel %llvm | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 OMP_MAX_ACTIVE_LEVELS=2 \
// RUN:   %compare %s -pthread %parallel %gnu | FileCheck %s
// CHECK: threads share
// CHECK: threads pipeline
#include "Inputs/kernels.h"
#include <pthread.h>
#include <stdio.h>

// What `#pragma omp parallel` calls. Both runtimes have it.
void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
int omp_get_thread_num(void);

enum { CALLERS = 4 };

static void *in_thread(void *result) {
  *(uint64_t *)result = hash_of_all(150);
  return NULL;
}

static void in_region(void *results) {
  int self = omp_get_thread_num();
  if (self != 1)
    ((uint64_t *)results)[self] += hash_of_all(100 + self);
}

int main(void) {
  uint64_t results[CALLERS];
  pthread_t threads[CALLERS];
  for (int i = 0; i < CALLERS; i++)
    pthread_create(&threads[i], NULL, in_thread, &results[i]);
  for (int i = 0; i < CALLERS; i++)
    pthread_join(threads[i], NULL);
  GOMP_parallel(in_region, results, CALLERS, 0);
  for (int i = 0; i < CALLERS; i++)
    printf("%llx\n", (unsigned long long)results[i]);
}
