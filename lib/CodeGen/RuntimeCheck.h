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
  POLLY_LIST(LLVMValueRef) allocated; /* the slots of work arrays */
  bool failed;                        /* isl did */
  const struct polly_target *target;
  struct polly_emitter *emitter;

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

/* RuntimeCheckValues.c, RuntimeCheckNumbers.c and RuntimeCheckSets.c. */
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
bool polly_footprint_is_ready(struct checker *c,
                              const struct polly_footprint *f);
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
struct number polly_check_number(struct checker *c, LLVMValueRef value,
                                 int bits);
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
struct number polly_check_end(struct checker *c, struct polly_stretch interval,
                              bool greatest);
LLVMValueRef polly_check_load(struct checker *c, LLVMTypeRef type,
                              LLVMValueRef base, LLVMValueRef offset);

/* A function of the parameters and one argument. All but that is computed once,
 * so that it can be applied inside a loop. */
struct function {
  struct polly_site site;
  isl_pw_aff *value;
};
struct function polly_check_function(struct checker *c,
                                     __isl_take isl_pw_aff *value);
LLVMValueRef polly_check_apply(struct checker *c,
                               const struct function *function,
                               LLVMValueRef argument);

/* RuntimeCheckLoops.c. What is first computed inside a loop must not be shared
 * with code after it. */
struct polly_emitter *polly_check_emitter(struct checker *c);
LLVMValueRef polly_check_variable(struct checker *c, LLVMValueRef initial);
LLVMValueRef polly_check_get(struct checker *c, LLVMValueRef variable);
LLVMValueRef polly_check_plus(struct checker *c, LLVMValueRef value,
                              int64_t amount);
LLVMValueRef polly_check_below(struct checker *c, LLVMValueRef a,
                               LLVMValueRef b, bool or_equal);

/* A loop, whose body the builder is in until its end. */
struct scan {
  LLVMValueRef variable, index;
  LLVMBasicBlockRef header, after;
};
struct scan polly_scan_from(struct checker *c, LLVMValueRef first);
void polly_scan_while(struct checker *c, const struct scan *scan,
                      LLVMValueRef test);
struct scan polly_scan_range(struct checker *c, LLVMValueRef first,
                             LLVMValueRef end);
/* Goes on with `next`, or with one more if that is NULL. */
void polly_scan_end(struct checker *c, const struct scan *scan,
                    LLVMValueRef next);

/* A box of subscripts of tables. */
struct entries {
  LLVMValueRef occurs;
  struct range at[POLLY_MAX_HOPS];
};

/* What a footprint comes to. With rows, `bytes` are counted from each row's
 * start; without, they are addresses. */
struct extent {
  const struct polly_footprint *footprint;
  struct entries rows;      /* a box around them all */
  struct range cell, bytes; /* `high` is the first byte after them */
  /* The bytes within one step of the outermost dimension, if there are more. */
  struct number pitch;
  struct range columns;
  POLLY_LIST(struct entries) parts; /* of a table with several levels */
  LLVMValueRef entry_bytes[POLLY_MAX_HOPS];
  struct function column_bounds[2]; /* of ragged rows */
};
typedef POLLY_LIST(struct extent) extent_list;

/* RuntimeCheckBounds.c. */
struct range polly_check_bound(struct checker *c,
                               const struct polly_bound *bound);

/* RuntimeCheckOverlap.c. */
struct extent polly_check_extent(struct checker *c,
                                 const struct polly_footprint *f);
void polly_require_apart(struct checker *c, const struct extent *a,
                         const struct extent *b);
/* Makes the two the topic. */
void polly_check_pair(struct checker *c, const struct extent *a,
                      const struct extent *b);
void polly_check_footprints(struct checker *c);

/* RuntimeCheckTables.c. Loops over the entries of one or more tables. */
struct walk {
  int levels;
  bool is_joint;
  struct scan scans[POLLY_MAX_HOPS];
  LLVMValueRef at[POLLY_MAX_HOPS];
};
struct row {
  LLVMValueRef low, high; /* addresses */
  LLVMValueRef is_used;   /* NULL for true */
};
typedef void (*row_visitor)(struct checker *c, struct row row, void *user);
void polly_prepare_table(struct checker *c, struct extent *e);
struct walk polly_walk_begin(struct checker *c, struct extent *const *tables,
                             int count, bool descending);
/* Emits `visit` for the row, if any, that `e` has where the walk stands. */
void polly_walk_visit(struct checker *c, const struct walk *walk,
                      const struct extent *e, row_visitor visit, void *user);
void polly_walk_end(struct checker *c, const struct walk *walk);
void polly_check_lengths(struct checker *c,
                         const struct polly_premise *premise);

/* RuntimeCheckRows.c. Keeps rows from their rivals, and written ones from each
 * other. `all` goes by footprint. */
void polly_check_rows(struct checker *c, struct extent *all);
/* A visitor that keeps a row off an `extent_list` that has no rows. */
void polly_require_outside(struct checker *c, struct row row, void *extents);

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
/* The ends that are not asked for are 0. */
struct range polly_check_sum(struct checker *c, polly_sum products,
                             bool has_low, bool has_high);
/* Can the profit test be made without the rest? */
bool polly_profit_is_ready(struct checker *c);

/* RuntimeCheckMemory.c. The return frees what has been allocated. */
bool polly_check_allocate(struct checker *c);
void polly_check_return(struct checker *c, bool ran);

#endif
