/* Dropping the iterations whose write is overwritten before it is read. */
#include "Flow.h"
#include "polly/Normalise.h"

/* Removing an instance removes its reads, so others may follow. */
enum { MAX_ROUNDS = 4 };

/* The pairs w -> x in which x, an instance of `later`, touches by `access` the
 * cell that w, an earlier instance of `writer`, wrote. */
static isl_map *later_touches(const struct polly_scop *scop, int writer,
                              int later, const struct polly_access *access) {
  const struct polly_statement *all = scop->statements.at;
  isl_map *pairs = isl_map_apply_range(
      polly_access_relation(scop, &all[writer], &all[writer].write),
      isl_map_reverse(polly_access_relation(scop, &all[later], access)));
  return isl_map_intersect(pairs, polly_source_before(scop, writer, later));
}

/* Keeps the pairs w -> x between which no statement reads the cell of w. */
static isl_map *unread_between(const struct polly_scop *scop, int writer,
                               int killer, __isl_take isl_map *pairs) {
  int array = scop->statements.at[writer].write.array;
  for (int reader = 0; reader < scop->statements.count; reader++) {
    const struct polly_statement *statement = &scop->statements.at[reader];
    for (int i = 0; i < statement->reads.count; i++) {
      if (statement->reads.at[i].array != array)
        continue;
      isl_map *up_to_killer = polly_source_before(scop, reader, killer);
      if (reader == killer) /* an instance reads before it writes */
        up_to_killer = isl_map_union(
            up_to_killer, isl_set_identity(isl_set_copy(statement->domain)));
      pairs = isl_map_subtract(
          pairs, isl_map_apply_range(later_touches(scop, writer, reader,
                                                   &statement->reads.at[i]),
                                     up_to_killer));
    }
  }
  return pairs;
}

static isl_set *live_instances(const struct polly_scop *scop, int writer) {
  const struct polly_statement *own = &scop->statements.at[writer];
  isl_set *live = isl_set_copy(own->domain);
  for (int killer = 0; killer < scop->statements.count; killer++) {
    const struct polly_statement *other = &scop->statements.at[killer];
    if (other->write.array != own->write.array || other->guard != POLLY_NONE ||
        other->write.type.bytes != own->write.type.bytes)
      continue;
    isl_map *overwritten = later_touches(scop, writer, killer, &other->write);
    live = isl_set_subtract(live, isl_map_domain(unread_between(
                                      scop, writer, killer, overwritten)));
  }
  return isl_set_coalesce(live);
}

/* A domain that would fall into more pieces is left whole: the planner gains
 * more from its shape than we would from the dropped work. */
static bool narrow(struct polly_scop *scop, int index) {
  struct polly_statement *statement = &scop->statements.at[index];
  if (polly_has_effect(statement))
    return false;
  isl_set *live = POLLY_KEEP(scop->arena, live_instances(scop, index));
  if (isl_set_is_subset(statement->domain, live) != isl_bool_false ||
      isl_set_n_basic_set(live) > isl_set_n_basic_set(statement->domain))
    return false;
  statement->domain = live;
  return true;
}

/* Each change stands by itself, so those made before the quota ends stay. */
int polly_drop_dead_writes(struct polly_scop *scop, unsigned long quota) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  int changes = 0;
  polly_quota_begin(ctx, quota);
  for (int round = 0, before = -1; round < MAX_ROUNDS && changes > before;
       round++) {
    before = changes;
    for (int i = scop->statements.count - 1; i >= 0; i--)
      changes += narrow(scop, i);
  }
  polly_quota_end(ctx);
  bool *runs = POLLY_NEW(scop->arena, bool, scop->statements.count);
  for (int i = 0; i < scop->statements.count; i++)
    runs[i] =
        isl_set_plain_is_empty(scop->statements.at[i].domain) != isl_bool_true;
  polly_keep_statements(scop, runs);
  return changes;
}
