// LLVM 22's SLP vectorizer drops the sign extension before jammed copies of an
// unsigned conversion, unless the operand is hidden from it.
// RUN: %S/Inputs/agree %s
#include "data.h"

static int quantize(float x) {
  x *= 2048;
  x = x > -30000 ? x : -30000;
  return (int)(x < 30000 ? x : 30000);
}

KERNEL void exchange(long n, float (*d)[131]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < i; j++) {
      uint64_t below = (uint64_t)quantize(d[i][j]);
      d[i][j] = (float)(uint64_t)quantize(d[j][i]) * 0x1p-67f;
      d[j][i] = (float)below * 0x1p-67f;
    }
}

int main(void) { TRY(exchange(131, (float (*)[131])F[0])); }
