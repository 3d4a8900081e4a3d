/* Statements as the planner sees them: with the facts that it asks for again
 * and again worked out once, and free to be split and rewritten. */
#ifndef POLLY_PIECE_H
#define POLLY_PIECE_H
#include "polly/Scop.h"
#include "polly/Target.h"

#include <limits.h>

/* A set of a statement's counters, one bit each. */
typedef unsigned polly_counters;
#define POLLY_BIT(counter) ((counter) < 0 ? 0U : 1U << (counter))

/* An array with a cell for each value of `counters`, which mean the same in
 * every statement that uses it. Lowering finds it registers or memory. */
struct polly_temporary {
  polly_counters counters;
  struct polly_type type;
  /* Made by the planner: dead outside the innermost loop around its uses. */
  bool is_local;
  bool is_pack;
  int contiguous; /* laid out last; POLLY_NONE for the counter of the lanes */
  int sliver;     /* if not 0, cut that counter into slabs this wide */
};

/* Copies of an array of the program's, one for each value of `counter` in the
 * tile whose origin is `block`. That counter is their last subscript. */
struct polly_expansion {
  struct polly_temporary temporary; /* stands for their storage */
  const struct polly_expansion *next;
  int array, counter, copies;
  isl_id *block;
  const struct polly_piece *offsets; /* of the array's cells, in elements */
};

/* A step that is not a compile-time constant. */
#define POLLY_FAR LONG_MAX

struct polly_reference {
  const struct polly_access *access;       /* NULL for a temporary */
  const struct polly_temporary *temporary; /* NULL for memory */
  const struct polly_expansion *expansion; /* if not the array itself */
  int array;                               /* POLLY_NONE if local */
  struct polly_type type;
  polly_counters varies;
  long steps[POLLY_MAX_DEPTH]; /* bytes moved when a counter goes up by 1 */
  int rank;
  struct polly_subscript {
    long coefficients[POLLY_MAX_DEPTH], constant;
    long stride;         /* bytes, or POLLY_FAR */
    polly_counters slow; /* those in a `polly_formula_slow_quotient` */
  } *subscripts;
};

/* What a statement computes. Only operations that set errno or lead to `value`
 * or `guard` are live. */
struct polly_work {
  const char *name;
  int op_count;
  struct polly_op *ops;
  bool *live;
  polly_counters *varies; /* for each operation */
  /* For each, and then for the write: a test on data may nearly always skip it.
   */
  const bool *is_rare;
  POLLY_LIST(const struct polly_reference *) reads;
  const struct polly_reference *write;
  int value, guard;
  /* The narrowest access that depends on data, here and in the source, or 0. */
  int mask_bits, source_mask_bits;
  /* If `value` only folds operation `term` into operation `old`, which reads
   * the cell written, and the order of the terms has been set free. */
  struct polly_fold {
    bool exists;
    int old, term;
  } fold;
};

/* Some instances of a statement, in the statement's own counters. */
struct polly_piece {
  const struct polly_piece *parent; /* what this was cut or derived from */
  const struct polly_statement *statement;
  int index; /* of the statement; POLLY_NONE for a copy that we added */
  const struct polly_work *work;
  isl_set *domain;
  /* A copy runs once for all the values of these counters in its tile. */
  polly_counters dropped;
  /* How many values each counter takes: exactly, for those in `known`, else
   * a typical number. */
  double extents[POLLY_MAX_DEPTH];
  polly_counters known;
  uint64_t
      parameters[POLLY_MAX_DEPTH]; /* that bound each counter, a bit each */
  /* For each counter, those that its bounds depend on or that depend on it. */
  polly_counters coupled[POLLY_MAX_DEPTH];
  bool is_border; /* the thin part of a statement that was cut at a clamp */
  const struct polly_expansion *expansions; /* of the block that it is in */
  polly_counters recurrent; /* along which it waits for its own results */
};

/* One piece for each statement of `scop`. */
struct polly_piece *polly_pieces_of(const struct polly_scop *scop);

/* Fills in what those pieces say of their extents and bounds. */
void polly_pieces_estimate(const struct polly_scop *scop,
                           struct polly_piece *pieces);

/* A child of `piece` that is like it in everything. */
struct polly_piece *polly_piece_derive(struct polly_arena *arena,
                                       const struct polly_piece *piece);

