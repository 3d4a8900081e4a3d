#include "polly/Scop.h"

bool polly_is_exit_flag(const struct polly_scop *scop, int array) {
  for (int i = 0; i < scop->loops.count; i++)
    if (scop->loops.at[i].ends_early && scop->loops.at[i].alive == array)
      return true;
  return false;
}

bool polly_has_effect(const struct polly_statement *s) {
  for (int i = 0; i < s->ops.count; i++)
    if (s->ops.at[i].sets_errno)
      return true;
  return s->pinned;
}

int polly_shared_depth(const struct polly_statement *a,
                       const struct polly_statement *b) {
  int depth = 0;
  while (depth < a->depth && depth < b->depth &&
         a->loops[depth] == b->loops[depth])
    depth++;
  return depth;
}

__isl_give isl_map *
polly_access_relation(const struct polly_scop *scop,
                      const struct polly_statement *statement,
                      const struct polly_access *access) {
  isl_set *domain = isl_set_copy(statement->domain);
  if (!access->subscripts)
    return isl_map_add_dims(isl_map_from_domain(domain), isl_dim_out,
                            scop->arrays.at[access->array].rank);
  return isl_map_intersect_domain(
      isl_map_from_multi_aff(isl_multi_aff_copy(access->subscripts)), domain);
}

__isl_give isl_map *polly_source_before(const struct polly_scop *scop, int a,
                                        int b) {
  const struct polly_statement *first = &scop->statements.at[a];
  const struct polly_statement *second = &scop->statements.at[b];
  isl_space *space = isl_space_map_from_domain_and_range(
      isl_set_get_space(first->domain), isl_set_get_space(second->domain));
  int shared = polly_shared_depth(first, second);
  if (shared == 0)
    return a < b ? isl_map_universe(space) : isl_map_empty(space);
  return a < b ? isl_map_lex_le_first(space, shared)
               : isl_map_lex_lt_first(space, shared);
}

isl_multi_aff *polly_leading_counters(const struct polly_scop *scop,
                                      const struct polly_statement *statement,
                                      int count) {
  return POLLY_KEEP(scop->arena,
                    isl_multi_aff_project_out_map(
                        isl_set_get_space(statement->domain), isl_dim_set,
                        count, statement->depth - count));
}

static isl_set *recount_set(struct polly_arena *arena, isl_set *set,
                            isl_multi_aff *counters) {
  return POLLY_KEEP(arena,
                    isl_set_preimage_multi_aff(isl_set_copy(set),
                                               isl_multi_aff_copy(counters)));
}

struct polly_statement
polly_statement_recount(const struct polly_scop *scop,
                        const struct polly_statement *statement,
                        isl_multi_aff *counters) {
  struct polly_arena *arena = scop->arena;
  struct polly_statement copy = *statement;
  bool failed = false;
  copy.ops.count = copy.reads.count = 0;
  for (int i = 0; i < statement->ops.count; i++) {
    struct polly_op op = statement->ops.at[i];
    if (op.index)
      failed |=
          !(op.index = POLLY_KEEP(arena, isl_aff_pullback_multi_aff(
                                             isl_aff_copy(op.index),
                                             isl_multi_aff_copy(counters))));
    if (op.test)
      failed |= !(op.test = recount_set(arena, op.test, counters));
    POLLY_PUSH(arena, copy.ops, op);
  }
  for (int i = 0; i < statement->reads.count; i++)
    POLLY_PUSH(arena, copy.reads, statement->reads.at[i]);
  for (int i = 0; i <= copy.reads.count; i++) {
    struct polly_access *access = polly_access_at(&copy, i);
    if (access->subscripts &&
        scop->arrays.at[access->array].kind != POLLY_ARRAY_TEMPORARY)
      failed |= !(access->subscripts = POLLY_KEEP(
                      arena, isl_multi_aff_pullback_multi_aff(
                                 isl_multi_aff_copy(access->subscripts),
                                 isl_multi_aff_copy(counters))));
  }
  copy.domain = failed ? NULL : recount_set(arena, copy.domain, counters);
  return copy;
}

int polly_scop_drop_unused_arrays(struct polly_scop *scop) {
  int before = scop->arrays.count;
  int *index = POLLY_NEW(scop->arena, int, before);
  for (int i = 0; i < scop->statements.count; i++)
    for (int j = 0; j <= scop->statements.at[i].reads.count; j++)
      index[polly_access_at(&scop->statements.at[i], j)->array] = true;
  scop->arrays.count = 0;
  for (int i = 0; i < before; i++)
    if (index[i]) {
      index[i] = scop->arrays.count++;
      scop->arrays.at[index[i]] = scop->arrays.at[i];
    }
  for (int i = 0; i < scop->statements.count; i++)
    for (int j = 0; j <= scop->statements.at[i].reads.count; j++) {
      struct polly_access *access = polly_access_at(&scop->statements.at[i], j);
      access->array = index[access->array];
    }
  for (int i = 0; i < scop->loops.count; i++)
    if (scop->loops.at[i].ends_early)
      scop->loops.at[i].alive = index[scop->loops.at[i].alive];
  return before - scop->arrays.count;
}

bool polly_same_type(struct polly_type a, struct polly_type b) {
  return a.kind == b.kind && a.bits == b.bits &&
         (a.kind != POLLY_TYPE_OTHER || a.origin == b.origin);
}
