/* Matching a JScop file's arrays with the scop's, and adding its new ones. */
#include "Reader.h"
#include <stdlib.h>
#include <string.h>

struct entry {
  const char *name, *type, *allocation;
  json_t *sizes;
  int rank;
};

static bool read_entry(struct polly_reader *reader, json_t *array,
                       struct entry *entry) {
  json_error_t error;
  if (json_unpack_ex(array, &error, 0, "{ss ss so s?s}", "name", &entry->name,
                     "type", &entry->type, "sizes", &entry->sizes, "allocation",
                     &entry->allocation))
    return polly_reader_fail(reader, "in 'arrays': %s", error.text);
  size_t rank = json_array_size(entry->sizes);
  bool valid = 1 <= rank && rank <= POLLY_MAX_RANK;
  for (size_t i = 0; i < rank; i++)
    valid &= json_is_string(json_array_get(entry->sizes, i));
  entry->rank = (int)rank;
  return valid ||
         polly_reader_fail(reader, "the sizes of %s are not 1 to %d strings",
                           entry->name, POLLY_MAX_RANK);
}

/* The positive number that `text` is, or else 0. */
static int64_t number(const char *text) {
  char *end = NULL;
  int64_t value = strtoll(text, &end, 10);
  return *end || value < 0 ? 0 : value;
}

static int64_t size_at(const struct entry *entry, int dimension) {
  return number(json_string_value(json_array_get(entry->sizes, dimension)));
}

/* Fills in `strides`, and returns the bytes that the dimensions from `first` on
 * span: 0 unless their sizes are positive constants of a sane product. */
static int64_t lay_out(const struct entry *entry, int64_t bytes, int first,
                       int64_t *strides) {
  for (int i = entry->rank - 1; i >= 0 && bytes; i--) {
    int64_t size = i < first ? 1 : size_at(entry, i);
    strides[i] = bytes;
    bytes = size <= (1L << POLLY_PARAMETER_BITS) / bytes ? bytes * size : 0;
  }
  return bytes;
}

static int count_shared(const struct polly_array *array, const int64_t *strides,
                        int rank) {
  int shared = 0;
  for (int i = 0; i < array->rank; i++)
    for (int j = 0; j < rank; j++)
      shared += array->strides[i].factor == strides[j];
  return shared;
}

/* We infer a constant shape from the accesses, so the declared one may be finer
 * or coarser. NULL if it is neither. */
static isl_map *flatten(const struct polly_scop *scop,
                        const struct entry *entry,
                        const struct polly_view_array *shown) {
  int64_t strides[POLLY_MAX_RANK];
  if (!lay_out(entry, shown->bytes, 1, strides))
    return NULL;
  const struct polly_array *array = &scop->arrays.at[shown->array];
  int shared = count_shared(array, strides, entry->rank);
  bool has_elements =
      array->rank && array->strides[array->rank - 1].factor == shown->bytes;
  if (shared < array->rank && shared + !has_elements < entry->rank)
    return NULL;
  return POLLY_KEEP(scop->arena, polly_element_of_cell(scop, entry->rank,
                                                       strides, shown->bytes));
}

static bool match(struct polly_reader *reader, const struct entry *entry,
                  struct polly_view_array shown) {
  if (strcmp(entry->type, shown.type) != 0)
    return polly_reader_fail(reader, "%s has the type %s, but %s has %s",
                             entry->name, entry->type, shown.name, shown.type);
  struct polly_file_array array = {entry->name, shown, .rank = entry->rank};
  if (shown.regular) {
    array.flatten = flatten(reader->scop, entry, &shown);
    array.shown.flat = true;
    array.shown.rank = 1;
  }
  /* Symbolic sizes have many spellings, and are not compared. */
  if (shown.regular ? !array.flatten : entry->rank != shown.rank)
    return polly_reader_fail(reader, "the sizes of %s are not those of %s",
                             entry->name, shown.name);
  POLLY_PUSH(reader->scop->arena, reader->arrays, array);
  return true;
}

static int element_bytes(const char *type) {
  static const struct {
    const char *name;
    int bytes;
  } types[] = {{"i1", 1},     {"i8", 1},        {"i16", 2},
               {"i32", 4},    {"i64", 8},       {"i128", 16},
               {"half", 2},   {"float", 4},     {"double", 8},
               {"fp128", 16}, {"x86_fp80", 16}, {"ppc_fp128", 16}};
  for (size_t i = 0; i < sizeof types / sizeof *types; i++)
    if (!strcmp(types[i].name, type))
      return types[i].bytes;
  return 0;
}

