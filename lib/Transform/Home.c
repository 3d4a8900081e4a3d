/* A temporary may live in the cell that its last reader is sure to overwrite,
 * if nothing else touches that cell meanwhile. */
#include "Flow.h"
#include "polly/Normalise.h"

/* The statements from a temporary's first access to its last. */
struct life {
  int array, first, last;
};

static struct life life_of(const struct polly_scop *scop, int array) {
  struct life life = {array, POLLY_NONE, POLLY_NONE};
  for (int i = 0; i < scop->statements.count; i++) {
    const struct polly_statement *s = &scop->statements.at[i];
    if (s->write.array != array && !polly_reads_array(s, array))
      continue;
    if (s->pinned ||
        (s->depth && scop->loops.at[s->loops[s->depth - 1]].ends_early))
      return (struct life){array, POLLY_NONE, POLLY_NONE};
    life.first = life.first == POLLY_NONE ? i : life.first;
    life.last = i;
  }
  return life;
}

/* The cell that `store` writes, as a function of the counters of `s`. */
static __isl_give isl_multi_aff *cell_for(const struct polly_statement *store,
                                          const struct polly_statement *s) {
  return isl_multi_aff_add_dims(isl_multi_aff_copy(store->write.subscripts),
                                isl_dim_in, s->depth - store->depth);
}

static bool is_followed_by(const struct polly_statement *s,
                           const struct polly_statement *store) {
  isl_set *outer = isl_set_project_out(isl_set_copy(s->domain), isl_dim_set,
                                       store->depth, s->depth - store->depth);
  bool followed = isl_set_is_subset(outer, store->domain) == isl_bool_true;
  isl_set_free(outer);
  return followed;
}

static bool avoids(const struct polly_scop *scop,
                   const struct polly_statement *s,
                   const struct polly_access *access,
                   const struct polly_statement *store) {
  if (access->array != store->write.array)
    return true;
  isl_map *touched = polly_access_relation(scop, s, access);
  isl_map *cell = isl_map_from_multi_aff(cell_for(store, s));
  bool apart = isl_map_is_disjoint(touched, cell) == isl_bool_true;
  isl_map_free(touched);
  isl_map_free(cell);
  return apart;
}

/* The farthest statement in direction `step` that shares an inner loop with
 * statement `i`. Those run between two of its instances. */
static int end_of_inner_loop(const struct polly_scop *scop, int i, int step,
                             int outer_depth) {
  while (i + step >= 0 && i + step < scop->statements.count &&
         polly_shared_depth(&scop->statements.at[i],
                            &scop->statements.at[i + step]) > outer_depth)
    i += step;
  return i;
}

/* Readers after the store still find the value there if it only copies. */
static bool is_home(const struct polly_scop *scop, struct life life,
                    int index) {
  const struct polly_statement *store = &scop->statements.at[index];
  const struct polly_statement *first = &scop->statements.at[life.first];
  const struct polly_op *value = &store->ops.at[store->value];
  bool copies = value->opcode == POLLY_OP_LOAD &&
                store->reads.at[value->access].array == life.array;
  if (store->guard != POLLY_NONE || (index < life.last && !copies) ||
      store->depth != scop->arrays.at[life.array].rank ||
      scop->arrays.at[store->write.array].kind == POLLY_ARRAY_TEMPORARY ||
      !polly_reads_array(store, life.array) ||
      first->write.array != life.array ||
      !polly_same_type(first->write.type, store->write.type))
    return false;
  int end = end_of_inner_loop(scop, life.last, 1, store->depth);
  for (int i = end_of_inner_loop(scop, life.first, -1, store->depth); i <= end;
       i++) {
    const struct polly_statement *s = &scop->statements.at[i];
    bool writes = s->write.array == life.array;
    if ((writes && i > index) ||
        ((writes || polly_reads_array(s, life.array)) &&
         !is_followed_by(s, store)) ||
        (i != index && !avoids(scop, s, &s->write, store)))
      return false;
    bool reads_too_early = i == life.first && s->depth == store->depth;
    for (int j = 0; !reads_too_early && j < s->reads.count; j++)
      if (!avoids(scop, s, &s->reads.at[j], store))
        return false;
  }
  return true;
}

static bool move_in(struct polly_scop *scop, struct life life, int index) {
  const struct polly_statement store = scop->statements.at[index];
  isl_multi_aff **cells =
      POLLY_NEW(scop->arena, isl_multi_aff *, life.last + 1);
  for (int i = life.first; i <= life.last; i++)
    if (!(cells[i] = POLLY_KEEP(scop->arena,
                                cell_for(&store, &scop->statements.at[i]))))
      return false;
  for (int i = life.first; i <= life.last; i++)
    for (int j = 0; j <= scop->statements.at[i].reads.count; j++) {
      struct polly_access *access = polly_access_at(&scop->statements.at[i], j);
      if (access->array == life.array) {
        *access = store.write;
        access->subscripts = cells[i];
        access->origin = POLLY_NONE;
      }
    }
  return true;
}

int polly_normalise_home(struct polly_scop *scop, unsigned long quota) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  int changes = 0;
  polly_quota_begin(ctx, quota);
  for (int array = 0; array < scop->arrays.count; array++) {
    if (scop->arrays.at[array].kind != POLLY_ARRAY_TEMPORARY)
      continue;
    struct life life = life_of(scop, array);
    for (int i = life.last; i > life.first; i--)
      if (is_home(scop, life, i)) {
        changes += move_in(scop, life, i);
        break;
      }
  }
  polly_quota_end(ctx);
  return changes;
}
