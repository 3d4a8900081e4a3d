#include "Flow.h"

__isl_give isl_map *polly_earlier(const struct polly_scop *scop, int a, int b) {
  return isl_map_reverse(polly_source_before(scop, b, a));
}

/* To the earlier instances of `writer` that write the cell in `cells`. */
static __isl_give isl_map *earlier_writes(const struct polly_scop *scop,
                                          int reader, __isl_keep isl_map *cells,
                                          int writer) {
  const struct polly_statement *w = &scop->statements.at[writer];
  isl_map *writes = isl_map_reverse(polly_access_relation(scop, w, &w->write));
  return isl_map_intersect(isl_map_apply_range(isl_map_copy(cells), writes),
                           polly_earlier(scop, reader, writer));
}

/* Does source order alone keep `other` from running between the two? */
static bool is_outside(const struct polly_scop *scop, int reader, int source,
                       int other) {
  const struct polly_statement *all = scop->statements.at;
  bool before = other < reader && other < source;
  bool after = other > reader && other > source;
  return (before && !polly_shared_depth(&all[other], &all[source])) ||
         (after && !polly_shared_depth(&all[other], &all[reader]));
}

__isl_give isl_map *polly_undisturbed(const struct polly_scop *scop,
                                      __isl_take isl_map *pairs, int reader,
                                      int source, int array,
                                      __isl_keep isl_map *cells) {
  for (int i = 0; i < scop->statements.count; i++) {
    if (scop->statements.at[i].write.array != array ||
        is_outside(scop, reader, source, i))
      continue;
    isl_map *overwritten = isl_map_apply_range(
        earlier_writes(scop, reader, cells, i), polly_earlier(scop, i, source));
    if (isl_map_is_disjoint(pairs, overwritten) == isl_bool_true)
      isl_map_free(overwritten);
    else
      pairs = isl_map_subtract(pairs, overwritten);
  }
  return pairs;
}

__isl_give isl_map *polly_flow(const struct polly_scop *scop, int reader,
                               const struct polly_access *read, int writer) {
  isl_map *cells =
      polly_access_relation(scop, &scop->statements.at[reader], read);
  isl_map *last = isl_map_lexmax(earlier_writes(scop, reader, cells, writer));
  if (isl_map_plain_is_empty(last) == isl_bool_false)
    last = polly_undisturbed(scop, last, reader, writer, read->array, cells);
  isl_map_free(cells);
  return last;
}

struct search {
  isl_set *domain;
  isl_map *allowed;
  isl_multi_aff *found;
};

static isl_stat try_piece(__isl_take isl_set *where,
                          __isl_take isl_multi_aff *function, void *user) {
  struct search *search = user;
  isl_set_free(where);
  /* The graph of a fraction would leave out the instances that disprove it. */
  function = isl_multi_aff_floor(function);
  isl_map *graph = isl_map_intersect_domain(
      isl_map_from_multi_aff(isl_multi_aff_copy(function)),
      isl_set_copy(search->domain));
  if (!search->found &&
      isl_map_is_subset(graph, search->allowed) == isl_bool_true)
    search->found = function;
  else
    isl_multi_aff_free(function);
  isl_map_free(graph);
  return isl_stat_ok;
}

isl_multi_aff *polly_uniform_function(const struct polly_scop *scop,
                                      __isl_keep isl_map *relation,
                                      __isl_keep isl_set *domain,
                                      __isl_keep isl_map *allowed) {
  struct search search = {domain, allowed, NULL};
  isl_pw_multi_aff *pieces = isl_pw_multi_aff_from_map(isl_map_copy(relation));
  isl_pw_multi_aff_foreach_piece(pieces, try_piece, &search);
  isl_pw_multi_aff_free(pieces);
  return POLLY_KEEP(scop->arena, search.found);
}

bool polly_reads_array(const struct polly_statement *statement, int array) {
  for (int i = 0; i < statement->reads.count; i++)
    if (statement->reads.at[i].array == array)
      return true;
  return false;
}
