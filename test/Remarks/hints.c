// Each nest is declined with a hint, and optimized once that is followed.
// RUN: %pollycc %remarks -S -emit-llvm %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:
// RUN: %pollycc %remarks -DFOLLOW -S -emit-llvm %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FOLLOWED --implicit-check-not=remark:
// FOLLOWED-COUNT-8: remark: nest optimized
#ifdef FOLLOW
#define NDEBUG
#define EITHER(before, after) after
#else
#define EITHER(before, after) before
#endif
#include <assert.h>

#define NEST(name, bound, term)                                                \
  void name(int n, const float *a, const float *b, float *c,                   \
            const int *lengths, volatile float *shared) {                      \
    float copy = *shared;                                                      \
    for (int i = 0; i < n; i++)                                                \
      for (int j = 0; j < n; j++)                                              \
        for (int k = 0; k < (bound); k++)                                      \
          c[i * n + j] += a[i * n + k] * b[k * n + j] * (term);                \
  }

EITHER(, __attribute__((const))) float weight(int);
// CHECK: hints.c:[[@LINE+1]]:{{.*}}; hint: {{.*}}__attribute__((const))
NEST(external, n, weight(n))

static const float *table;
void set_table(const float *to) { table = to; }
__attribute__((EITHER(noinline, always_inline))) static float entry(int k) {
  return table[k];
}
// CHECK: hints.c:[[@LINE+1]]:{{.*}}; hint: {{.*}}always_inline
NEST(local, n, entry(k))

// CHECK: hints.c:[[@LINE+1]]:{{.*}}; hint: work on a plain copy
NEST(watched, n, EITHER(*shared, copy))

// CHECK: hints.c:[[@LINE+1]]:{{.*}}; hint: count {{.*}} known before the loop starts
NEST(searching, EITHER(lengths[k], n), 2)

// CHECK: hints.c:[[@LINE+1]]:{{.*}}; hint: {{.*}}-DNDEBUG
NEST(asserting, n, (assert(b[k * n + j] > 0), 2))

float curve[256];
static float clamped(float x) {
#ifdef FOLLOW
  return curve[x < 0 ? 0 : x > 200 ? 255 : (int)x];
#else
  if (x < 0)
    return curve[0];
  if (x > 200)
    return curve[255];
  return curve[(int)x];
#endif
}
// CHECK: hints.c:[[@LINE+1]]:{{.*}}; hint: let the tests choose a subscript
NEST(choosing, n, clamped(a[i * n + k]))

void hopping(int n, const float *a, const float *b, float *c, const int *hops) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        // CHECK: hints.c:[[@LINE+1]]:{{.*}}; hint: subscript a pointer that stays fixed
        c[i * n + j] += a[i * n + k] * EITHER(*(b += hops[k]), b[hops[k]]);
}

float (*const EITHER(volatile, ) chosen)(int) = weight;
void indirect(int n, const float *a, const float *b, float *c) {
  float (*function)(int) = chosen;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        // CHECK: hints.c:[[@LINE+2]]:{{.*}}; hint: call the function by its name
        c[i * n + j] +=
            a[i * n + k] * b[k * n + j] * EITHER(function, weight)(n);
}