static bool add(struct polly_reader *reader, const struct entry *entry) {
  struct polly_scop *scop = reader->scop;
  struct polly_array array = {
      .name = polly_arena_printf(scop->arena, "%s", entry->name),
      .kind = POLLY_ARRAY_MEMORY,
      .base = POLLY_NONE,
      .rank = entry->rank};
  struct polly_view_array shown = {.name = array.name,
                                   .type = entry->type,
                                   .bytes = element_bytes(entry->type),
                                   .array = scop->arrays.count,
                                   .rank = entry->rank};
  if (!shown.bytes)
    return polly_reader_fail(reader, "the new array %s has the unknown type %s",
                             entry->name, entry->type);
  int64_t strides[POLLY_MAX_RANK];
  int64_t bytes = lay_out(entry, shown.bytes, 0, strides);
  if (!bytes)
    return polly_reader_fail(reader,
                             "the new array %s needs positive constant sizes, "
                             "of at most 2^%d bytes in all",
                             entry->name, POLLY_PARAMETER_BITS);
  isl_set *cells = isl_set_nat_universe(isl_space_add_unnamed_tuple_ui(
      isl_set_get_space(scop->context), entry->rank));
  for (int i = 0; i < entry->rank; i++) {
    array.strides[i] = (struct polly_stride){strides[i], POLLY_NONE};
    cells = isl_set_upper_bound_val(
        cells, isl_dim_set, i,
        isl_val_int_from_si(isl_set_get_ctx(scop->context),
                            size_at(entry, i) - 1));
  }
  bool heap = entry->allocation && !strcmp(entry->allocation, "heap");
  POLLY_PUSH(scop->arena, scop->arrays, array);
  POLLY_PUSH(scop->arena, reader->imported->arrays,
             (struct polly_new_array){shown.array, bytes, heap});
  POLLY_PUSH(
      scop->arena, reader->arrays,
      (struct polly_file_array){entry->name, shown, entry->rank,
                                .cells = POLLY_KEEP(scop->arena, cells)});
  return true;
}

static bool is_listed(const struct entry *entries, int count,
                      const char *name) {
  for (int i = 0; i < count; i++)
    if (!strcmp(entries[i].name, name))
      return true;
  return false;
}

/* Scalars, which Polly keeps in no array, need not be listed. */
static bool is_memory(const struct polly_view *view,
                      const struct polly_view_array *array) {
  return array->array != POLLY_NONE &&
         view->scop->arrays.at[array->array].kind != POLLY_ARRAY_TEMPORARY;
}

/* The array of that name; else the first that the file names nowhere, after
 * `*unnamed` others; else NULL. */
static const struct polly_view_array *counterpart(const struct polly_view *view,
                                                  const struct entry *entries,
                                                  int count, const char *name,
                                                  int *unnamed) {
  const struct polly_view_array *all = view->arrays.at;
  for (int i = 0; i < view->arrays.count; i++)
    if (all[i].rank && !strcmp(all[i].name, name))
      return &all[i];
  int skip = (*unnamed)++;
  for (int i = 0; i < view->arrays.count; i++)
    if (is_memory(view, &all[i]) && !is_listed(entries, count, all[i].name) &&
        skip-- == 0)
      return &all[i];
  return NULL;
}

static bool is_matched(const struct polly_reader *reader, int array) {
  for (int i = 0; i < reader->arrays.count; i++)
    if (reader->arrays.at[i].shown.array == array)
      return true;
  return false;
}

bool polly_read_arrays(struct polly_reader *reader, json_t *arrays) {
  enum { MAX_ARRAYS = 1000 };
  const struct polly_view *view = reader->view;
  if (json_array_size(arrays) > MAX_ARRAYS)
    return polly_reader_fail(reader, "it has over %d arrays", MAX_ARRAYS);
  int count = (int)json_array_size(arrays);
  struct entry *entries = POLLY_NEW(view->scop->arena, struct entry, count);
  for (int i = 0; i < count; i++) {
    if (!read_entry(reader, json_array_get(arrays, i), &entries[i]))
      return false;
    if (is_listed(entries, i, entries[i].name))
      return polly_reader_fail(reader, "it has two arrays %s", entries[i].name);
  }

  int unnamed = 0;
  for (int i = 0; i < count; i++) {
    const struct polly_view_array *ours =
        counterpart(view, entries, count, entries[i].name, &unnamed);
    /* Polly also lists the memory that sizes and pointers are loaded from. */
    if (!ours &&
        !strcmp(json_string_value(json_array_get(entries[i].sizes, 0)), "*"))
      continue;
    if (!(ours ? match(reader, &entries[i], *ours) : add(reader, &entries[i])))
      return false;
  }
  for (int i = 0; i < view->arrays.count; i++) {
    const struct polly_view_array *ours = &view->arrays.at[i];
    if (ours->array == POLLY_NONE || is_matched(reader, ours->array))
      continue;
    if (arrays && is_memory(view, ours))
      return polly_reader_fail(reader, "'arrays' lacks %s", ours->name);
    POLLY_PUSH(
        view->scop->arena, reader->arrays,
        (struct polly_file_array){ours->name, *ours, .rank = ours->rank});
  }
  return true;
}
