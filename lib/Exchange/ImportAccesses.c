/* Giving a statement the access relations of a JScop file. */
#include "Reader.h"
#include <string.h>

struct given {
  const struct polly_file_array *array;
  isl_map *relation; /* its range has our name for the array */
  const char *what;
};

struct lists {
  int statement;
  POLLY_LIST(struct given) given;
  POLLY_LIST(const struct polly_view_access *) ours;
};

static const struct polly_file_array *
find_array(const struct polly_reader *reader, const char *name) {
  for (int i = 0; name && i < reader->arrays.count; i++)
    if (!strcmp(reader->arrays.at[i].name, name))
      return &reader->arrays.at[i];
  return NULL;
}

static enum polly_array_kind kind_of(const struct polly_reader *reader,
                                     int array) {
  return reader->scop->arrays.at[array].kind;
}

/* The relation that `access` has now, spelled as the file would spell it. */
static isl_map *current(const struct polly_reader *reader, int statement,
                        const struct polly_view_access *access,
                        const struct polly_file_array *array) {
  struct polly_view_array shown = array->shown;
  struct polly_view respelled = *reader->view;
  respelled.arrays.at = &shown;
  struct polly_view_access moved = {0, access->access, access->kind};
  isl_map *relation = isl_map_intersect_domain(
      polly_shown_access(&respelled, statement, &moved),
      polly_shown_domain(reader->scop, statement));
  return isl_map_intersect_params(relation,
                                  isl_set_copy(reader->scop->context));
}

static bool is_same(const struct polly_reader *reader, int statement,
                    const struct polly_view_access *access,
                    const struct given *given) {
  if (access->access->array != given->array->shown.array)
    return false;
  isl_map *relation = current(reader, statement, access, given->array);
  bool same = isl_map_is_equal(relation, given->relation) == isl_bool_true;
  isl_map_free(relation);
  return same;
}

static bool is_any_of_ours(const struct polly_reader *reader, int index,
                           const struct given *given) {
  const struct polly_view_statement *statement =
      &reader->view->statements[index];
  for (int i = 0; i < statement->accesses.count; i++)
    if (statement->accesses.at[i].access &&
        is_same(reader, index, &statement->accesses.at[i], given))
      return true;
  return false;
}

/* Polly and we keep scalars in different ways, so they are left out. */
static bool read_access(struct polly_reader *reader, json_t *access,
                        size_t position, struct lists *lists) {
  struct polly_arena *arena = reader->scop->arena;
  const char *what =
      polly_arena_printf(arena, "access %zu of %s", position + 1,
                         reader->scop->statements.at[lists->statement].name);
  const char *text = json_string_value(json_object_get(access, "relation"));
  if (!text)
    return polly_reader_fail(reader, "%s needs a string 'relation'", what);
  isl_map *relation = polly_read_relation(reader, text, lists->statement, what);
  if (!relation)
    return false;
  int rank = isl_map_dim(relation, isl_dim_out);
  const char *name = isl_map_get_tuple_name(relation, isl_dim_out);
  const struct polly_file_array *array = find_array(reader, name);
  bool temporary =
      array && kind_of(reader, array->shown.array) == POLLY_ARRAY_TEMPORARY;
  if (rank == 0 && (!array || temporary))
    return true;
  if (!array)
    return polly_reader_fail(reader, "%s is to the unknown array '%s'", what,
                             name ? name : "");
  if (rank != array->rank)
    return polly_reader_fail(reader, "%s has %d subscripts, but %s has %d",
                             what, rank, name, array->rank);
  relation = isl_map_reset_tuple_id(
      isl_map_flatten_range(isl_map_copy(relation)), isl_dim_out);
  if (array->flatten)
    relation = isl_map_apply_range(relation, isl_map_copy(array->flatten));
  relation = isl_map_set_tuple_name(relation, isl_dim_out, array->shown.name);
  struct given given = {array, POLLY_KEEP(arena, relation), what};
  if (temporary)
    return is_any_of_ours(reader, lists->statement, &given) ||
           polly_reader_fail(
               reader, "%s is to the scalar %s, and cannot change", what, name);
  POLLY_PUSH(arena, lists->given, given);
  return true;
}

/* Polly may list the same reads in another order, or one of them twice. The
 * write comes last. */
static bool is_unchanged(const struct polly_reader *reader,
                         const struct lists *lists) {
  for (int i = 0; i < lists->given.count; i++)
    if (!is_any_of_ours(reader, lists->statement, &lists->given.at[i]))
      return false;
  int reads = lists->given.count;
  for (int i = 0; i < lists->ours.count; i++)
    reads -= lists->ours.at[i]->kind != POLLY_READ;
  for (int i = 0; i < lists->ours.count; i++) {
    bool is_read = lists->ours.at[i]->kind == POLLY_READ;
    bool found = false;
    for (int j = 0; j < lists->given.count && !found; j++)
      found = (j < reads) == is_read &&
              is_same(reader, lists->statement, lists->ours.at[i],
                      &lists->given.at[j]);
    if (!found)
      return false;
  }
  return true;
}

/* From the cells of `array` as the file spells them to the scop's. */
static isl_map *to_model_cells(const struct polly_reader *reader,
                               const struct polly_view_array *array) {
  isl_map *cells = polly_shown_cells(reader->view, array);
  const struct polly_array *own = &reader->scop->arrays.at[array->array];
  for (int i = 1; array->flat && i < own->rank; i++) {
    int64_t last = (own->strides[i - 1].factor - 1) / own->strides[i].factor;
    cells = isl_map_lower_bound_si(cells, isl_dim_in, i, 0);
    cells = isl_map_upper_bound_val(
        cells, isl_dim_in, i,
        isl_val_int_from_si(isl_set_get_ctx(reader->scop->context), last));
  }
  return isl_map_reverse(cells);
}

