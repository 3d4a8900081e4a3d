/* Reading JScop files: their outline, and the schedule. */
#include "Reader.h"
#include <string.h>

enum { IMPORT_QUOTA = 20000000 };

static json_t *load(struct polly_reader *reader, FILE *file) {
  char start[3];
  if (fread(start, 1, sizeof start, file) != sizeof start ||
      memcmp(start, "\xEF\xBB\xBF", sizeof start) != 0)
    fseek(file, 0, SEEK_SET);
  json_error_t error;
  json_t *root = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
  if (!root)
    polly_reader_fail(reader, "invalid JSON at line %d: %s", error.line,
                      error.text);
  return root;
}

static json_t *find_statement(json_t *statements, const char *name) {
  for (size_t i = 0; i < json_array_size(statements); i++) {
    json_t *statement = json_array_get(statements, i);
    const char *own = json_string_value(json_object_get(statement, "name"));
    if (own && !strcmp(own, name))
      return statement;
  }
  return NULL;
}

static isl_set *instances(const struct polly_scop *scop, int statement) {
  return isl_set_intersect_params(polly_shown_domain(scop, statement),
                                  isl_set_copy(scop->context));
}

/* Adds the statement's times to `*all`. They must have `*length` dimensions,
 * unless that is still POLLY_NONE. */
static bool read_schedule(struct polly_reader *reader, const char *text,
                          int statement, isl_union_map **all, int *length) {
  const struct polly_scop *scop = reader->scop;
  const char *what = polly_arena_printf(scop->arena, "the schedule of %s",
                                        scop->statements.at[statement].name);
  isl_map *time = polly_read_relation(reader, text, statement, what);
  if (!time)
    return false;
  int own_length = isl_map_dim(time, isl_dim_out);
  if (*length != POLLY_NONE && own_length != *length)
    return polly_reader_fail(
        reader, "%s has %d dimensions, but those before it have %d", what,
        own_length, *length);
  *length = own_length;
  isl_set *domain = POLLY_KEEP(scop->arena, instances(scop, statement));
  isl_set *timed = POLLY_KEEP(scop->arena, isl_map_domain(isl_map_copy(time)));
  if (isl_set_is_subset(domain, timed) != isl_bool_true)
    return polly_reader_fail(reader, "%s leaves out some instances", what);
  if (isl_map_is_single_valued(time) != isl_bool_true)
    return polly_reader_fail(reader, "%s gives an instance several times",
                             what);
  time = isl_map_reset_tuple_id(isl_map_flatten_range(isl_map_copy(time)),
                                isl_dim_out);
  time = polly_gist_domain(time, isl_set_copy(domain));
  *all = isl_union_map_add_map(*all, isl_map_copy(time));
  return polly_check_numbers(reader, time, what);
}

static bool read_statement(struct polly_reader *reader, json_t *statement,
                           int index, isl_union_map **times, int *length) {
  const char *name = reader->scop->statements.at[index].name;
  const char *schedule =
      json_string_value(json_object_get(statement, "schedule"));
  json_t *accesses = json_object_get(statement, "accesses");
  if (!schedule || !json_is_array(accesses))
    return polly_reader_fail(
        reader, "statement %s needs a string 'schedule' and a list 'accesses'",
        name);
  return polly_read_accesses(reader, accesses, index) &&
         read_schedule(reader, schedule, index, times, length);
}

static isl_schedule *make_order(const struct polly_scop *scop,
                                __isl_take isl_union_map *times, int length) {
  isl_union_set *domain = isl_union_set_empty(isl_set_get_space(scop->context));
  for (int i = 0; i < scop->statements.count; i++)
    domain = isl_union_set_add_set(domain, instances(scop, i));
  times = POLLY_KEEP(scop->arena, isl_union_map_intersect_domain(
                                      times, isl_union_set_copy(domain)));
  isl_schedule *order = isl_schedule_from_domain(domain);
  if (length <= 0 || isl_union_map_is_empty(times) != isl_bool_false)
    return order;
  isl_multi_union_pw_aff *band = isl_multi_union_pw_aff_gist(
      isl_multi_union_pw_aff_from_union_map(isl_union_map_copy(times)),
      isl_schedule_get_domain(order));
  return isl_schedule_insert_partial_schedule(order, band);
}

