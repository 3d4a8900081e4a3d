/* What the files that search for a plan share. */
#ifndef POLLY_PLANNER_H
#define POLLY_PLANNER_H
#include "polly/Ast.h"

struct polly_planner {
  const struct polly_scop *scop;
  struct polly_arena *arena;
  const struct polly_target *target;
  const struct polly_plan_settings *settings;
  long *effort; /* what is left for pricing kernels, which isl does not see */
};

/* Takes the effort of pricing `ops` operations; false once there is none. */
static inline bool polly_spend(const struct polly_planner *planner, long ops) {
  *planner->effort -= (ops + 16) * (ops + 16);
  return *planner->effort > 0;
}

/* Which distances occur. */
enum { POLLY_BACKWARD = 1, POLLY_FORWARD = 2 };

/* A dependence between pieces. At level n, it keeps only the pairs that agree
 * on their first n counters. */
struct polly_edge {
  int source, sink;
  enum polly_dependence_kind kind;
  int array;
  isl_map *pairs[POLLY_MAX_DEPTH + 1]; /* NULL if empty or not yet known */
  int known_levels;
  /* From a piece to itself: the counters along which alone it has pairs. None
   * for an anti dependence, as a vector is read before it is written. */
  polly_counters carried;
  unsigned char signs[POLLY_MAX_DEPTH][POLLY_MAX_DEPTH][POLLY_MAX_DEPTH];
};

struct polly_choice {
  const struct polly_node *tree; /* NULL if there is none */
  double cost;
};

static inline struct polly_choice polly_cheaper(struct polly_choice a,
                                                struct polly_choice b) {
  return b.tree && b.cost < a.cost ? b : a;
}

struct polly_solved {
  uint64_t members;
  int level;
  struct polly_choice choice;
};

struct polly_fed {
  uint64_t members;
  int level, reader;
  const struct polly_reference *read;
  bool answer;
};

struct polly_bound {
  int piece, counter;
  bool is_upper;
  isl_aff *value;
};

/* Pieces in source order, and the dependences between them. */
struct polly_graph {
  const struct polly_planner *planner;
  POLLY_LIST(const struct polly_piece *) pieces;
  POLLY_LIST(struct polly_edge *) edges;
  /* Answers that are asked for many times. */
  POLLY_LIST(struct polly_solved) solved;
  POLLY_LIST(struct polly_fed) fed;
  POLLY_LIST(struct polly_bound) bounds;

  bool is_split;    /* the pieces are parts of statements */
  bool is_expanded; /* they run in a block, with copies of work arrays */
};

/* Some pieces of a graph, inside `level` source loops that they all share. */
struct polly_group {
  struct polly_graph *graph;
  uint64_t members;
  int level;
};
/* The same members within one iteration of their loop. */
static inline struct polly_group polly_group_inside(struct polly_group group) {
  return (struct polly_group){group.graph, group.members, group.level + 1};
}
#define POLLY_MEMBER(piece) ((uint64_t)1 << (piece))
/* The first member from `start` on, else POLLY_NONE. */
static inline int polly_next_member(uint64_t members, int start) {
  members = start < POLLY_MAX_PIECES ? members >> start : 0;
  return members ? start + __builtin_ctzll(members) : POLLY_NONE;
}
// NOLINTBEGIN(bugprone-macro-parentheses): `piece` is being declared.
#define POLLY_FOR_MEMBERS(piece, members)                                      \
  for (int piece = polly_next_member(members, 0); piece != POLLY_NONE;         \
       piece = polly_next_member(members, piece + 1))
// NOLINTEND(bugprone-macro-parentheses)

/* Graph.c */
struct polly_graph *polly_graph_of(const struct polly_planner *planner,
                                   const struct polly_dependences *dependences);
/* A graph of `parts`, each derived from a member, in the members' order. */
struct polly_graph *polly_graph_split(struct polly_group group,
                                      const struct polly_piece **parts,
                                      int count);
/* The group in which `parts`, by member, use copies of some arrays. */
struct polly_group polly_group_expand(struct polly_group group,
                                      const struct polly_piece **parts);
/* The pairs of an edge that lie within the group; NULL if there are none. */
isl_map *polly_edge_pairs(struct polly_group group, struct polly_edge *edge);
/* Those of them, which must exist, in which `read` gets the cell written. */
__isl_give isl_map *polly_edge_feeding(struct polly_group group,
                                       struct polly_edge *edge,
                                       const struct polly_reference *read);
/* The members that write the array of `reference`. */
uint64_t polly_group_writers(struct polly_group group,
                             const struct polly_reference *reference);
