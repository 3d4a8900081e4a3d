/* What ties a model to the IR that it was made from: the values that it names,
 * what the run-time check must establish, and what the commit reconnects.
 *
 * The fixed variables of polynomials are origin indices of integers, or of
 * pointers in a quotient. Sets here have every parameter of `parameters`, of
 * which the scop may use only some. */
#ifndef POLLY_ORIGIN_H
#define POLLY_ORIGIN_H
#include "polly/Polynomial.h"
#include "polly/Scop.h"
#include "polly/Table.h"
#include <llvm-c/Core.h>

/* The option in the metadata of loops that new code stands in front of. */
#define POLLY_FALLBACK_MARK "polly.loop.fallback"

/* How the new code comes by the value with some origin index. */
struct polly_recipe {
  enum polly_recipe_kind {
    POLLY_RECIPE_NONE,     /* it varies, and serves only as a pattern */
    POLLY_RECIPE_VALUE,    /* an invariant value of the function */
    POLLY_RECIPE_NUMBER,   /* `number`, as an i64 */
    POLLY_RECIPE_ADDRESS,  /* the invariant value plus `number` bytes */
    POLLY_RECIPE_SLOT,     /* the address of the value's copy for later users */
    POLLY_RECIPE_QUOTIENT, /* `number` / `divisor`, which the check finds exact
                            */
    POLLY_RECIPE_FLOOR,    /* the same, rounded down */
    POLLY_RECIPE_POWER,    /* 2 to the `number` */
    POLLY_RECIPE_LENGTH, /* the bytes in each row of a table; see the premise */
  } kind;
  polly_poly number;
  polly_poly divisor;
};

typedef POLLY_LIST(const struct polly_hazard *) polly_hazard_list;

typedef POLLY_LIST(struct polly_product) polly_sum;

/* Pushed in the order in which the original would come to them. */
struct polly_premise {
  enum polly_premise_kind {
    /* The parameters lie in `set`. */
    POLLY_PREMISE_SET,
    /* The invariants `value` and `other` are equal. */
    POLLY_PREMISE_EQUAL,
    /* `value`, loaded before the region, is still at the origin `address`. */
    POLLY_PREMISE_FRESH,
    /* low <= sum <= high for every point of `set`. */
    POLLY_PREMISE_RANGE,
    /* The original runs `value`, an invariant that may trap, if the parameters
     * lie in `set`, and also if they lie in `first_pass`. Or it runs `other`,
     * which loads from `low` bytes further on, and the two must share a page.
     */
    POLLY_PREMISE_RUNS,
    /* In `set`, the original takes the difference between the pointer of each
     * entry of `table` and the one `high` bytes further on. All are the same,
     * which gives the origin `length` its value. */
    POLLY_PREMISE_LENGTH,
  } kind;
  int position;
  /* The first position whose running depends on it: its own for a branch, that
   * of the loop's header for a test that ends a loop, and INT32_MAX for none.
   */
  int steers_from;
  LLVMValueRef value, other;
  int address, length;
  const struct polly_footprint *table;
  isl_set *set, *first_pass;
  isl_set *when; /* RANGE: as in a box */
  /* RUNS and LENGTH: what might keep the original from doing so in `set`, and
   * in `first_pass`. */
  polly_hazard_list hazards, first_pass_hazards;
  polly_sum sum;
  int64_t low, high;
};

/* The values that an affine function of the counters takes in a domain. */
struct polly_span {
  isl_set *domain;
  polly_poly key;
  isl_pw_aff *function;
  bool picks_rows; /* so its range must be exact, and not just a bound */
  bool measured, has_low, has_high; /* bounds that hold for any parameters */
  long low, high;
};

/* A value of `span`, or 0 if there is none, plus `offset`. */
struct polly_stretch {
  struct polly_span *span;
  polly_poly offset;
};

struct polly_product {
  polly_poly factor;
  struct polly_stretch interval;
  bool is_triangle; /* of a value v in the interval, v * (v - 1) / 2 counts */
};

enum { POLLY_BOUND_BITS = 50 };

