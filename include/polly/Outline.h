/* A plan in the user's words, one source nest at a time. A nest goes by the
 * index of its outermost loop in the scop; POLLY_NONE stands for them all. */
#ifndef POLLY_OUTLINE_H
#define POLLY_OUTLINE_H
#include "polly/Plan.h"

struct polly_outline_line {
  int indent;
  const char *text;
  const struct polly_statement *statement; /* that runs here, if any */
};

/* What happens to one source loop. A number is 0 where it does not apply. */
struct polly_outline_axis {
  const char *name;
  const char *skew; /* the loop that its tiles lean along, or NULL */
  long tile;        /* typical, if it is chosen at run time */
  int copies, vectors, lanes;
};

struct polly_outline {
  POLLY_LIST(struct polly_outline_line) lines;
  POLLY_LIST(struct polly_outline_axis) axes; /* of the busiest statement */
};

/* `arrays` has a name for each of the scop's. */
struct polly_outline polly_plan_outline(const struct polly_plan *plan, int nest,
                                        const char *const *arrays);

/* The same in one line. */
const char *polly_plan_summary(const struct polly_plan *plan, int nest,
                               const char *const *arrays);

/* How much work the plan needs in order to gain, as a clause. */
const char *polly_plan_least_work(const struct polly_plan *plan, bool in_full);

#endif
