/* Choosing how a scop runs. Plans live in the scop's arena. */
#ifndef POLLY_PLAN_H
#define POLLY_PLAN_H
#include "polly/Dependences.h"
#include "polly/Target.h"

struct polly_plan;

struct polly_thread_settings {
  bool enabled;
  bool force;        /* share what can be shared, however little work it is */
  bool calls_libomp; /* rather than libgomp */
  int count;         /* 0 leaves it to the runtime */
  bool is_dynamic;   /* a thread takes a tile when it is free */
  bool is_guided;    /* and those tiles get smaller towards the end */
  int chunk;         /* iterations in such a tile; 0 leaves it to us */
};

struct polly_plan_settings {
  bool force;      /* no profit test, at compile time or at run time */
  bool reschedule; /* false: keep the source's loop order and nesting */
  bool tile;       /* false: no cache tiles and no packing */
  bool vectorize;  /* false: no register tiles and no vectors */
  /* Cache tile sizes that the user asked for, outermost first; 0 or absent
   * means `default_tile_size`, and 0 there leaves the choice to us. */
  int tile_sizes[POLLY_MAX_DEPTH], default_tile_size;
  /* Likewise for tiles inside those, and for register tiles. */
  int inner_tile_sizes[POLLY_MAX_DEPTH], default_inner_tile_size;
  int register_tile_sizes[POLLY_MAX_DEPTH], default_register_tile_size;
  struct polly_thread_settings threads;
  unsigned long quota;
};

struct polly_obstacle {
  enum {
    POLLY_NO_GAIN,    /* the source's order is as good */
    POLLY_TOO_COSTLY, /* a quota ran out */
    POLLY_UNFIT,      /* something in the scop rules a plan out */
  } kind;
  const char *reason, *hint; /* the hint may be NULL */
};

/* The fastest order that we can find, checked against `dependences`, which are
 * NULL for more than POLLY_MAX_PIECES statements. If it gains too little or
 * takes too long to find: NULL, and the cause in `why`. */
const struct polly_plan *polly_plan_optimize(
    const struct polly_scop *scop, const struct polly_dependences *dependences,
    const struct polly_target *target,
    const struct polly_plan_settings *settings, struct polly_obstacle *why);

/* A plan that runs scalar statements in exactly `order`, whose tuples bear the
 * statements' names. The caller answers for the order being legal. NULL, with
 * `why`, if isl cannot make loops for it within `quota`, or if a loop that ends
 * early could not be left. */
const struct polly_plan *polly_plan_follow(const struct polly_scop *scop,
                                           __isl_take isl_schedule *order,
                                           unsigned long quota,
                                           struct polly_obstacle *why);

/* The plan's order over the statements' names. Tiles whose size is chosen at
 * run time are given a typical one. NULL if the order is only right because
 * the plan makes copies of an array. */
__isl_give isl_schedule *polly_plan_schedule(const struct polly_plan *plan);

/* Does it tile, jam or vectorize the loop with that origin? */
bool polly_plan_cuts(const struct polly_plan *plan, int origin);

/* The loops that will be emitted, as C-like text indented by `indent`. */
const char *polly_plan_text(const struct polly_plan *plan, int indent);

#endif
