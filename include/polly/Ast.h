/* A plan lowered to loops, conditions and addresses: all that emitting needs,
 * with no isl object left. */
#ifndef POLLY_AST_H
#define POLLY_AST_H
#include "polly/Plan.h"
#include "polly/Tree.h"

/* The variables of formulas. The first two tell the instances of a register
 * tile apart; the rest belong to loops. */
enum {
  POLLY_COPY,
  POLLY_LANE,
  POLLY_FIRST_VARIABLE,
  POLLY_MAX_VARIABLES =
      POLLY_FIRST_VARIABLE + 2 * POLLY_MAX_LEVELS + POLLY_MAX_DEPTH,
};

struct polly_dimension {
  int counter;
  int level; /* of the loop whose tile it spans, else POLLY_NONE */
  struct polly_amount *lowest, *stride;
  struct polly_amount *slab_stride; /* if cut into slivers */
};

/* Where a temporary lives. */
struct polly_storage {
  const struct polly_temporary *temporary;
  int index; /* in `polly_plan.storage` */
  int array; /* POLLY_NONE if the planner made it */
  /* NULL if in registers: then one for each copy and each lane, if it tells
   * those apart. */
  struct polly_amount *bytes;
  bool by_copy, by_lane;
  bool is_shared; /* by all threads; otherwise each has its own */
  /* The loop in one iteration of which it lives and dies, by depth and first
   * leaf; depth 0 is the whole plan. */
  int depth, first_leaf;
  POLLY_LIST(struct polly_dimension) dimensions;
  struct polly_amount *lowest; /* of an expansion's offsets */
};

/* (index - lowest + constant + per_copy * copy + per_lane * lane) strides. */
struct polly_term {
  struct polly_formula index;
  const struct polly_amount *lowest; /* may be NULL */
  long constant, per_copy, per_lane;
  struct polly_stride stride;
  const struct polly_amount *scratch_stride; /* replaces `stride` */
};

/* A reference, as an address. */
struct polly_cell {
  const struct polly_reference *reference;
  const struct polly_storage *storage; /* for a temporary */
  int rank;
  struct polly_term *terms;
  /* Cells of a family differ only in their terms' constants. */
  const struct polly_cell *family;
  bool by_copy, by_lane;
  bool is_irregular; /* an `index` itself involves the copy or the lane */
  /* Where some instance of the register tile needs it. */
  const struct polly_condition *guard;
  bool is_streamed;         /* its lines are worth asking for ahead */
  enum polly_layout layout; /* of lanes whose step is not constant */
  int predicate; /* equal under the same test on data; POLLY_NONE for none */
};

/* A piece, for all the instances of a register tile. */
struct polly_step {
  const struct polly_work *work;
  bool is_serial;
  const struct polly_condition *guard;
  /* By operation, for those that have one. */
  struct polly_cell **reads;
  struct polly_formula *indices;
  const struct polly_condition **tests;
  struct polly_cell *write;
  int depth;
  struct polly_formula *counters;
};

struct polly_shape {
  int copies, vectors, lanes;
  bool is_independent;
};

struct polly_ast {
  enum polly_ast_kind {
    POLLY_AST_DECLARE, /* `storage` holds nothing of value from here */
    POLLY_AST_BLOCK,   /* `steps`, for a register tile of `shape` */
    POLLY_AST_IF,      /* `body` if `condition`, else `other` */
    /* `variable` goes through `range`. A tile also sets the next variable to
     * its last value. A jammed or vector loop runs `body` where `condition`
     * holds, and elsewhere goes through the same values with `other`.
     * If there is a `storage`, the loop ends once it is false all over `shape`.
     */
    POLLY_AST_LOOP,
  } kind;
  struct polly_ast *next, *body, *other;
  const struct polly_storage *storage;
  struct polly_shape shape;
  POLLY_LIST(struct polly_step) steps;
  const struct polly_condition *condition;
  const struct polly_node *loop;
  int variable;
  int aligned_to; /* a variable, or POLLY_NONE */
  const struct polly_range *range;
  bool is_finished; /* LLVM should neither vectorize nor unroll it */
};

/* The plan gains only if the amount is at least the minimum. */
struct polly_threshold {
  struct polly_amount *amount;
  long minimum;
};

/* Rows that are about a multiple of 4 KB apart evict each other from L1. A plan
 * with such rows in its lanes then gains only if there are enough, or never. */
struct polly_crowding {
  const struct polly_stride *stride; /* NULL if the plan does not mind */
  struct polly_threshold rows;
};

/* A scop whose loops have other counters than those of the model. */
struct polly_rebased {
  const struct polly_scop *scop;
  const struct polly_dependences *dependences;
  isl_multi_aff **counters; /* by statement: the model's, from these */
  POLLY_LIST(struct polly_threshold) thresholds;
};

/* The amount times the factor. */
struct polly_estimate {
  struct polly_amount *amount;
  double factor;
};

/* The cycles of work that pay for waking a thread, and for its wait at one
 * barrier. */
enum { POLLY_THREAD_CYCLES = 200000, POLLY_BARRIER_CYCLES = 4000 };

/* A tile that marks progress may shrink this many times for a large team. */
enum { POLLY_PROGRESS_SHRINK = 4 };

struct polly_plan {
  const struct polly_scop *scop;
  const struct polly_node *tree;
  const struct polly_path *paths;
  const struct polly_ast *ast;
  POLLY_LIST(struct polly_storage *) storage;
  POLLY_LIST(struct polly_threshold) thresholds;
  struct polly_crowding crowding;
  const struct polly_rebased *rebased; /* if `scop` is not the model */
  isl_schedule *given; /* the order that it was asked to follow, if any */

  const struct polly_thread_settings *threads; /* NULL if it uses none */
  const struct polly_plan *serial; /* for one thread, if that gains too */
  int least_threads;               /* that beat one */
  POLLY_LIST(struct polly_estimate)
  shared_cycles, barriers, written_bytes; /* to be summed */
};

/* Fills in `storage`, from `paths`. */
void polly_plan_allocate(struct polly_plan *plan);
const struct polly_storage *
polly_plan_storage(const struct polly_plan *plan,
                   const struct polly_temporary *temporary);

/* A leaf in the coordinates of the loops around it. */
struct polly_placement {
  const struct polly_path *path;
  int variables[POLLY_MAX_LEVELS + 1]; /* by level; then the first unused */
  isl_multi_aff *counters;             /* from the variables */
  isl_set *instances;                  /* a set of variables */
};
/* One for each of the plan's leaves, all in one space. */
const struct polly_placement *polly_plan_place(const struct polly_plan *plan);

/* Is a leaf likely to wait for the lines of that reference? */
bool polly_is_streamed(const struct polly_path *path,
                       const struct polly_reference *reference);

/* `guard` is where the leaf runs, simplified under `context`. */
struct polly_step polly_step_lower(const struct polly_plan *plan,
                                   const struct polly_placement *placement,
                                   __isl_keep isl_set *guard,
                                   __isl_keep isl_set *context);
/* Fills in the families and predicates of a block's cells. */
void polly_block_relate(struct polly_arena *arena, struct polly_ast *block);

/* Fills in `ast`, from `tree`, `paths` and `storage`. */
void polly_plan_lower(struct polly_plan *plan);

#endif
