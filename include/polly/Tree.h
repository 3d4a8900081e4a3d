/* An order for pieces, as a tree of loops. Trees are never changed once built,
 * so candidates share their subtrees. */
#ifndef POLLY_TREE_H
#define POLLY_TREE_H
#include "polly/Amount.h"
#include <isl/id.h>

enum { POLLY_MAX_LEVELS = 32 };

/* What a loop enumerates for `piece` and everything derived from it. */
struct polly_binding {
  const struct polly_piece *piece;
  int counter;  /* the one that the loop cuts up or fixes; may be POLLY_NONE */
  isl_aff *row; /* if more than that counter: a function of all of them */
};

/* One coordinate that several pieces have in common. */
struct polly_axis {
  POLLY_LIST(struct polly_binding) bindings;
};

struct polly_node {
  enum polly_node_kind {
    POLLY_LEAF,
    POLLY_SEQUENCE,
    POLLY_LOOP, /* over the values of `axis`, one at a time */
    POLLY_TILE, /* over runs of `size` values; a loop inside goes through them
                 */
    /* These two take several values at a time and run their body once for all
     * of them. Adjacent leaves run copy by copy, each for all of its lanes. A
     * path has at most one of each. */
    POLLY_JAM,
    POLLY_VECTOR,
  } kind;
  int leaf_count;
  POLLY_LIST(const struct polly_node *) children; /* one in a loop */

  const struct polly_piece *piece;
  bool is_serial;  /* the leaf runs lane by lane */
  bool is_exposed; /* other copies or lanes read what it writes */

  const struct polly_axis *axis;
  struct polly_amount *size;
  /* If set, a parameter of the domains below, which is the tile's origin. */
  isl_id *origin;
  bool has_copies; /* a tile whose iterations have their own work arrays */
  bool is_strip;   /* a tile that only keeps the nests inside it in step */
  int factor;      /* copies, or vectors */
  /* In a plain loop: what we expect LLVM's own vectorizer to use. */
  int lanes;
  int edge_lanes; /* or copies, for values that do not fill a register tile */
  bool is_independent; /* no dependence joins two copies */
  /* A register loop may start early, with what is before its range masked. */
  enum polly_start {
    POLLY_START_FIRST,
    POLLY_START_TILE,    /* on a step from the origin of its counter's tile */
    POLLY_START_ADDRESS, /* where its first store is aligned */
  } start;

  /* In a plan for threads, each path has loops that all go through together,
   * then the tiles of one phase, then loops that are a thread's own. */
  enum polly_sharing {
    POLLY_OWN,
    POLLY_TOGETHER,
    POLLY_ALONE, /* one tile, for the calling thread */
    POLLY_DEALT, /* independent tiles, each for one thread */
    /* Tiles for one thread after another. Each runs a tile of the PROGRESS loop
     * inside once the stage before it is past that tile's values. */
    POLLY_STAGES,
    POLLY_PROGRESS,
  } sharing;
  int unit;        /* such a tile may shrink to a multiple of this */
  int least_share; /* if not 0: rather cut the next tile than go below this */
  bool is_uneven;  /* its values differ in work */
};

/* A leaf and the loops around it, outermost first. */
struct polly_path {
  const struct polly_node *leaf;
  int depth;
  const struct polly_node *loops[POLLY_MAX_LEVELS];
  const struct polly_binding *bindings[POLLY_MAX_LEVELS];
  /* Loops on two paths are the same loop only if these agree. */
  int first_leaves[POLLY_MAX_LEVELS];
  int run; /* equal for leaves with no loop between them */
};

struct polly_node *polly_node_leaf(struct polly_arena *arena,
                                   const struct polly_piece *piece);
/* Either may be NULL. Sequences are flattened. */
const struct polly_node *polly_then(struct polly_arena *arena,
                                    const struct polly_node *first,
                                    const struct polly_node *second);
struct polly_node *polly_wrap(struct polly_arena *arena,
                              enum polly_node_kind kind,
                              const struct polly_axis *axis,
                              const struct polly_node *body);
struct polly_node *polly_tile(struct polly_arena *arena,
                              const struct polly_axis *axis,
                              struct polly_amount *size,
                              const struct polly_node *body);
/* Plain loops over `counters`, which mean the same in all leaves of `body`. */
const struct polly_node *polly_loops_over(struct polly_arena *arena,
                                          polly_counters counters,
                                          const struct polly_node *body);
/* A loop like `loop` around another body. */
struct polly_node *polly_rewrap(struct polly_arena *arena,
                                const struct polly_node *loop,
                                const struct polly_node *body);

void polly_axis_bind(struct polly_arena *arena, struct polly_axis *axis,
                     const struct polly_piece *piece, int counter,
                     __isl_take isl_aff *row);
/* NULL if the axis knows neither `piece` nor an ancestor. */
const struct polly_binding *polly_axis_find(const struct polly_axis *axis,
                                            const struct polly_piece *piece);
__isl_give isl_aff *polly_binding_row(const struct polly_binding *binding);

/* The source loop of the bound counter, if it may end early; else NULL. */
const struct polly_loop *polly_exit_of(const struct polly_scop *scop,
                                       const struct polly_binding *binding);

/* The values that one iteration of a jammed or vector loop covers. */
int polly_node_width(const struct polly_node *loop);

/* The paths of all `tree->leaf_count` leaves, in order. NULL if too deep. */
struct polly_path *polly_paths(struct polly_arena *arena,
                               const struct polly_node *tree);
int polly_shared_levels(const struct polly_path *a, const struct polly_path *b);
/* Of `count` paths inside `level` common loops: how many go through the first
 * loop there, or make up the first run of leaves. */
int polly_next_child(const struct polly_path *paths, int count, int level);
/* The level of the innermost loop of that kind, or POLLY_NONE. */
int polly_path_find(const struct polly_path *path, enum polly_node_kind kind);
/* Is its innermost loop skewed? */
bool polly_path_is_wavefront(const struct polly_path *path);
/* Is it in a time tile or a strip, whose sides move with an outer loop? */
bool polly_path_leans(const struct polly_path *path);
/* The level of the tile with that origin, or POLLY_NONE. */
int polly_path_block(const struct polly_path *path, isl_id *origin);
/* The level at which the path's phase begins. */
int polly_path_phase(const struct polly_path *path);

#endif
