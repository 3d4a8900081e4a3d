/* Where the values in temporaries come from. */
#ifndef POLLY_TRANSFORM_FLOW_H
#define POLLY_TRANSFORM_FLOW_H
#include "polly/Scop.h"

/* From the instances of statement `a` to the earlier ones of statement `b`. */
__isl_give isl_map *polly_earlier(const struct polly_scop *scop, int a, int b);

/* Of `pairs`, from instances of `reader` to earlier ones of `source`, those
 * between which nothing writes the cell of `array` that `cells` gives for the
 * reader's instance. */
__isl_give isl_map *polly_undisturbed(const struct polly_scop *scop,
                                      __isl_take isl_map *pairs, int reader,
                                      int source, int array,
                                      __isl_keep isl_map *cells);

/* From the instances of `reader` to those of `writer` whose value `read` gets.
 * Guards are taken to hold. */
__isl_give isl_map *polly_flow(const struct polly_scop *scop, int reader,
                               const struct polly_access *read, int writer);

/* One of the functions that make up `relation` which lies within `allowed` on
 * all of `domain`, or NULL. It belongs to the scop's arena. */
isl_multi_aff *polly_uniform_function(const struct polly_scop *scop,
                                      __isl_keep isl_map *relation,
                                      __isl_keep isl_set *domain,
                                      __isl_keep isl_map *allowed);

bool polly_is_read(const struct polly_op *op);
bool polly_reads_array(const struct polly_statement *statement, int array);

/* Adds `op`, whose operands and guard become those that `renamed` gives. */
int polly_append_operation(struct polly_arena *arena,
                           struct polly_statement *to, struct polly_op op,
                           const int *renamed);

/* Removes the operations and reads that have no effect on the write. */
int polly_prune_operations(struct polly_scop *scop,
                           struct polly_statement *statement);

/* Returns how many are gone. */
int polly_keep_statements(struct polly_scop *scop, const bool *kept);

/* Removes the statements that only write temporaries that are never used. */
int polly_remove_dead_statements(struct polly_scop *scop);

/* Drops the guards of loads that cannot trap. Returns how much it changed. */
int polly_unguard_loads(struct polly_scop *scop);

#endif