/* By name if the file has all of the scop's names, else by position. */
static bool read_statements(struct polly_reader *reader, json_t *statements) {
  const struct polly_scop *scop = reader->scop;
  int count = scop->statements.count;
  if (json_array_size(statements) != (size_t)count)
    return polly_reader_fail(reader,
                             "it has %zu statements, but the region has %d",
                             json_array_size(statements), count);
  bool by_name = true;
  for (int i = 0; i < count; i++)
    by_name &= find_statement(statements, scop->statements.at[i].name) != NULL;

  isl_union_map *times = isl_union_map_empty(isl_set_get_space(scop->context));
  int length = POLLY_NONE;
  bool read = true;
  for (int i = 0; i < count && read; i++)
    read = read_statement(
        reader,
        by_name ? find_statement(statements, scop->statements.at[i].name)
                : json_array_get(statements, i),
        i, &times, &length);
  if (!read)
    times = isl_union_map_free(times);
  reader->imported->order =
      POLLY_KEEP(scop->arena, make_order(scop, times, length));
  return read;
}

static bool read_root(struct polly_reader *reader, json_t *root) {
  const char *context = json_string_value(json_object_get(root, "context"));
  json_t *statements = json_object_get(root, "statements");
  json_t *arrays = json_object_get(root, "arrays");
  if (!context || !json_is_array(statements))
    return polly_reader_fail(
        reader, "it needs a string 'context' and a list 'statements'");
  if (arrays && !json_is_array(arrays))
    return polly_reader_fail(reader, "'arrays' is not a list");
  return polly_read_context(reader, context) &&
         polly_read_arrays(reader, arrays) &&
         read_statements(reader, statements);
}

/* Ends the quota, and says what went wrong under it. */
static const char *finish(const struct polly_reader *reader) {
  enum polly_outcome outcome =
      polly_quota_end(isl_set_get_ctx(reader->scop->context));
  if (outcome == POLLY_OVER_QUOTA)
    return "it is too complex for isl";
  if (outcome == POLLY_FAILED && !reader->error)
    return "isl cannot work with its relations";
  return reader->error;
}

const char *polly_jscop_read(const struct polly_view *view, FILE *file,
                             struct polly_imported *imported) {
  struct polly_reader reader = {view->scop, view, .imported = imported};
  json_t *root = load(&reader, file);
  if (!root)
    return reader.error;
  polly_quota_begin(isl_set_get_ctx(view->scop->context), IMPORT_QUOTA);
  read_root(&reader, root);
  json_decref(root);
  return finish(&reader);
}

const char *polly_narrow_context(struct polly_scop *scop, const char *text) {
  struct polly_reader reader = {.scop = scop};
  polly_quota_begin(isl_set_get_ctx(scop->context), IMPORT_QUOTA);
  polly_read_context(&reader, text);
  return finish(&reader);
}

static bool keeps(const struct polly_scop *scop,
                  const struct polly_dependence *dependence,
                  isl_schedule *order) {
  isl_map *broken = isl_map_intersect_params(
      polly_shown_dependence(scop, dependence), isl_set_copy(scop->context));
  broken = isl_map_intersect(
      broken,
      isl_map_lex_ge_map(polly_shown_time(scop, order, dependence->source),
                         polly_shown_time(scop, order, dependence->sink)));
  bool kept = isl_map_is_empty(broken) == isl_bool_true;
  isl_map_free(broken);
  return kept;
}

static const char *array_name(const struct polly_view *view, int array) {
  for (int i = 0; i < view->arrays.count; i++)
    if (view->arrays.at[i].array == array)
      return view->arrays.at[i].name;
  return view->scop->arrays.at[array].name;
}

const char *polly_check_order(const struct polly_view *view,
                              const struct polly_dependences *dependences,
                              __isl_keep isl_schedule *order) {
  struct polly_scop *scop = view->scop;
  struct polly_reader reader = {.scop = scop};
  polly_quota_begin(isl_set_get_ctx(scop->context), IMPORT_QUOTA);
  for (int i = 0; i < dependences->list.count && !reader.error; i++) {
    const struct polly_dependence *dependence = &dependences->list.at[i];
    if (!keeps(scop, dependence, order))
      polly_reader_fail(&reader,
                        "the schedule breaks a dependence from %s to %s on %s",
                        scop->statements.at[dependence->source].name,
                        scop->statements.at[dependence->sink].name,
                        array_name(view, dependence->array));
  }
  return finish(&reader);
}
