/* One attempt to model a run of loop nests; docs/model.md has the method.
 *
 * While it lasts, every isl set has `dimensions` counters, of which a block
 * uses those of its loops. Sets that functions return are borrowed unless they
 * are marked, and NULL after isl has failed. */
#ifndef POLLY_ANALYSIS_MODEL_H
#define POLLY_ANALYSIS_MODEL_H
#include "Affine.h"
#include "Region.h"
#include "polly/Detect.h"

enum {
  MAX_INSTRUCTIONS = 4000,
  MAX_WRITES = 160,
  MAX_STATEMENTS = 400,
  MAX_CASES = 24,        /* of the stores in one loop */
  MAX_OPERATIONS = 1500, /* of one statement */
  MAX_PARAMETERS = 24,
  MAX_DISJUNCTS = 8,
  /* In one piece. isl's quota counts steps, and more would make each huge. */
  MAX_DIVISIONS = 4,
  MAX_RECURSION = 400,
};

/* One affine function of an access, for the iterations in `when`. */
struct piece {
  isl_set *when;
  int array;
  isl_multi_aff *subscripts; /* NULL for a look-up */
};

struct access {
  LLVMValueRef instruction, pointer;
  struct block *block;
  bool is_write;
  LLVMTypeRef type;
  int alignment;
  struct term address;
  /* A memset or memcpy gets loops of its own, from `first_loop` on. */
  int extra_depth, first_loop;
  isl_set *domain;
  bool grouped;
  /* Of stores to one cell in all arms of the test that ends `fork`, the last
   * stands for the others. */
  struct block *fork;
  const struct access *merged_into;
  POLLY_LIST(struct piece) pieces;
};

/* A write, or one of the choices of its address. */
struct store {
  const struct access *access;
  const struct polly_stored *stored;
  int array;
  isl_set *when, *domain; /* as in a reference */
  const polly_poly *subscripts;
};

struct placed {
  int position;
  const struct block *block;
  struct polly_statement statement;
};

/* An invariant that is likely to equal `likely`. Without that, it is likely to
 * be small: a stride, or else a dilation. */
struct guess {
  LLVMValueRef value, likely;
  int64_t factor; /* of `likely` */
  bool is_stride;
};

enum progress { UNSEEN, UNDER_WAY, KNOWN };

/* What is known of a value. */
struct fact {
  int position; /* even, and growing in the order of the blocks */
  enum progress term_progress, invariant_progress;
  struct term term;
  struct condition condition;
  LLVMValueRef invariant;
  struct bounds range;
  bool hoisted; /* the check has been told to compute it */
  /* Origin indices, plus one. A switch has an `equality` to test its cases. */
  int pattern, leaf, equality;
  struct access *read, *write;
  struct variable *variable, *snapshot;
};

struct model {
  struct polly_arena *arena;
  isl_ctx *ctx;
  struct graph *graph;
  const struct polly_detect_settings *settings;
  LLVMTargetDataRef layout;
  LLVMContextRef llvm;
  struct polly_scop *scop;
  struct polly_origin *origin;
  struct polly_refusal refusal; /* the first one */
  bool takes_hint;              /* it is also the latest */
  int recursion, stamp;

  /* Guess.c */
  POLLY_LIST(struct guess) steps;

  struct polly_table guesses; /* from invariants to their guess */
  bool is_version; /* other values of `steps` get a model of their own */

  /* Region.c */
  struct loop *start;
  struct block *exit;
  POLLY_LIST(struct block *) blocks;
  POLLY_LIST(struct loop *) nests; /* the outermost loops */
  struct polly_table places, facts;
  value_list loads, stores; /* for Invariant.c */
  int outside_loads;
  value_list cells; /* loads whose cells no store may reach */

  /* Affine.c */
  int dimensions;
  isl_space *space;
  isl_set *universe;
  POLLY_LIST(struct atom) atoms;
  int halves[POLLY_MAX_DEPTH]; /* for Packed.c */
  POLLY_LIST(struct polly_span *) spans;
  POLLY_LIST(const char *) names;

  isl_set *context;
  POLLY_LIST(struct access *) accesses;

  POLLY_LIST(struct store) written;
  struct polly_table bound_needs;          /* for Lookup.c */
  struct polly_table occasions;            /* from a domain to its parameters */
  POLLY_LIST(struct variable *) variables; /* those that are read */
  POLLY_LIST(struct placed) statements;
};

