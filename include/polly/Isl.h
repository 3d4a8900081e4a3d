/* Our conventions for isl: contexts, quotas, and objects owned by an arena. */
#ifndef POLLY_ISL_H
#define POLLY_ISL_H
#include "polly/Arena.h"
#include <isl/aff.h>
#include <isl/id.h>
#include <isl/map.h>
#include <isl/schedule.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>
#include <stdbool.h>

/* A context that continues on error, freed with `arena`. */
isl_ctx *polly_isl_context(struct polly_arena *arena);

enum polly_outcome { POLLY_DONE, POLLY_OVER_QUOTA, POLLY_FAILED };

/* Between these two calls isl does at most `operations` (0: no limit), and
 * then returns NULL from everything. Anything decided in between counts only
 * if the outcome is POLLY_DONE. Quotas do not nest. */
void polly_quota_begin(isl_ctx *ctx, unsigned long operations);
enum polly_outcome polly_quota_end(isl_ctx *ctx);

/* Hands an isl object to `arena`, and gives it back as a borrowed pointer.
 * Every isl pointer in one of our structs is borrowed like this, so structs
 * are copied and overwritten freely. */
#define POLLY_KEEP(arena, object)                                              \
  ((__typeof__(object))polly_arena_defer(                                      \
      arena,                                                                   \
      _Generic((object),                                                       \
          isl_aff *: polly_release_aff,                                        \
          isl_id *: polly_release_id,                                          \
          isl_map *: polly_release_map,                                        \
          isl_multi_aff *: polly_release_multi_aff,                            \
          isl_pw_aff *: polly_release_pw_aff,                                  \
          isl_schedule *: polly_release_schedule,                              \
          isl_set *: polly_release_set,                                        \
          isl_space *: polly_release_space,                                    \
          isl_union_map *: polly_release_union_map),                           \
      object))
void polly_release_aff(void *object);
void polly_release_id(void *object);
void polly_release_map(void *object);
void polly_release_multi_aff(void *object);
void polly_release_pw_aff(void *object);
void polly_release_schedule(void *object);
void polly_release_set(void *object);
void polly_release_space(void *object);
void polly_release_union_map(void *object);

/* With all that lies between two of its points, which differ only in the
 * dimensions whose bits are in `along`. */
__isl_give isl_set *polly_set_fill(__isl_take isl_set *set, unsigned along);

/* Use these in place of isl's gists, which write past a buffer on some pieces
 * that lie outside the context. That may be a set of parameters. */
__isl_give isl_set *polly_gist(__isl_take isl_set *set,
                               __isl_take isl_set *context);
__isl_give isl_map *polly_gist_domain(__isl_take isl_map *map,
                                      __isl_take isl_set *context);

/* Is `value` an integer that fits a long? If so, stores it. */
bool polly_val_to_long(__isl_take isl_val *value, long *result);

/* The divisions and existential variables of one piece; INT_MAX after an error.
 */
int polly_most_locals(__isl_keep isl_set *set);

#endif
