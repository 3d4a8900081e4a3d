// RUN: %agree %s

/* Volatile and atomic accesses, and inline assembly, keep their number and
   their order. The order of the volatile stores is observed through the page
   faults they cause. */
#include "harness.h"
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum { N = 40 };
static char *device;
static long page;
static volatile unsigned fault_order;

KERNEL void touch(long n, long stride, volatile char *port, unsigned a[N][N]) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) {
      a[i][j] += (unsigned)i;
      port[(i * n + j) * stride] = 1;
    }
}

KERNEL void take_tickets(int n, atomic_uint *next, unsigned a[N][N]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] += atomic_fetch_add_explicit(next, 1, memory_order_relaxed);
}

KERNEL void with_barrier(int n, unsigned a[N][N]) {
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n - 1; i++) {
      unsigned value = a[i + 1][j - 1];
      __asm__ volatile("" : "+r"(value) : : "memory");
      a[i][j] += value * 3;
    }
}

static void on_fault(int number, siginfo_t *info, void *context) {
  (void)number, (void)context;
  uintptr_t index =
      ((uintptr_t)info->si_addr - (uintptr_t)device) / (uintptr_t)page;
  if (index >= N * N ||
      mprotect(device + index * page, page, PROT_READ | PROT_WRITE))
    _exit(3);
  fault_order = fault_order * 31 + (unsigned)index;
}

int main(void) {
  static unsigned a[N][N];
  static char plain[N * N];
  atomic_uint next = 5;
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  page = sysconf(_SC_PAGESIZE);
  device =
      mmap(NULL, N * N * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (device == MAP_FAILED || sigaction(SIGSEGV, &action, NULL) ||
      sigaction(SIGBUS, &action, NULL))
    return 2;
  touch(N, 1, plain, a);
  touch(N, page, device, a);
  take_tickets(N, &next, a);
  with_barrier(N, a);
  printf("order %u next %u\n", fault_order, atomic_load(&next));
  report_hash(a, sizeof a);
  return 0;
}