/* Model.c. Records the first refusal, and returns false. */
bool polly_refuse(struct model *m, LLVMValueRef location, const char *name,
                  const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Adds to the refusal just made what would help, and returns false. */
bool polly_hint(struct model *m, const char *hint);
bool polly_model_build(struct model *m);
struct fact *polly_fact(struct model *m, LLVMValueRef value);
enum errno_effect polly_errno_effect(struct model *m, LLVMValueRef value);
int polly_origin_add(struct model *m, LLVMValueRef value,
                     enum polly_recipe_kind kind, polly_poly number);
/* The origin of an invariant, and that of a value that is only a pattern. */
int polly_leaf(struct model *m, LLVMValueRef value);
int polly_pattern(struct model *m, LLVMValueRef value);
int polly_number(struct model *m, polly_poly number);
/* A new invariant. The check fails if the division leaves a remainder. */
polly_poly polly_exact_quotient(struct model *m, polly_poly dividend,
                                polly_poly divisor);
/* If `origin` is such a quotient of a loaded stride by a constant: that stride.
 * Else POLLY_NONE. */
int polly_divided_stride(struct model *m, int origin, int64_t *divisor);
/* Rounded down. For either, the check fails if the divisor is not positive. */
polly_poly polly_floor_quotient(struct model *m, polly_poly dividend,
                                polly_poly divisor);
polly_poly polly_power_of_two(struct model *m, polly_poly exponent);
struct polly_type polly_type_of(struct model *m, LLVMTypeRef type);
/* `prefix` and the IR's name if that is wanted, else `prefix` and `number`. */
const char *polly_unique_name(struct model *m, const char *prefix,
                              LLVMValueRef value, int number);
int polly_add_array(struct model *m, struct polly_array array,
                    LLVMValueRef named_after);

/* Invariant.c. If `value` is fixed during the region, provided that the check
 * passes: the one value that stands for it and its equals. Otherwise NULL. */
LLVMValueRef polly_invariant(struct model *m, LLVMValueRef value);
void polly_find_earlier_loads(struct model *m);
bool polly_same_cell(struct model *m, LLVMValueRef a, LLVMValueRef b);
/* Has the check compute an invariant; or what `load` would read at the start
 * of the region. */
bool polly_hoist(struct model *m, LLVMValueRef value);
/* Is `value` invariant with no load or trap of the region in it? */
bool polly_is_free_invariant(struct model *m, LLVMValueRef value);
bool polly_can_hoist(struct model *m, LLVMValueRef value);

/* Table.c. */
bool polly_same_path(struct path a, struct path b);
/* Of the entries that `offset` steps through: their size, as a divisor of
 * `others`; where in one it points; and to which. */
int64_t polly_entry_size(polly_poly offset, int64_t others);
int64_t polly_entry_field(polly_poly offset, int64_t size);
polly_poly polly_entry_index(polly_poly offset, int64_t size);
/* Can the check go through just those entries with a loop for each level? */
bool polly_picks_box(struct model *m, isl_set *domain,
                     const polly_poly *subscripts, int levels);
/* Does `load`, or one like it in another arm, run throughout its domain? */
bool polly_surely_runs(struct model *m, const struct access *load);
/* If the invariant `pointer` was loaded from the table at `base`: that row. */
struct term polly_as_row(struct model *m, struct term pointer,
                         LLVMValueRef base);

/* Access.c. */
bool polly_find_accesses(struct model *m);
bool polly_is_written(struct model *m, LLVMValueRef base);

/* Footprint.c. The parameters for which `domain` is not empty; NULL if that is
 * all. */
isl_set *polly_occasion(struct model *m, isl_set *domain);
struct polly_footprint polly_cell_footprint(struct model *m, LLVMValueRef load);

/* Rivals.c. */
bool polly_may_overlap(struct model *m, const struct polly_footprint *a,
                       const struct polly_footprint *b);
bool polly_find_rivals(struct model *m);
bool polly_fears_overlap(struct model *m);

/* Allocation.c. */
LLVMValueRef polly_work_array(struct model *m, LLVMValueRef pointer);
/* Does `call` allocate or free one? */
bool polly_manages_work_array(struct model *m, LLVMValueRef call);
bool polly_add_work_array(struct model *m, LLVMValueRef allocation);

/* EarlyExit.c. */
bool polly_may_end_early(struct model *m, const struct loop *loop);

/* Guess.c. */
void polly_find_steps(struct model *m);
/* Asks for a version in which the sizes with these origins are equal. */
void polly_propose_equal(struct model *m, int x, int y);
void polly_adopt_guess(struct model *m, struct guess guess);
/* Makes `m` that version of `general`; false if only the general one is left.
 */
bool polly_guess(struct model *m, const struct model *general, int version);

/* Types.c. Holds for any two iterations. */
bool polly_types_differ(struct model *m, LLVMValueRef load, LLVMValueRef store);
/* Is it to a lone int that is no size, at an address given from elsewhere? */
bool polly_may_be_errno(struct model *m, const struct access *access);

/* Hazard.c. */
bool polly_find_hazards(struct model *m);

/* Turns.c. Returns a store for which it finds no turn, or NULL. */
const struct store *polly_find_turns(struct model *m);

/* Statement.c. */
bool polly_find_statements(struct model *m);

/* Rounding.c. Refuses statements whose bits depend on what -O3 unrolls. */
bool polly_rounds_predictably(struct model *m);

/* Unroll.c. */
void polly_unroll_periods(struct model *m);
void polly_drop_collapsed_loops(struct model *m);

/* Finish.c. */
void polly_rank_temporaries(struct model *m);
bool polly_finish(struct model *m);

#endif
