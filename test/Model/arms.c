// A cell that all arms store to gets one statement, and loads of cells that are
// known to exist lose their guards.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
// RUN: %pollycc -c %s -I%S/Inputs -o %t -mllvm -polly-print-scops \
// RUN:   -mllvm -polly-only-func=common | FileCheck %s --check-prefix=MODEL
// MODEL: MustWriteAccess
// MODEL-NOT: WriteAccess
#include "data.h"
#include <sys/mman.h>
#include <unistd.h>

KERNEL void common(int n, const uint8_t *a, const uint8_t *b, int *table) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      if ((a[i] & 3) == (b[j] & 3)) {
        table[i * n + j] = table[(i - 1) * n + j - 1] + 1;
      } else {
        int up = table[(i - 1) * n + j], left = table[i * n + j - 1];
        table[i * n + j] = up > left ? up : left;
      }
}

KERNEL void read_back(int n, const int *keys, int *a, int *b) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      if (keys[i * n + j] & 1) {
        a[i * n + j] = b[j] / 3;
        b[j] = a[i * n + j - 1 + 2 * (i > j)] + 1;
      } else if (keys[i * n + j] & 2) {
        b[j] += 2;
        a[i * n + j] = i;
      } else {
        a[i * n + j] = a[i * n + j - 1] % 7;
      }
}

// Only the first cell of the table lies on the missing page.
HELPER void without_corner(int n) {
  long page = sysconf(_SC_PAGESIZE);
  char *memory = mmap(NULL, 16 * page, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory, page, PROT_NONE);
  B[0][1] = B[1][1] + 1;
  common(n, B[0], B[1], (int *)(memory + page) - 1);
  memcpy(N[0], memory + page, sizeof(int) * (n * n - 1));
}

int main(void) {
  // CHECK-COUNT-2: common: new code
  TRY(common(70, B[0], B[1], N[0]));
  TRY(without_corner(50));
  // CHECK: read_back: new code
  TRY(read_back(60, N[0], N[1], N[2]));
}