/* Leaves the parameters for which `cells` stray from a new array to the
 * original code. */
static bool keep_within(struct polly_reader *reader, __isl_take isl_set *cells,
                        const struct given *given) {
  struct polly_scop *scop = reader->scop;
  isl_set *strays = isl_set_params(
      isl_set_subtract(cells, isl_set_copy(given->array->cells)));
  isl_set *narrower = POLLY_KEEP(
      scop->arena,
      isl_set_coalesce(isl_set_subtract(isl_set_copy(scop->context), strays)));
  if (isl_set_is_empty(narrower) != isl_bool_false)
    return polly_reader_fail(reader, "%s lies outside the sizes of %s",
                             given->what, given->array->name);
  scop->context = narrower;
  return true;
}

/* A write may be given for only some instances: then only those run. */
static bool cover(struct polly_reader *reader, int index,
                  const struct polly_view_access *ours,
                  const struct given *given, isl_set *covered) {
  struct polly_scop *scop = reader->scop;
  struct polly_statement *statement = &scop->statements.at[index];
  isl_set *domain = POLLY_KEEP(
      scop->arena, isl_set_intersect_params(isl_set_copy(statement->domain),
                                            isl_set_copy(scop->context)));
  if (isl_set_is_subset(domain, covered) == isl_bool_true)
    return true;
  if (ours->kind == POLLY_READ)
    return polly_reader_fail(reader, "%s reads nothing in some instances",
                             given->what);
  statement->domain = covered;
  return true;
}

static isl_stat take_piece(isl_set *where, isl_multi_aff *piece, void *result) {
  isl_set_free(where);
  *(isl_multi_aff **)result = piece;
  return isl_stat_ok;
}

/* The one function that `cells` is, or NULL. */
static isl_multi_aff *as_function(isl_map *cells) {
  if (isl_map_is_empty(cells) == isl_bool_true)
    return isl_multi_aff_zero(isl_map_get_space(cells));
  if (isl_map_is_single_valued(cells) != isl_bool_true)
    return NULL;
  isl_pw_multi_aff *pieces =
      isl_pw_multi_aff_coalesce(isl_pw_multi_aff_from_map(isl_map_copy(cells)));
  isl_multi_aff *function = NULL;
  if (isl_pw_multi_aff_n_piece(pieces) == 1)
    isl_pw_multi_aff_foreach_piece(pieces, take_piece, (void *)&function);
  isl_pw_multi_aff_free(pieces);
  return function;
}

static bool change(struct polly_reader *reader, int statement,
                   const struct polly_view_access *ours,
                   const struct given *given) {
  struct polly_arena *arena = reader->scop->arena;
  struct polly_access *access = ours->access;
  const struct polly_view_array *array = &given->array->shown;
  const char *type = reader->view->arrays.at[ours->array].type;
  if (strcmp(type, array->type) != 0)
    return polly_reader_fail(reader, "%s is of type %s, but %s holds %s",
                             given->what, type, given->array->name,
                             array->type);
  if (!access->subscripts)
    return polly_reader_fail(reader, "%s is a look-up, and cannot change",
                             given->what);

  isl_map *cells = isl_map_apply_range(isl_map_copy(given->relation),
                                       to_model_cells(reader, array));
  cells = isl_map_preimage_domain_multi_aff(
      cells, polly_model_to_shown(reader->scop, statement));
  cells = POLLY_KEEP(arena, isl_map_coalesce(cells));
  isl_multi_aff *subscripts = POLLY_KEEP(arena, as_function(cells));
  if (!subscripts)
    return polly_reader_fail(reader, "%s is not one affine function",
                             given->what);
  access->array = array->array;
  access->subscripts = subscripts;
  /* What the IR said of the old address need not hold of the new one. */
  access->origin = POLLY_NONE;
  if (access->alignment > access->type.bytes)
    access->alignment = access->type.bytes & -access->type.bytes;
  return polly_check_numbers(
             reader, isl_map_from_multi_aff(isl_multi_aff_copy(subscripts)),
             given->what) &&
         cover(reader, statement, ours, given,
               POLLY_KEEP(arena, isl_map_domain(isl_map_copy(cells)))) &&
         (!given->array->cells ||
          keep_within(reader, isl_map_range(isl_map_copy(cells)), given));
}

bool polly_read_accesses(struct polly_reader *reader, json_t *accesses,
                         int statement) {
  struct lists lists = {.statement = statement};
  for (size_t i = 0; i < json_array_size(accesses); i++)
    if (!read_access(reader, json_array_get(accesses, i), i, &lists))
      return false;
  const struct polly_view_statement *shown =
      &reader->view->statements[statement];
  for (int i = 0; i < shown->accesses.count; i++) {
    const struct polly_view_access *ours = &shown->accesses.at[i];
    if (ours->access &&
        kind_of(reader, ours->access->array) != POLLY_ARRAY_TEMPORARY)
      POLLY_PUSH(reader->scop->arena, lists.ours, ours);
  }
  if (is_unchanged(reader, &lists))
    return true;
  if (lists.given.count != lists.ours.count)
    return polly_reader_fail(
        reader, "%s has %d accesses to arrays, but %d in the region",
        reader->scop->statements.at[statement].name, lists.given.count,
        lists.ours.count);
  for (int i = 0; i < lists.ours.count; i++)
    if (!is_same(reader, statement, lists.ours.at[i], &lists.given.at[i]) &&
        !change(reader, statement, lists.ours.at[i], &lists.given.at[i]))
      return false;
  return true;
}
