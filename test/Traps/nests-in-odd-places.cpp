// RUN: %agree %s -std=c++17 | FileCheck %s
// CHECK: forced: {{.*}}in_handler{{.*}}: new code

/* Nests in a handler, in a destructor during unwinding, after setjmp, in a
   recursive or variadic function, and over thread-local or stack arrays. */
#include "harness.h"
#include <csetjmp>
#include <cstdarg>
#include <thread>

constexpr int N = 70;
static volatile int size = N;
static double *a, *c;

static inline __attribute__((always_inline)) void multiply(int n, double *out,
                                                           const double *in) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        out[i * n + j] += in[i * n + k] * in[k * n + j];
}

KERNEL void fail(int n) {
  if (n)
    throw n;
}

struct Finally {
  ~Finally() { multiply(size, c, a); }
};

KERNEL void in_handler() {
  try {
    Finally finally;
    fail(size);
  } catch (int n) {
    multiply(n, c, a);
  }
}

static std::jmp_buf again;
KERNEL void jump() { std::longjmp(again, 1); }

KERNEL void after_setjmp() {
  volatile int passes = 0;
  setjmp(again);
  multiply(size, c, a);
  if ((passes = passes + 1) < 3)
    jump();
}

KERNEL void recursive(int depth, double *out) {
  double local[N * N] = {};
  multiply(size, local, a);
  if (depth)
    recursive(depth - 1, local);
  multiply(size, out, local);
}

KERNEL void variadic(int n, ...) {
  va_list arguments;
  va_start(arguments, n);
  multiply(n, va_arg(arguments, double *), a);
  multiply(n, va_arg(arguments, double *), a);
  va_end(arguments);
}

static thread_local double own[N * N];
KERNEL void per_thread() {
  multiply(size, own, a);
  report_hash(own, sizeof own);
}

int main() {
  a = random_doubles(N * N);
  c = random_doubles(N * N);
  in_handler();
  after_setjmp();
  recursive(2, c);
  variadic(size, c, c);
  report_hash(c, sizeof *c * N * N);
  per_thread();
  std::thread(per_thread).join();
  per_thread();
  return 0;
}
