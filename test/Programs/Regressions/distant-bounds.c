// RUN: %compare %s -march=x86-64-v3 | FileCheck %s
// RUN: %compare %s -march=native
// RUN: %if avx512f %{ %compare %s -march=skylake-avx512 %}
// REQUIRES: avx2

/* A test far ahead can show a loop to be short, so that -O3 unrolls it and folds
 * its products. New code in between must neither hide that test nor reveal it.
 */
#include <stdio.h>

enum { N = 64 };
float x[N * N], y[2 * N * N];
static const float TABLE[N] = {0.1f, 0.2f, 0.3f, 0.7f, 0.9f, 1.1f, 1.3f};

#define KERNEL(name) __attribute__((noinline)) void name(int n, long s)
#define FOR(i, end) for (long i = 0; i < (end); i++)
#define NEST(size) FOR(a, size) FOR(b, size) y[(b + 1) * N + a] += x[b * N + a]
#define FOLDS(end) FOR(j, end) y[j] = (j + 3) * 0.1f + x[j]

KERNEL(test_is_seen_through_nest) {
  if (s > 7)
    return;
  NEST(N);
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  FOLDS(s);
}

KERNEL(test_is_lost_at_a_join) {
  if ((unsigned long)s > N)
    return;
  NEST(n);
  FOLDS(s);
}

KERNEL(bound_is_half_a_range) {
  if (s <= 0 || s > 40)
    return;
  NEST(N);
  FOLDS(s / 2);
}

KERNEL(bound_is_half_a_minimum) {
  unsigned long size = (unsigned long)s > N ? N : s;
  for (unsigned long j = 0; j < size / 2; j++)
    y[j] = (j + 3) * (1.f / 7) + x[j];
}

KERNEL(bound_is_one_of_two) {
  if (s != 6 && s != 7)
    return;
  NEST(N);
  FOLDS(s);
}

KERNEL(bound_is_below_another) {
  if (s > (n - 1 & 63) + 1)
    return;
  NEST(n);
  for (long j = 0; j != s; j++)
    y[j] = "constants"[j & 7] * TABLE[j] + x[j];
}

KERNEL(bound_is_assumed) {
  __builtin_assume(s <= 40);
  NEST(n);
  for (long j = 39; j > 40 - s; j--)
    y[j] = TABLE[j / 2] * 0.7f + x[j];
}

KERNEL(short_loop_comes_first) {
  if (s > (n - 1 & 63) + 1)
    return;
  FOR(j, s) y[j] = x[j] - "constants"[j & 7] * 0.13f;
  NEST(s);
}

KERNEL(first_step_is_copied) {
  float w[N] = {0.3f, 0.7f, 1.1f};
  w[3] = x[0];
  for (unsigned j = 0; j < (unsigned)s; j++)
    y[j] = w[j] * TABLE[j] + x[j];
}

KERNEL(pointer_goes_round) {
  const float *p = TABLE;
  if ((unsigned)s > 8)
    return;
  NEST(N);
  for (unsigned j = 0; j < (unsigned)s / 2; j++)
    y[j] = *(p = p == TABLE + 63 ? TABLE : p + 1) * 0.7f + x[j];
}

KERNEL(bound_has_no_upper_limit) {
  if (s < 40)
    return;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
  NEST(n);
  FOLDS(s);
}

__attribute__((optnone)) int main(void) {
  const struct {
    void (*kernel)(int, long);
    long size;
  } calls[] = {{test_is_seen_through_nest, 7}, {test_is_lost_at_a_join, N},
               {bound_is_half_a_range, 40},    {bound_is_one_of_two, 7},
               {bound_is_below_another, 8},    {bound_is_assumed, 40},
               {short_loop_comes_first, 6},    {first_step_is_copied, N},
               {pointer_goes_round, 8},        {bound_has_no_upper_limit, N},
               {bound_is_half_a_minimum, N}};
  FOR(k, 11) FOR(round, 20) {
    FOR(i, N * N) x[i] = y[i] = (i + round) % 37 / 91.0f - 0.6f;
    calls[k].kernel(N, calls[k].size);
    FOR(i, 2 * N) printf("%ld %a\n", k, y[i]);
  }
}
