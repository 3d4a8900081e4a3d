/* The pairs of statement instances whose order must be kept. */
#ifndef POLLY_DEPENDENCES_H
#define POLLY_DEPENDENCES_H
#include "polly/Scop.h"

enum polly_dependence_kind { POLLY_FLOW, POLLY_ANTI, POLLY_OUTPUT };

/* Every pair that touches one cell of `array`, at least one by a write, with
 * the source first in source order. Never empty. */
struct polly_dependence {
  enum polly_dependence_kind kind;
  int source, sink; /* statements */
  int array;
  isl_map *pairs; /* tuples are unnamed */
};

struct polly_dependences {
  POLLY_LIST(struct polly_dependence) list;
};

/* Lives in the scop's arena. NULL if it takes isl more than `quota`. */
const struct polly_dependences *
polly_dependences_compute(const struct polly_scop *scop, unsigned long quota);

#endif
