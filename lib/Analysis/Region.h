/* The blocks and loops of a region, and the iterations in which each runs. */
#ifndef POLLY_ANALYSIS_REGION_H
#define POLLY_ANALYSIS_REGION_H
#include "Instruction.h"
#include "Term.h"

/* When control gets somewhere, given that an iteration of the innermost loop
 * around it has begun. */
struct reach {
  isl_set *set;
  bool on_data; /* `set` is only a bound */
};

/* A loop of the region. */
struct nest {
  struct loop *loop;
  struct edge *entering, *back;
  POLLY_LIST(struct edge *) exits;
  int end_position;
  int id;           /* in the scop */
  int extra_depth;  /* the loops, with the next ids, that it was split into */
  int period;       /* after which addresses repeat; 0 if they do not */
  polly_poly phase; /* the counter's value where a period begins, or NULL */
  LLVMValueRef phi; /* the source's counter, if any */
  bool negated;     /* our counter is minus that */
  polly_poly only_value; /* of the counter, if the inner loop does its work */
  bool ends_early;       /* perhaps, because of its data */
  struct flags *flags;
  struct term first, last; /* of our counter */
};

/* A block of the region. */
struct place {
  struct block *block;
  /* Not the edges that are assumed away; `in` has no back edge. */
  POLLY_LIST(struct edge *) in, out;
  bool settled; /* `in` is complete */
  /* Within the loop around it, with inner loops seen as their headers. */
  struct block *dominator;
  bool follows_dominator; /* runs whenever that does */
  struct reach reach;     /* for a header, within the parent loop */
  isl_set *domain;
  struct nest *nest; /* for a header */
  int stamp;
};

static inline LLVMValueRef polly_start_of(const struct nest *nest,
                                          LLVMValueRef phi) {
  return polly_incoming(phi, nest->entering->from->ref);
}
static inline LLVMValueRef polly_next_of(const struct nest *nest,
                                         LLVMValueRef phi) {
  return polly_incoming(phi, nest->back->from->ref);
}

/* Region.c. Finds at most `limit` nests from `m->start` on. */
bool polly_region_select(struct model *m, int limit);
/* NULL outside the region. The block after it has a place if it has phis. */
struct place *polly_place(const struct model *m, const struct block *block);
struct nest *polly_nest(const struct model *m, const struct loop *loop);
bool polly_is_inside(const struct model *m, LLVMValueRef value);
/* How many loops of the region lie around `loop`'s blocks? */
int polly_depth(const struct model *m, const struct loop *loop);
/* The loop around `block` at that depth, or its own if that lies further out.
 */
struct loop *polly_loop_at(const struct model *m, const struct block *block,
                           int depth);
/* `value` without phis that have only one way in, or a way through a lane. */
LLVMValueRef polly_resolve(const struct model *m, LLVMValueRef value);

/* Layout.c. */
void polly_lay_out(struct model *m);
/* Where a value for `phi` is copied, on its way along `edge`. */
int polly_edge_position(struct model *m, const struct edge *edge,
                        LLVMValueRef phi);

/* Screen.c. Refuses what no model can hold; neither needs isl. */
bool polly_screen_block(struct model *m, const struct block *block);
bool polly_screen_loop(struct model *m, struct nest *nest);
/* Says why `term` has no form, as the end of a sentence about it. */
const char *polly_explain(struct model *m, LLVMValueRef culprit);
const char *polly_array_name(struct model *m, LLVMValueRef pointer);

/* Likely.c. Does the check rule out `edge`, so that the region omits it? */
bool polly_is_assumed_away(struct model *m, const struct edge *edge);
/* Is the other operand of `maximum` likely to be at least `floor`? */
bool polly_is_idle_maximum(struct model *m, LLVMValueRef maximum,
                           int64_t floor);
/* Of an invariant test whether a size is zero: what the check is to find. */
bool polly_likely_outcome(struct model *m, LLVMValueRef test, bool *outcome);

/* Domain.c. */
bool polly_find_domains(struct model *m);
/* For an edge that leaves a loop, within the parent loop. */
struct reach polly_passage(struct model *m, const struct edge *edge);
/* The iterations of the edge's loop that take it. */
isl_set *polly_edge_domain(struct model *m, const struct edge *edge);

bool polly_is_guarded(struct model *m, const struct block *block);
/* The last value of a loop's counter. */
struct term polly_last(struct model *m, struct nest *nest);
/* Parameters for which the first pass through its loops comes to `block`. */
isl_set *polly_first_pass(struct model *m, const struct block *block);

#endif
