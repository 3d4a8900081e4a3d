#include "polly/Dependences.h"

/* What each statement reads and writes, one relation for each access. */
struct footprint {
  isl_map *write, **reads;
};

static struct footprint footprint_of(const struct polly_scop *scop,
                                     const struct polly_statement *statement) {
  struct footprint footprint = {
      POLLY_KEEP(scop->arena,
                 polly_access_relation(scop, statement, &statement->write)),
      POLLY_NEW(scop->arena, isl_map *, statement->reads.count)};
  for (int i = 0; i < statement->reads.count; i++)
    footprint.reads[i] =
        POLLY_KEEP(scop->arena, polly_access_relation(scop, statement,
                                                      &statement->reads.at[i]));
  return footprint;
}

/* Instances of the writer to those of the reader that use the same cell. */
static isl_map *read_conflicts(const struct polly_scop *scop,
                               const struct footprint *footprints, int writer,
                               int reader) {
  const struct polly_statement *statement = &scop->statements.at[reader];
  isl_map *cells = NULL;
  for (int i = 0; i < statement->reads.count; i++) {
    if (statement->reads.at[i].array != scop->statements.at[writer].write.array)
      continue;
    isl_map *read = isl_map_copy(footprints[reader].reads[i]);
    cells = cells ? isl_map_union(cells, read) : read;
  }
  if (!cells)
    return NULL;
  return isl_map_apply_range(isl_map_copy(footprints[writer].write),
                             isl_map_reverse(cells));
}

static void add(const struct polly_scop *scop,
                struct polly_dependences *dependences,
                struct polly_dependence dependence) {
  isl_map *pairs = isl_map_intersect(
      dependence.pairs,
      polly_source_before(scop, dependence.source, dependence.sink));
  pairs = isl_map_intersect_params(pairs, isl_set_copy(scop->context));
  dependence.pairs = POLLY_KEEP(scop->arena, isl_map_coalesce(pairs));
  if (isl_map_is_empty(dependence.pairs) == isl_bool_false)
    POLLY_PUSH(scop->arena, dependences->list, dependence);
}

const struct polly_dependences *
polly_dependences_compute(const struct polly_scop *scop, unsigned long quota) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  int count = scop->statements.count;
  struct polly_dependences *result =
      POLLY_NEW(scop->arena, struct polly_dependences, 1);
  struct footprint *footprints =
      POLLY_NEW(scop->arena, struct footprint, count);
  polly_quota_begin(ctx, quota);
  for (int s = 0; s < count; s++)
    footprints[s] = footprint_of(scop, &scop->statements.at[s]);
  for (int writer = 0; writer < count; writer++) {
    int array = scop->statements.at[writer].write.array;
    for (int other = 0; other < count; other++) {
      isl_map *pairs = read_conflicts(scop, footprints, writer, other);
      if (pairs) {
        add(scop, result,
            (struct polly_dependence){POLLY_FLOW, writer, other, array,
                                      isl_map_copy(pairs)});
        add(scop, result,
            (struct polly_dependence){POLLY_ANTI, other, writer, array,
                                      isl_map_reverse(pairs)});
      }
      if (scop->statements.at[other].write.array != array)
        continue;
      pairs = isl_map_apply_range(
          isl_map_copy(footprints[writer].write),
          isl_map_reverse(isl_map_copy(footprints[other].write)));
      add(scop, result,
          (struct polly_dependence){POLLY_OUTPUT, writer, other, array, pairs});
    }
  }
  return polly_quota_end(ctx) == POLLY_DONE ? result : NULL;
}