/* The signs of the distances along `axis` over the group's edges, or over those
 * that carry values of `array`, if given. */
int polly_group_signs(struct polly_group group, const struct polly_axis *axis,
                      int array);
int polly_edge_signs(struct polly_group group, struct polly_edge *edge,
                     int source_counter, int sink_counter);
/* Does the piece depend on itself along that counter alone? */
bool polly_piece_carries(struct polly_group group, int piece, int counter);
/* The smallest groups that can run one after the other. Returns how many. */
int polly_group_distribute(struct polly_group group, uint64_t *parts);
/* The deepest member; of those, the first that accumulates. */
int polly_group_main(struct polly_group group);
/* The source loop at the group's level, if all members lie in it. */
const struct polly_axis *polly_group_loop(struct polly_group group);
/* A bound on a counter of the main piece in the parameters alone, or NULL. */
isl_aff *polly_group_bound(struct polly_group group, int counter,
                           bool is_upper);
static inline const struct polly_piece *polly_member(struct polly_group group,
                                                     int piece) {
  return group.graph->pieces.at[piece];
}

/* Commute.c: marks the folds whose order is worth setting free. */
void polly_free_folds(const struct polly_planner *planner,
                      struct polly_piece *pieces);
/* If updates by the two pieces may have been set free: the counters on which
 * such pairs agree. */
#define POLLY_NO_FREE_ORDER (~0U)
polly_counters polly_free_order(const struct polly_piece *a,
                                const struct polly_piece *b);
/* The pairs of a dependence whose order matters, or NULL. */
isl_map *polly_pairs_to_keep(const struct polly_planner *planner,
                             const struct polly_piece *pieces,
                             const struct polly_dependence *dependence);

/* Rebase.c: the same statements in other counters, or NULL. */
const struct polly_rebased *
polly_rebase(struct polly_group all,
             const struct polly_dependences *dependences);

/* Tabulate.c: makes members read repeated calls from tables, and drops those
 * that have nothing else to do. Returns the loops that fill them, or NULL. */
const struct polly_node *polly_tabulate(struct polly_group *all);

/* Axes.c: by counter of the main piece, an axis through all members along
 * which no dependence goes backward, or NULL. */
void polly_group_axes(struct polly_group group, const struct polly_axis **axes);

/* Finds, by member, the counter that goes with `counter` of the main piece and
 * is not `taken`, which may be NULL. Returns the members that have one. */
uint64_t polly_group_match(struct polly_group group, int counter,
                           const polly_counters *taken, int *counters);
/* NULL if a dependence goes backward along those counters. */
const struct polly_axis *polly_plain_axis(struct polly_group group,
                                          const int *counters);

/* Slope.c: such an axis, made legal by shifting each member and by leaning
 * with the group's own loop if that is time. NULL if that does not do it. */
const struct polly_axis *polly_sloped_axis(struct polly_group group,
                                           const struct polly_node *step,
                                           int counter, bool has_time);

/* Other sizes than the typical ones. Unknown extents that have the
 * parameters of one of the `counters` of `piece` are at most `limit`, and the
 * rest at most `other_limit`. A limit of 0 is none. */
struct polly_scale {
  const struct polly_piece *piece;
  polly_counters counters;
  double limit, other_limit;
  bool grows;      /* the first are at least `limit` instead */
  bool is_crowded; /* the rows in the lanes share a set of L1 */
  bool streams;    /* prefetching hides the misses of L1 */
};
double polly_scaled_extent(const struct polly_piece *piece, int counter,
                           struct polly_scale scale);

/* Cost.c: in cycles. */
double polly_tree_cost(const struct polly_planner *planner,
                       const struct polly_node *tree, struct polly_scale scale);
struct polly_choice polly_priced(const struct polly_planner *planner,
                                 const struct polly_node *tree);

/* The iterations of each loop on a path. */
struct polly_trips {
  const struct polly_path *path;
  /* By level: how often that loop, or the leaf, starts, and how many values of
   * each counter it then covers. */
  double starts[POLLY_MAX_LEVELS + 1];
  double spans[POLLY_MAX_LEVELS + 1][POLLY_MAX_DEPTH];
  /* Of the leaf: all of them, and with a narrow one as part of a wide one. */
  double iterations, runs;
  bool is_scaled; /* to other sizes than the typical ones */
  double masked;  /* the part of them that has lanes off */
  bool is_crowded;
};
/* Cycles.c: the time that `count` adjacent leaves spend in the core. */
double polly_run_cycles(const struct polly_planner *planner,
                        const struct polly_trips *leaves, int count,
                        const struct polly_trips *all, int all_count);
