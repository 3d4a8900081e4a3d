/* Integers, pointers and tests as functions of the counters, with what the
 * check must establish for them to be right. */
#ifndef POLLY_ANALYSIS_TERM_H
#define POLLY_ANALYSIS_TERM_H
#include "Graph.h"
#include "polly/Origin.h"

struct model;
struct nest;

/* The byte offsets of pointers that are followed one after the other. */
struct path {
  int levels;
  polly_poly at[POLLY_MAX_HOPS];
};

/* What must hold, where a value is used, for its term to be right. */
struct need {
  enum {
    NEED_BOTH,
    NEED_RANGE,
    NEED_VALUE,
    NEED_EQUAL,
    NEED_FRESH,
    NEED_LENGTH
  } kind;
  /* BOTH: either may be NULL. They matter only in `when`, if there is one, and
   * at `block` rather than at the use, if there is one. */
  struct need *left, *right;
  isl_set *when;
  struct block *block;
  /* RANGE: low <= number <= high. */
  polly_poly number;
  int64_t low, high;
  /* VALUE: the check computes `value`. EQUAL: and finds it to be `other`.
   * FRESH: `value` is still stored `number` bytes past `other`.
   * LENGTH: each row that `path` leads to from `other`, with its end `high`
   * bytes further on, has the length that is the origin `low`; `value` asks. */
  LLVMValueRef value, other;
  struct path path;
  /* BOTH, if `number` is its term's: this is enough for the low 32 bits. */
  struct need *for_low_half;
  const isl_set *met_in;
};

/* An invariant pointer plus an offset, in some iterations. */
struct choice {
  isl_set *when;
  LLVMValueRef base;
  polly_poly offset;
};

/* An integer that is congruent to `number`, modulo 2 to its width, or a pointer
 * that lies `number` bytes past `base` or one of `choices`; or past where
 * `path` leads from there. */
struct term {
  polly_poly number; /* NULL: there is no such form, because of `culprit` */
  LLVMValueRef culprit;
  bool is_signed, is_unsigned; /* read that way, it equals `number` */
  LLVMValueRef base;
  struct path path;
  POLLY_LIST(struct choice) choices;
  struct need *needs;
};

/* Where an i1 may be true and where it may be false. */
struct condition {
  isl_set *holds, *fails;
  bool exact; /* otherwise it also depends on data */
  struct need *needs;
};

/* Term.c. The value as `user` sees it, after any loops that it has left. */
struct term polly_term(struct model *m, LLVMValueRef value,
                       const struct block *user);
struct term polly_no_term(LLVMValueRef culprit);
struct term polly_leaf_term(struct model *m, LLVMValueRef value);
/* `t`, provided that the invariant `value` is `number`. */
struct term polly_given(struct model *m, LLVMValueRef value, int64_t number,
                        struct term t);
struct term polly_as_signed(struct model *m, struct term t, unsigned bits);
struct term polly_as_unsigned(struct model *m, struct term t, unsigned bits);
/* LLVM widens counters that may be negative by zero extension if it will use
 * only their low half. That half needs less than the whole. */
struct need *polly_low_needs(struct term t);
struct term polly_with_low_needs(struct model *m, struct term t,
                                 struct need *low);
/* Do the two differ only in `number`? True of any two integers. */
bool polly_same_object(struct term a, struct term b);
/* `a` plus `factor` times the integer `b`. */
struct term polly_term_add(struct model *m, struct term a, struct term b,
                           int64_t factor);
struct term polly_term_choose(struct model *m, isl_set *when, struct term a,
                              struct term b);
struct term polly_displace(struct model *m, struct term pointer,
                           LLVMValueRef gep);

/* Arithmetic.c. Terms of integer instructions. */
struct term polly_integer_term(struct model *m, LLVMValueRef instruction);

/* Induction.c. */
struct term polly_header_term(struct model *m, LLVMValueRef phi);
/* A counter of a loop around the region, in terms of another of that loop. */
struct term polly_outer_counter_term(struct model *m, LLVMValueRef phi);
struct term polly_first(struct model *m, struct nest *nest);
bool polly_choices_vary(struct model *m, struct term t, int depth);
struct term polly_leave_loops(struct model *m, struct term t,
                              struct block *from, const struct block *to);

/* Gain.c. What a header phi has gained since its loop began. */
struct term polly_gain(struct model *m, LLVMValueRef phi);

/* RowLength.c. If two pointers are the ends of a row of a table: its length in
 * bytes, which is taken to be the same for all rows, and not 0. */
struct term polly_row_length(struct model *m, LLVMValueRef end,
                             LLVMValueRef begin, LLVMValueRef user);
/* `end`, the term of `load`, as a pointer into the row that `iterator` walks.
 */
struct term polly_row_end(struct model *m, LLVMValueRef load, struct term end,
                          struct term iterator);
bool polly_meet_length(struct model *m, const struct need *need);

/* Rotation.c. A header phi or a load that goes round a few pointers. */
struct term polly_rotating_term(struct model *m, LLVMValueRef value);
/* A header phi that goes round a few numbers, as in `plane = 1 - plane`. */
struct term polly_cycling_term(struct model *m, LLVMValueRef phi);

/* Condition.c. */
struct condition polly_condition(struct model *m, LLVMValueRef value,
                                 const struct block *user);
struct condition polly_edge_condition(struct model *m, const struct edge *edge);
/* Has the check make sure that `edge` is not taken. */
bool polly_rule_out(struct model *m, const struct edge *edge);

/* Premise.c. */
struct need *polly_need(struct model *m, struct need need);
struct need *polly_need_both(struct model *m, struct need *a, struct need *b);
struct need *polly_need_when(struct model *m, struct need *need, isl_set *when);
struct need *polly_need_at(struct model *m, struct need *need,
                           struct block *block);
struct need *polly_need_range(struct model *m, polly_poly number, int64_t low,
                              int64_t high);
struct need *polly_need_equal(struct model *m, LLVMValueRef value,
                              int64_t number);
/* `p` in `domain`, as the check can bound it. */
bool polly_sum_of(struct model *m, isl_set *domain, polly_poly p,
                  polly_sum *sum);
/* Turns `needs` into premises, for their use by `user` in `domain`. */
bool polly_meet(struct model *m, struct need *needs, isl_set *domain,
                LLVMValueRef user);
/* Assumes that the parameters leave `bad` empty; false if they cannot. */
bool polly_assume_empty(struct model *m, __isl_take isl_set *bad,
                        LLVMValueRef user, bool simplifies);
void polly_premise_add(struct model *m, struct polly_premise premise,
                       LLVMValueRef user);

#endif