/* An interval of numbers, which the check computes. */
struct polly_bound {
  enum polly_bound_kind {
    POLLY_BOUND_CONSTANT, /* from `low` to `high` */
    POLLY_BOUND_VALUE,    /* the invariant `origin` */
    POLLY_BOUND_TERM,     /* the values of `sum` */
    /* What is stored, as `type`, at each `step` in the bytes `sum` past
       `origin`. */
    POLLY_BOUND_SCAN,
    /* Of `left` and `right`. */
    POLLY_BOUND_SUM,
    POLLY_BOUND_PRODUCT,
    POLLY_BOUND_QUOTIENT,
    POLLY_BOUND_MINIMUM,
    POLLY_BOUND_MAXIMUM,
    POLLY_BOUND_EITHER,
    /* Of `left`. */
    POLLY_BOUND_WITHIN,  /* the check fails unless it is from `low` to `high` */
    POLLY_BOUND_INEXACT, /* with room for rounding */
    POLLY_BOUND_FLOOR,
    POLLY_BOUND_TRUNCATE,
  } kind;
  const struct polly_bound *left, *right;
  double low, high;
  int origin;
  polly_sum sum;
  LLVMTypeRef type;
  int64_t step;
  isl_set *when; /* of a scan, as in a box */
};

/* What one access touches: the same bytes of each of a box of cells. */
struct polly_box {
  isl_set *when; /* the parameters for which it runs; NULL if for all */
  struct polly_stretch subscripts[POLLY_MAX_RANK];
  int64_t first_byte, end_byte;
};

struct polly_footprint {
  int base;
  bool written;
  struct polly_rows rows;
  isl_map *columns; /* of each row, if they are far from being the same */
  const struct polly_bound *offset; /* of a look-up, added to `base` */
  bool holds_pointers;              /* and nothing else */
  int rank;
  polly_poly strides[POLLY_MAX_RANK];
  POLLY_LIST(struct polly_box) boxes;
};

/* Two footprints that only the check can show to be apart. */
struct polly_rivals {
  int first, second;
};

/* What one store writes. */
struct polly_stored {
  struct polly_footprint footprint;
  int position;
};

/* Stores whose rows the check goes through together, row by row. */
struct polly_turn {
  POLLY_LIST(const struct polly_stored *) stores;
  bool descending;
};

/* A store that might change the cell of the invariant `load`. In a list, those
 * with the same `stored` are adjacent. */
struct polly_hazard {
  const struct polly_stored *stored;
  int store; /* its number in the model */
  LLVMValueRef load;
  struct polly_footprint cell;
};

/* A value that is used after the region. */
struct polly_result {
  LLVMValueRef value;
  bool is_exit_phi; /* a phi of the block after the region */
  int slot;         /* origin of the address that it is left at */
  int invariant;    /* its origin if no statement writes the slot, or NONE */
  /* Set by the commit: what the caller reads from the slot. */
  LLVMValueRef replacement;
};

struct polly_edge {
  LLVMBasicBlockRef from;
  unsigned successor;
};

struct polly_origin {
  /* By origin index. A number is stood for by some i64. */
  POLLY_LIST(LLVMValueRef) values;
  POLLY_LIST(struct polly_recipe) recipes;
  /* Each invariant instruction of the region that the new code needs, to
   * itself if it is to be repeated, or to another value that it equals. */
  struct polly_table hoisted;

  POLLY_LIST(struct polly_parameter) parameters;
  int64_t parameter_limit; /* on the magnitude of every parameter */
  POLLY_LIST(struct polly_premise) premises;
  POLLY_LIST(struct polly_footprint) footprints;
  POLLY_LIST(struct polly_rivals) rivals;
  POLLY_LIST(struct polly_hazard) hazards;
  /* Those that might change which entries of tables the original reads. */
  polly_hazard_list table_hazards;
  /* The order in which their rows are safe to find, for some parameters. */
  POLLY_LIST(struct polly_turn) turns;
  isl_set *in_turn;
  /* Calls that allocate in each iteration, and that the check makes once. */
  POLLY_LIST(LLVMValueRef) work_arrays;
  bool scans_data; /* for the range of a look-up */

  LLVMBasicBlockRef header; /* of the first loop */
  /* `exit` is set only if the block after the region is the header of a loop.
   */
  struct polly_edge entry, exit;
  POLLY_LIST(LLVMBasicBlockRef) latches;
  int depth; /* of the deepest nest */
  POLLY_LIST(struct polly_result) results;
  /* The lifetime markers of local arrays that begin or end their life in it. */
  POLLY_LIST(LLVMValueRef) lifetimes;
  LLVMBasicBlockRef leaving; /* set by the commit: where new code returns to */
};

#endif