/* SideBySide.c: how many terms over adjacent cells an integer sum has in each
 * iteration; 0 if too few for LLVM to put in a vector. */
int polly_terms_side_by_side(const struct polly_piece *piece);
/* Traffic.c: the time that they all spend on cache misses. */
double polly_traffic_cycles(const struct polly_planner *planner,
                            const struct polly_trips *leaves, int count,
                            bool streams);

/* Search.c */
struct polly_choice polly_search(struct polly_group group);

/* Source.c: would LLVM vectorize the group's loop, reordering sums where it
 * may? */
bool polly_llvm_can_vectorize(struct polly_group group);
/* A loop that LLVM may go on to vectorize with so many lanes. */
struct polly_choice polly_plain_loop(const struct polly_planner *planner,
                                     const struct polly_axis *axis,
                                     const struct polly_node *body, int lanes);
/* Does an innermost loop add fused products into one cell, in order, on a
 * target where LLVM takes them apart? */
bool polly_llvm_unfuses(const struct polly_planner *planner,
                        const struct polly_piece *piece);
/* The group's source loop, which LLVM may go on to vectorize. */
struct polly_choice polly_source_loop(struct polly_group group,
                                      const struct polly_axis *axis,
                                      const struct polly_node *body);
/* Can a test on data spare the source whole loops of the piece? Lanes would run
 * them all the same. */
bool polly_source_may_skip(const struct polly_scop *scop,
                           const struct polly_piece *piece);
/* The source's loops, as LLVM would compile them. */
const struct polly_node *polly_source_order(struct polly_group group);
/* Might a loop around the statement, from `level` inwards, be left early? */
bool polly_ends_early(const struct polly_scop *scop,
                      const struct polly_statement *statement, int level);
/* For a source order. Returns `tree` itself if it has none. */
const struct polly_node *polly_without_vectors(struct polly_arena *arena,
                                               const struct polly_node *tree);

/* Kernel.c: the best register tile for the group, if it beats `rival`. */
struct polly_choice polly_search_kernel(struct polly_group group,
                                        struct polly_choice rival);

/* Lanes.c: the bits that the widest value that moves with `lanes` takes in a
 * lane. */
int polly_work_widest(const struct polly_work *work, polly_counters lanes);
int polly_lanes_for(int bits, int widest, double extent);
/* How many lanes of a vector of `bits` the group's widest values fill. */
int polly_group_lanes(struct polly_group group, int bits, int counter);

/* How many a register tile takes along that counter. */
int polly_kernel_lanes(struct polly_group group, int counter);

/* One way to run a group through a register tile. */
struct polly_kernel {
  struct polly_group group;
  const struct polly_axis **axes;
  int main;
  polly_counters dependent; /* the axes that some dependence goes along */
  /* By axis, the members whose results flow along it to other cells. */
  uint64_t exposed[POLLY_MAX_DEPTH];
  /* Counters of the main piece. */
  int vector, jam; /* either may be POLLY_NONE */
  polly_counters outer;
  int lanes, vectors, copies;
  bool unrolls; /* jams the innermost loops of the body instead */
  int skew;     /* of the body's one loop, by the register loop around it */
  bool packs;
};
/* Nest.c: the loops of a kernel; NULL if it has none of that form. */
const struct polly_node *polly_kernel_nest(const struct polly_kernel *kernel);
struct polly_node *polly_vector_loop(const struct polly_planner *planner,
                                     const struct polly_axis *axis, int vectors,
                                     int lanes, const struct polly_node *body);
/* A single copy would have to gather, so the edge is masked if possible. */
void polly_jam_to_transpose(const struct polly_planner *planner,
                            struct polly_node *loop, int copies);
bool polly_has_requested_tiles(const struct polly_plan_settings *settings);

/* Pack.c */
struct polly_pack_request {
  const struct polly_kernel *kernel;
  /* Counters of the main piece. An operand varies `along` the one and with some
   * of `summed`, is the same for all of `reused`, and is packed afresh for each
   * value of `outer`. */
  int along;
  polly_counters summed, reused, outer;
  const struct polly_piece **pieces; /* by member */
  /* From the survey: what the operands vary with, and their bytes for each
   * instance. */
  polly_counters varies;
  int bytes;
  bool has_slivers; /* from packing */
};
void polly_pack_survey(struct polly_pack_request *request);
/* Makes `pieces` read the packs. Returns the loops that fill them, or NULL. */
const struct polly_node *polly_pack(struct polly_pack_request *request);

/* Skew.c: tiles across the iterations of the group's outer loop. */
struct polly_choice polly_search_time_tiles(struct polly_group group,
                                            const struct polly_node *step);

