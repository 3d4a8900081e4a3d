/* Emitting the tests that stand between a region and its new code. The code is
 * straight but for early ways out, so a value is computed once and then shared.
 * It uses the original function's values as they are. */
#ifndef POLLY_CODEGEN_RUNTIME_CHECK_H
#define POLLY_CODEGEN_RUNTIME_CHECK_H
#include "polly/Detect.h"
#include "polly/Emit.h"
#include "polly/Topic.h"
#include <llvm-c/Target.h>

struct checker {
  const struct polly_region *region;
  const struct polly_origin *origin;
  struct polly_arena *arena;
  LLVMBuilderRef builder;
  LLVMContextRef llvm;
  LLVMTargetDataRef layout;
  LLVMTypeRef i64;
  /* Where a failed test leads; NULL if nothing is to be tested. */
  LLVMBasicBlockRef give_up;
  LLVMValueRef passed;      /* the tests since the last branch */
  LLVMValueRef *invariants; /* by origin, as far as they have been computed */
  bool *limited;            /* by origin: known to fit a parameter */
  struct polly_table copies, conditions;
  struct polly_table pending; /* invariants that may not be computed yet */
  struct polly_table cleared; /* hazards that have been tested */
  POLLY_LIST(struct extreme) extremes;
  bool failed; /* isl did */

  polly_topic_list topics;
  int topic;            /* the one that tests are now about */
  LLVMValueRef outcome; /* if not NULL, gets 1 + the index of a failed topic */
};

/* An i64 whose magnitude is below 2 to the `bits`. */
struct number {
  LLVMValueRef value;
  int bits;
};

struct range {
  struct number low, high;
};

/* The least or greatest value of a span. */
struct extreme {
  const struct polly_span *span;
  bool greatest;
  isl_pw_aff *function;
  LLVMValueRef value;
};

/* RuntimeCheckValues.c. */
struct checker polly_checker(const struct polly_region *region,
                             LLVMBuilderRef builder, LLVMBasicBlockRef give_up);
LLVMValueRef polly_check_value(struct checker *c, LLVMValueRef invariant);
LLVMValueRef polly_check_origin(struct checker *c, int origin);
/* Can it be computed with no pending value? */
bool polly_value_is_ready(struct checker *c, LLVMValueRef invariant);
bool polly_origin_is_ready(struct checker *c, int origin);
bool polly_poly_is_ready(struct checker *c, polly_poly p);
bool polly_set_is_ready(struct checker *c, isl_set *set);
bool polly_function_is_ready(struct checker *c, isl_pw_aff *function);
/* Computes the invariants of the scop: its parameters, or all of them. */
struct polly_site polly_check_site(struct checker *c, bool parameters_only);

/* `b` may be poison where `a` holds. */
LLVMValueRef polly_check_either(struct checker *c, LLVMValueRef a,
                                LLVMValueRef b);
void polly_require(struct checker *c, LLVMValueRef test);
void polly_require_less(struct checker *c, struct number a, struct number b,
                        bool or_equal);
/* Leaves for `give_up` unless all tests so far have passed. */
void polly_check_branch(struct checker *c);
LLVMBasicBlockRef polly_check_block(struct checker *c, const char *name);

/* Arithmetic that fails the check rather than overflow. */
struct number polly_check_constant(struct checker *c, int64_t value);
struct number polly_check_add(struct checker *c, struct number a,
                              struct number b);
struct number polly_check_subtract(struct checker *c, struct number a,
                                   struct number b);
struct number polly_check_multiply(struct checker *c, struct number a,
                                   struct number b);
struct number polly_check_select(struct checker *c, LLVMValueRef test,
                                 struct number a, struct number b);
struct number polly_check_extreme(struct checker *c, struct number a,
                                  struct number b, bool greatest);
/* An invariant integer or pointer. */
struct number polly_check_leaf(struct checker *c, int origin);
struct number polly_check_poly(struct checker *c, polly_poly p);
/* Of a set of parameters; true of NULL. */
LLVMValueRef polly_check_condition(struct checker *c, isl_set *set);
/* Arbitrary where the span's domain is empty. */
struct number polly_check_end(struct checker *c, struct polly_interval interval,
                              bool greatest);
LLVMValueRef polly_check_load(struct checker *c, LLVMTypeRef type,
                              LLVMValueRef base, LLVMValueRef offset);

/* What a footprint comes to. With rows, `bytes` are counted from each row's
 * pointer; without, they are addresses, and `rows` is one row. If nothing is
 * touched there are no rows. */
struct extent {
  const struct polly_footprint *footprint;
  LLVMValueRef occurs;
  struct range rows;
  struct range bytes; /* `high` is the first byte after them */
  /* The bytes within one step of the outermost dimension, if there are more. */
  struct number pitch;
  struct range columns;
  LLVMValueRef ascending; /* are the rows in order? Found when needed */
};

/* RuntimeCheckOverlap.c. */
struct extent polly_check_extent(struct checker *c,
                                 const struct polly_footprint *f);
void polly_require_apart(struct checker *c, const struct extent *a,
                         const struct extent *b);
void polly_check_footprints(struct checker *c);

/* RuntimeCheckRows.c. If `a` is `b`, its rows must be apart from each other. */
void polly_check_rows(struct checker *c, struct extent *a, struct extent *b);
/* Reads no entry of the table after one whose row touches one of `cells`. */
void polly_check_rows_in_turn(struct checker *c, const struct extent *rows,
                              const struct extent *cells, int count);
void polly_check_lengths(struct checker *c,
                         const struct polly_premise *premise);

/* RuntimeCheckHazards.c. Keeps the stores off the cells loaded so far, or emits
 * nothing and returns false. The footprints of stores before the position
 * `settled` can be trusted; tables can be read for those before
 * `tables_settled`. */
bool polly_check_hazards(struct checker *c, polly_hazard_list list, int settled,
                         int tables_settled);

/* RuntimeCheck.c. Says what the tests from here on are about. */
void polly_check_topic(struct checker *c, struct polly_topic topic);
/* Emits all of it, with the profit test of `plan` unless that
 * is NULL. False if it cannot be done. */
bool polly_emit_check(struct checker *c, const struct polly_plan *plan);
/* Can the profit test be made without the rest? */
bool polly_profit_is_ready(struct checker *c);

#endif
