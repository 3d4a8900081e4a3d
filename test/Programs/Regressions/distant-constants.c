// RUN: %compare %s -march=x86-64-v3 | FileCheck %s
// REQUIRES: avx2

/* Late constants cross the borders of a region, in both directions. */
#include <stdio.h>

enum { N = 64 };
float x[N * N], y[N * N], z[N * N];

__attribute__((noinline)) void fence(void) {
  __asm__ volatile("" ::: "memory");
}

#define KERNEL(name) __attribute__((noinline)) void name(int n, int m)
#define FOR(i, end) for (int i = 0; i < (end); i++)
#define NEST(value) FOR(j, m) FOR(i, n) y[i * N + j] = value

KERNEL(table_comes_in) {
  float w[40];
  FOR(k, 40) w[k] = k * 0.1f;
  fence();
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  FOR(i, n) FOR(k, 40) y[i * 40 + k] = w[k] * 0.7f + x[k];
}

KERNEL(table_with_data) {
  FOR(i, n) {
    float w[N];
    FOR(k, N) w[k] = 1.f / (k + 3);
    w[3] = z[i];
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
    FOR(k, N) y[i * N + k] = w[k] * 0.7f + x[k];
  }
}

KERNEL(table_is_used_later) {
  float w[60];
  FOR(k, 60) w[k] = 1.f / (k + 3);
  fence();
  FOR(i, n) FOR(k, 60) y[i] += w[k] * x[i + k];
  fence();
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  FOR(k, 16) z[k] = w[k] * 0.7f + x[k];
}

KERNEL(last_value_comes_in) {
  float h;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  FOR(k, N) z[k] += x[k] * (h = 1.f / (k + 3));
  fence();
  NEST(h * 17.7f + x[j]);
}

KERNEL(result_is_used_later) {
  int h = 0;
  FOR(k, 2 * N) h += k * k ^ 5, y[k] += x[k];
  fence();
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  FOR(k, 8) z[k] = h * 0.7e-6f + x[k];
}

KERNEL(at_most_four_rows) {
  for (int t = 0; t < m && t < 4; t++)
    for (int i = 1; i < n; i++)
      // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
      y[t * N + i] = ((t + 6) * 0.1f + y[t * N + i - 1]) * 0.5f;
}

KERNEL(at_most_four_around) {
  for (int t = 0; t < m && t < 4; t++) {
    for (int i = 1; i < n; i++)
      y[t * N + i] = y[t * N + i - 1] * 0.5f + x[i];
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
    z[t + (z[9] > 0)] = (t + 6) * 0.1f + x[t];
  }
}

#define ROWS(end)                                                              \
  FOR(t, end)                                                                  \
  for (int i = 1; i < n; i++)                                                  \
  y[t * N + i] = ((t + 6) * 0.1f + y[t * N + i - 1]) * 0.5f

KERNEL(bound_is_assumed) {
  m = z[0] < 0 ? m / 16 : m;
  __builtin_assume((unsigned)m <= 4);
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  ROWS(m);
}

KERNEL(bound_is_a_quotient) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  ROWS((unsigned char)m / 60 + 2);
}

KERNEL(bound_counts_bits) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  ROWS(__builtin_popcount((m - 1) & 0x33));
}

KERNEL(table_of_zeros) {
  float w[N] = {0};
  w[3] = z[0];
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  FOR(i, n) FOR(k, N) y[i * N + k] = (w[k] + 0.3f) * 0.7f + x[k];
}

KERNEL(table_of_bytes) {
  float w[N];
  __builtin_memset(w, 0x3e, sizeof w);
  w[3] = z[0];
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  FOR(i, n) FOR(k, N) y[i * N + k] = w[k] * 0.7f + x[k];
}

KERNEL(pointer_fills_table) {
  float w[N], h = 0.1f;
  for (float *p = w; p != w + N; p++)
    *p = h += 0.3f;
  fence();
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  FOR(i, n) FOR(k, N) y[i * N + k] = w[k] * 0.7f + x[k];
}

KERNEL(pointer_takes_two_steps) {
  float w[N];
  FOR(k, N) w[k] = 1.f / (k + 3);
  fence();
  FOR(i, n) {
    float *p = w;
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
    FOR(t, 2) FOR(k, 32) y[i * N + t * 32 + k] = *p++ * 0.7f + x[k];
  }
}

KERNEL(pointer_is_chosen) {
  static const float table[N] = {0.1f, 0.2f, 0.3f, 0.7f, 0.9f, 1.1f, 1.3f};
  float w[N];
  FOR(k, N) w[k] = (k < 32 ? table : z)[k] + 0.3f;
  fence();
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  FOR(i, n) FOR(k, N) y[i * N + k] = w[k] * 0.7f + x[k];
}

#define THROUGH(rows)                                                          \
  FOR(i, n)                                                                    \
  for (int t = 0; t < m && t < 3; t++)                                         \
  FOR(k, 8) y[i * N + t * 8 + k] = (rows)[t][k] * 0.7f + x[k]

static const float low[8] = {0.1f, 0.2f, 0.3f, 0.7f, 0.9f, 1.1f, 1.3f};

KERNEL(pointer_is_loaded) {
  const float *rows[] = {z + m, low, z};
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  THROUGH(rows);
}

KERNEL(pointer_is_stored) {
  float w[N];
  FOR(k, N) w[k] = 1.f / (k + 3);
  const float *rows[] = {w, z, z};
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} may round this product apart
  THROUGH(rows);
}

KERNEL(sums_start_from_zero) {
  float w[N] = {0};
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
  FOR(i, n) FOR(k, N) w[k] = w[k] * 0.7f + x[i + k];
  fence();
  FOR(k, N) z[k] = w[k] / 3 * 0.7f + __builtin_expf(-w[k]);
}

KERNEL(filter_starts_from_zero) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
  FOR(i, n / 16) {
    float input = 0, last = 0, older = 0;
    FOR(k, 1000) {
      y[i * 1000 + k] =
          0.3f * x[i * 1000 + k] + 0.2f * input + 0.7f * last - 0.1f * older;
      input = x[i * 1000 + k];
      older = last;
      last = y[i * 1000 + k];
    }
  }
}

KERNEL(table_times_data) {
  float w[40];
  FOR(k, 40) w[k] = k * 0.1f;
  fence();
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
  FOR(i, n) FOR(k, 40) y[i] += w[k] * x[i + k];
}

KERNEL(many_steps_around) {
  FOR(t, 100) {
    fence();
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest optimized
    NEST(t * 0.1f + x[j]);
    z[t] = t * 0.3f + x[t];
  }
}

__attribute__((optnone)) int main(void) {
  void (*const kernels[])(int, int) = {
      table_comes_in,          table_with_data,      table_is_used_later,
      last_value_comes_in,     result_is_used_later, at_most_four_rows,
      at_most_four_around,     table_times_data,     many_steps_around,
      table_of_zeros,          table_of_bytes,       pointer_fills_table,
      pointer_takes_two_steps, pointer_is_chosen,    sums_start_from_zero,
      bound_is_assumed,        bound_is_a_quotient,  bound_counts_bits,
      pointer_is_loaded,       pointer_is_stored,    filter_starts_from_zero};
  FOR(k, 21) {
    FOR(i, N * N) x[i] = y[i] = z[i] = i % 37 / 91.0f - 0.6f;
    kernels[k](N, N);
    FOR(i, N * N) printf("%a %a\n", y[i], z[i]);
  }
}