/* Takes the nests of `stages` through their arrays together, a few rows at a
 * time, if that gains. */
struct polly_choice polly_search_strips(struct polly_group group,
                                        struct polly_choice stages);

/* Split.c: cuts statements so that most of their work is free of the
 * dependences that hold the rest back. */
struct polly_choice polly_search_split(struct polly_group group);
/* How far the write is past a cell of its own array that the counter's loop
 * keeps reading, or NULL. */
__isl_give isl_aff *polly_past_fixed_cell(const struct polly_piece *piece,
                                          int counter);
/* The instances before that point, at it or after it. NULL if there are none.
 */
enum { POLLY_CROSSING_SIDES = 3 };
const struct polly_piece *polly_crossing_side(struct polly_arena *arena,
                                              const struct polly_piece *piece,
                                              __isl_take isl_aff *offset,
                                              int counter, int side);

/* Batch.c: for scops that are too large for groups. */
struct polly_batch {
  const struct polly_node *source, *tree;
};
struct polly_batch polly_search_batch(const struct polly_planner *planner);

/* Expand.c: can there be a copy of that cell for each value of `counter`? */
bool polly_can_expand(const struct polly_reference *reference, int bytes,
                      int counter);
/* A piece whose one counter takes the values of `offsets`. */
const struct polly_piece *polly_piece_over(struct polly_arena *arena,
                                           __isl_take isl_set *offsets);
/* `piece`, using the copies in the place of the array. */
const struct polly_piece *
polly_piece_expand(struct polly_arena *arena, const struct polly_piece *piece,
                   const struct polly_expansion *expansion);
/* Runs the group's loop in blocks, with copies of its work arrays. */
struct polly_choice polly_search_expanded(struct polly_group group);

/* Promote.c: keeps cells that a loop does not move from in registers. */
const struct polly_node *polly_promote(struct polly_arena *arena,
                                       const struct polly_node *tree);

/* Verify.c */
bool polly_group_allows(struct polly_group group,
                        const struct polly_node *tree);
/* Would leaving a loop early also end what else was put in it? */
bool polly_shares_an_exit(const struct polly_scop *scop,
                          const struct polly_path *paths, int count);
/* Also checks that no instance is missing. */
bool polly_verify(struct polly_group all, const struct polly_node *tree);
/* The pairs whose distance from row `source` to row `sink` has that sign,
 * or is zero for 0. */
__isl_give isl_map *polly_pairs_where(__isl_take isl_map *pairs,
                                      const struct polly_binding *source,
                                      const struct polly_binding *sink,
                                      int sign);
__isl_give isl_map *polly_pairs_agreeing(__isl_take isl_map *pairs,
                                         polly_counters counters);
/* Not provably empty. */
bool polly_may_hold(__isl_take isl_map *pairs);

/* Thresholds.c: on the product of some extents of `piece`, and on one. */
struct polly_threshold polly_at_least(const struct polly_plan *plan,
                                      const struct polly_piece *piece,
                                      polly_counters counters, double minimum);
void polly_require_least(struct polly_plan *plan,
                         const struct polly_piece *piece,
                         polly_counters counters, double minimum);
void polly_require_below(struct polly_plan *plan,
                         const struct polly_piece *piece, int counter,
                         long limit);
const struct polly_piece *polly_whole_of(const struct polly_piece *piece);
/* For the plan's busiest `path`. */
void polly_require_full_tiles(struct polly_plan *plan,
                              const struct polly_path *path,
                              bool gains_in_cache);

/* Profit.c: fills in the thresholds; false if the plan gains too little. */
bool polly_plan_weigh(const struct polly_planner *planner,
                      struct polly_plan *plan, const struct polly_node *tree,
                      const struct polly_node *source);

/* Of the leaves that are neither copies nor borders, the one that runs most. */
const struct polly_path *polly_busiest_path(const struct polly_path *paths,
                                            int count);

/* Parallel.c: the tree in phases for a team of threads; NULL if that gains too
 * little. */
const struct polly_node *polly_share(struct polly_group all,
                                     const struct polly_node *tree);
/* Workload.c: from such a tree and the one for one thread, fills in what
 * decides the number of threads. */
void polly_plan_measure_phases(const struct polly_planner *planner,
                               struct polly_plan *plan,
                               const struct polly_node *tree,
                               const struct polly_node *serial);

/* Follow.c: a tree for an isl schedule. NULL if nothing runs, or if an instance
 * has no time. */
const struct polly_node *polly_tree_from(const struct polly_scop *scop,
                                         __isl_keep isl_schedule *order);

#endif
