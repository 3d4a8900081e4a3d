/* A kernel that goes wrong in the way that FAULT names. */
#include "prelude.h"
#include <errno.h>

enum fault { NONE, LAST_BIT, OVERREAD, INPUT_STORE, OVERLAP, ERRNO };
#ifndef FAULT
#define FAULT NONE
#endif
static const enum fault fault = FAULT;

KERNEL void faulty(long n, float *out, volatile float *in) {
  for (long i = 0; i < n; i++) {
    long at = fault == OVERLAP ? n - 1 - i : i;
    out[at] = in[at] + 1;
  }
  if (fault == LAST_BIT)
    out[n - 1] = nextafterf(out[n - 1], 2);
  if (fault == OVERREAD)
    (void)(in[-1] + in[n]);
  if (fault == INPUT_STORE)
    in[0] = in[0];
  if (fault == ERRNO)
    errno = 0;
}

ENTRY(faulty) { faulty(call->sizes[0], call->arrays[0], call->arrays[1]); }
static const struct array faulty_arrays[] = {{"out", 4, 1, 1}, {"in", 4, 1, 0}};
static const struct trial faulty_trials[] = {{{9}, {9, 9}, 0, 0, 0},
                                             {{9}, {9, 9}, 1, 0, 1}};
DESCRIBE(faulty, 1);
