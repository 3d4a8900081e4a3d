// RUN: %agree %s

/* The bytes just before and just after these arrays cannot be read: no guarded
   load may be speculated, and no vector or packed tile may be rounded up past
   the end. */
#include "harness.h"
#include <sys/mman.h>
#include <unistd.h>

KERNEL void blur(long n, long m, float *restrict out,
                 const float *restrict in) {
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      out[i * m + j] = (i > 0 ? in[(i - 1) * m + j] : 0) +
                       (j + 1 < m ? in[i * m + j + 1] : 0);
}

/* Only the cells whose flag is set need exist. */
KERNEL void flagged(long n, long m, float *restrict out, const char *flag,
                    const float *in) {
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      if (flag[i * m + j])
        out[i * m + j] += in[i * m + j];
}

/* A byte that is always read says nothing of the three after it. */
KERNEL void escaped(long n, float *restrict out, const unsigned char *in) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) {
      int value = in[i * n + j];
      if (value == 255)
        __builtin_memcpy(&value, &in[i * n + n - 1 - j], sizeof value);
      out[j * n + i] = (float)value;
    }
}

KERNEL void multiply(long n, float *restrict c, const float *a,
                     const float *b) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

static float *fenced(size_t count, int at_end) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE),
         bytes = (count * 4 + page - 1) / page * page;
  char *map = mmap(NULL, bytes + 2 * page, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (map == MAP_FAILED || mprotect(map + page, bytes, PROT_READ | PROT_WRITE))
    exit(2);
  float *array = (float *)(map + page + (at_end ? bytes - count * 4 : 0));
  for (size_t i = 0; i < count; i++)
    array[i] = (float)random_unit();
  return array;
}

int main(void) {
  static const long sizes[] = {64, 3, 37, 131};
  static char flag[131 * 131];
  for (int t = 0; t < 8; t++) {
    long n = sizes[t / 2], present = n * n - n - 1;
    float *a = fenced(n * n, t % 2), *b = fenced(n * n, t % 2),
          *c = fenced(n * n, t % 2);
    for (long i = 0; i < n * n; i++)
      flag[i] = i < present && random_u32() % 4;
    blur(n, n, c, a);
    flagged(n, n, c, flag, fenced(present, 1));
    unsigned char *bytes = (unsigned char *)fenced(n * n, 1) + 3 * n * n;
    __builtin_memset(bytes, 1, n * n);
    escaped(n, b, bytes);
    multiply(n, c, a, b);
    report_hash(c, n * n * sizeof *c);
  }
  return 0;
}
