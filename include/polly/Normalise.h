/* Steps that bring different spellings of a computation to one model. Each
 * keeps the scop's meaning, may be run alone, and stops when it has taken isl
 * more than `quota`. Each returns how many changes it made. */
#ifndef POLLY_NORMALISE_H
#define POLLY_NORMALISE_H
#include "polly/Scop.h"

/* Replaces reads of temporaries by the array cell or the computation that they
 * always equal (polly-optree). */
int polly_normalise_reload(struct polly_scop *scop, unsigned long quota);

/* Keeps temporaries in the cell that their last value ends up in
 * (polly-delicm). */
int polly_normalise_home(struct polly_scop *scop, unsigned long quota);

/* Removes statements, operations and arrays that have no effect
 * (polly-simplify). */
int polly_normalise_simplify(struct polly_scop *scop, unsigned long quota);

/* Drops the iterations whose write is overwritten before it is read
 * (polly-dce). */
int polly_drop_dead_writes(struct polly_scop *scop, unsigned long quota);

#endif