/* Is `piece` that one, or derived from it? */
bool polly_piece_descends(const struct polly_piece *piece,
                          const struct polly_piece *ancestor);

/* `temporaries` holds, by array, the one reference that serves every use. */
const struct polly_reference *
polly_reference_for(const struct polly_scop *scop,
                    const struct polly_access *access,
                    struct polly_reference **temporaries);
/* The reference to a new temporary. */
struct polly_reference *
polly_temporary_reference(struct polly_arena *arena,
                          struct polly_temporary description);

/* A copy that writes operation `op` of `piece` to `destination`. */
const struct polly_piece *
polly_piece_save(struct polly_arena *arena, const struct polly_piece *piece,
                 int op, const struct polly_reference *destination,
                 polly_counters dropped);
/* A copy from one reference of `piece` to another. */
const struct polly_piece *
polly_piece_move(struct polly_arena *arena, const struct polly_piece *piece,
                 const struct polly_reference *source,
                 const struct polly_reference *destination,
                 polly_counters dropped);
/* `piece`, but reading the value of operation `op` from `source`. */
const struct polly_piece *
polly_piece_reload(struct polly_arena *arena, const struct polly_piece *piece,
                   int op, const struct polly_reference *source);
/* `piece`, but with `to` in the place of the reference `from`. */
const struct polly_piece *
polly_piece_redirect(struct polly_arena *arena, const struct polly_piece *piece,
                     const struct polly_reference *from,
                     const struct polly_reference *to);

/* `piece`, free to fold its terms in any order. */
struct polly_piece *polly_piece_fold(struct polly_arena *arena,
                                     const struct polly_piece *piece,
                                     struct polly_fold fold);

/* LookUp.c: where a look-up's cells lie as a counter goes up. */
enum polly_layout {
  POLLY_SCATTERED,
  POLLY_ADJACENT,
  POLLY_NEAR, /* probably */
};
enum polly_layout polly_look_up_layout(const struct polly_work *work, int index,
                                       int counter);
/* Does the counter move a reference along its row, but by a quotient, as in
 * a[y][x / 2]? Its cells are then near, like a look-up's. */
bool polly_is_stretched(const struct polly_reference *reference, int counter);
/* Can that many cells be picked from a window of two vectors? */
bool polly_can_pick(const struct polly_target *target, struct polly_type type,
                    int lanes);

/* Subtotals.c: for a work that has not been analysed yet. */
void polly_work_add_subtotals(struct polly_arena *arena,
                              struct polly_work *work);

/* Guards.c: what `polly_work.is_rare` holds. */
const bool *polly_work_rare_operations(struct polly_arena *arena,
                                       const struct polly_work *work);
/* Keeps the guards that matter, on the operations that need them. */
void polly_work_settle_guards(struct polly_work *work);

/* The reference that a live operation reads, else NULL. */
const struct polly_reference *polly_work_read(const struct polly_work *work,
                                              int op);
/* The same for `index` below `op_count`, and the write for `op_count`. */
const struct polly_reference *
polly_work_reference(const struct polly_work *work, int index);
/* What a reference needs storage for, or NULL. */
const struct polly_temporary *
polly_reference_storage(const struct polly_reference *reference);
/* The copies that `piece` has in the place of `array`, or NULL. */
const struct polly_expansion *
polly_piece_expansion(const struct polly_piece *piece, int array);
bool polly_work_uses(const struct polly_work *work,
                     const struct polly_temporary *temporary);
bool polly_same_array(const struct polly_reference *a,
                      const struct polly_reference *b);
/* The same cell for the same values of the counters? */
bool polly_references_coincide(const struct polly_reference *a,
                               const struct polly_reference *b);
/* The bits that operation `index` takes in a lane: 16 for arithmetic on
 * integers that are known to be that small, whatever their type. */
int polly_work_lane_bits(const struct polly_work *work, int index);
/* Is it a division of integers that our lanes do in floating point? */
bool polly_work_divides_as_doubles(const struct polly_work *work, int index);
/* Can its instances be put in the lanes of vectors? */
bool polly_work_has_vector_form(const struct polly_work *work);

/* The instances of `piece` to the cells of memory that `reference` touches. */
__isl_give isl_map *polly_piece_cells(const struct polly_piece *piece,
                                      const struct polly_reference *reference);

#endif
