// RUN: %compare %s -march=x86-64-v3
// RUN: %compare %s -march=native
// REQUIRES: avx2

/* Constants that -O3 or new code finds only after a loop has shrunk. Each
 * kernel is one that test/Random/late-constants.test's generator made. */
#include <stdio.h>

enum { N = 64 };
float x[N * N * N], y[N * N * N], z[N];
static const float table[N] = {0.1f, 0.2f, 0.3f, 0.7f, 0.9f, 1.1f, 1.3f};
static const float *const rows[] = {table, z};

#define KERNEL(name) __attribute__((noinline)) void name(int n, int m)
#define FOR(i, end) for (int i = 0; i < (end); i++)
#define UP_TO(i, most) for (int i = 0; i < m && i < (most); i++)
#define ROWS for (int i = 1; i < n; i++)
#define AT(a, b, c) (((a) * N + (b)) * N + (c))

KERNEL(place_is_a_counter_around) {
  FOR(k, (m - 1) % 4)
  ROWS UP_TO(j, 8) y[AT(k, j, i)] = rows[k & 1][k] * 0.7f + x[AT(k, j, i)];
}

KERNEL(few_vectors_read_table) {
  float w[N];
  FOR(f, N) w[f] = 1.f / (f + 3);
  FOR(j, 5)
  ROWS FOR(k, m < 40 ? m : 40) y[AT(i, j, k)] = w[k] * 0.7f + x[AT(i, j, k)];
}

KERNEL(bound_tells_the_pointer) {
  float w[N];
  FOR(f, N) w[f] = f * 0.3f;
  const float *p = m > 1 ? w : z;
  ROWS FOR(j, m > 1 ? 8 : 1) y[i * N + j] = p[j] * 0.7f + y[i * N + j];
}

KERNEL(lanes_cover_table) {
  FOR(j, 24) ROWS y[i * N + j] = table[j] * 0.7f + y[i * N + j];
}

KERNEL(new_code_forwards_stores) {
  ROWS {
    struct {
      float w[N];
      int count;
    } s;
    FOR(f, N) s.w[f] = f * 0.3f;
    FOR(j, m) y[j * N] = s.w[j] * 0.7f + y[j * N] * 0.5f;
  }
}

KERNEL(inner_loop_vanishes) {
  ROWS FOR(j, 60) FOR(k, m < 2 ? m : 2) y[AT(k, j, i)] =
      (j % 3 ? 0.3f : 1.7f) * 0.7f + y[AT(k, j, i)] * 0.5f;
}

KERNEL(outer_loop_is_peeled) {
  ROWS FOR(j, (m - 1) & 23) FOR(k, N) y[AT(i, j, k)] =
      (j < 2 ? 0.3f : z[j]) * table[j] + y[AT(i, j, k)];
}

KERNEL(outer_loop_is_unrolled_in_part) {
  ROWS FOR(j, m) FOR(k, m > 1 ? 3 : 1) y[i * N + j] =
      x[i + j + k] - table[j & 7] * 0.13f;
}

KERNEL(last_step_picks_constant) {
  ROWS UP_TO(j, 4) for (int k = N - 1; k >= 0; k--) y[i * N + j] =
      (k < 2 ? 0.3f : z[k]) * table[j] + x[i * N + j];
}

KERNEL(neighbour_feeds_region) {
  float w[N];
  FOR(f, N) w[f] = f ? w[f - 1] * 0.9f : 0.3f;
  ROWS FOR(k, 3) UP_TO(j, 8) y[i * N + j] =
      w[k] * (1.f / (k + 7)) + y[i * N + j] * 0.5f;
}

__attribute__((optnone)) int main(void) {
  void (*const kernels[])(int, int) = {
      place_is_a_counter_around, few_vectors_read_table,
      bound_tells_the_pointer,   lanes_cover_table,
      new_code_forwards_stores,  inner_loop_vanishes,
      outer_loop_is_peeled,      last_step_picks_constant,
      neighbour_feeds_region,    outer_loop_is_unrolled_in_part};
  FOR(k, 10) {
    unsigned hash = 0, bits;
    FOR(i, N * N * N) x[i] = y[i] = z[i % N] = i % 37 / 91.0f - 0.6f;
    kernels[k](N, N);
    FOR(i, N * N * N) {
      __builtin_memcpy(&bits, y + i, sizeof bits);
      hash = hash * 31 + bits;
    }
    printf("%d %x\n", k, hash);
  }
}
