/* A function's blocks and loops, in an order that suits modelling. */
#ifndef POLLY_ANALYSIS_GRAPH_H
#define POLLY_ANALYSIS_GRAPH_H
#include "polly/Analyses.h"
#include "polly/Table.h"

/* One for each pair of blocks, however many cases of a switch share it. */
struct edge {
  struct block *from, *to;
};

struct block {
  LLVMBasicBlockRef ref;
  int index;
  struct loop *loop; /* the innermost, or the function's root */
  POLLY_LIST(struct edge *) in, out;
  /* How much looping lies ahead, within `loop`. */
  double weight;
  /* At a test of whether a loop runs at all: the edge taken if it does. */
  struct edge *deep_edge;
  bool leftover;    /* reached only when some loop runs zero times */
  bool doomed;      /* leads only to a throw or an abort */
  bool irreducible; /* on a cycle that is no loop */
  bool claimed;     /* by a region */
};

struct loop {
  struct block *header; /* NULL for the root */
  struct loop *parent;
  int depth;  /* 0 for the root */
  int height; /* 1 for an innermost loop */
  int begin, end;
  double weight; /* of one iteration */
  /* polly_count_steps finds these. Each may be infinite. */
  double fixed_steps;      /* if it counts from one constant to another */
  double most_steps;       /* as far as LLVM can tell */
  double inner_iterations; /* of the innermost loops, in one step */
};

struct graph {
  struct polly_host *host;
  /* The reachable blocks. Those of a loop are adjacent, and in a reducible
   * graph only the edges back to a header go backwards. */
  struct block **blocks;
  int count;
  struct loop root;
  bool irreducible;
  struct polly_table by_ref;
  /* The values of claimed blocks that later code may use. */
  struct polly_table exported;
};

/* By a block's index, what polly_ir_most_steps says of it. */
unsigned *polly_graph_most_steps(const struct graph *graph,
                                 struct polly_arena *arena);
struct graph *polly_graph_build(struct polly_host *host, LLVMValueRef function,
                                struct polly_arena *arena);

/* The block of an instruction; NULL for any other value. */
struct block *polly_block_of(const struct graph *graph, LLVMValueRef value);

/* Does `value` end up in the exit test of a loop, other than as the start of
 * a counter unless `or_start`? */
bool polly_bounds_loop(const struct graph *graph, LLVMValueRef value,
                       bool or_start);

/* Is it LLVM's copy of a loop for the case that another runs zero times? */
bool polly_is_leftover(const struct graph *graph, const struct loop *loop);

/* SingleLoop.c. Is an innermost loop as promising as a nest? */
bool polly_seems_unrolled(struct polly_host *host, LLVMBasicBlockRef header);

/* Reloads.c. Does an innermost loop load a size or pointer in each iteration?
 */
bool polly_reloads(const struct graph *graph, const struct loop *loop);
/* Is such a loop worth a region even with no loop around it? */
bool polly_gains_alone(const struct graph *graph, const struct loop *loop);

static inline bool polly_loop_has(const struct loop *loop,
                                  const struct block *block) {
  return loop->begin <= block->index && block->index < loop->end;
}

/* The innermost loop that is or lies around `loop`, and has `block`. */
static inline struct loop *polly_common_loop(struct loop *loop,
                                             const struct block *block) {
  while (!polly_loop_has(loop, block))
    loop = loop->parent;
  return loop;
}

/* The loop that an edge stays in. */
static inline struct loop *polly_edge_loop(const struct edge *edge) {
  return polly_common_loop(edge->from->loop, edge->to);
}

static inline bool polly_is_header(const struct block *block) {
  return block->loop->header == block;
}

static inline bool polly_is_back_edge(const struct edge *edge) {
  return edge->to->index <= edge->from->index;
}

static inline LLVMValueRef polly_terminator(const struct block *block) {
  return LLVMGetBasicBlockTerminator(block->ref);
}

#endif
