/* Reading sets and relations in isl's syntax into the scop's spaces. */
#include "Reader.h"
#include <isl/constraint.h>
#include <isl/stream.h>
#include <stdarg.h>
#include <string.h>

/* isl's parser recurses without a limit of its own. */
enum { MAX_TEXT_BYTES = 20000, MAX_NESTING = 200 };

bool polly_reader_fail(struct polly_reader *reader, const char *format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (!reader->error)
    reader->error = polly_arena_printf(reader->scop->arena, "%s", text);
  return false;
}

static bool is_small(const char *text) {
  int depth = 0;
  for (const char *c = text; *c && depth <= MAX_NESTING; c++)
    depth += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
  return depth <= MAX_NESTING && strlen(text) <= MAX_TEXT_BYTES;
}

/* A set is read as a relation from nothing. */
static isl_map *parse(struct polly_reader *reader, const char *text,
                      bool is_set, const char *what) {
  if (!is_small(text)) {
    polly_reader_fail(reader, "%s has over %d bytes or %d nested brackets",
                      what, MAX_TEXT_BYTES, MAX_NESTING);
    return NULL;
  }
  isl_stream *stream =
      isl_stream_new_str(isl_set_get_ctx(reader->scop->context), text);
  if (!stream)
    return NULL;
  isl_map *map = NULL;
  if (is_set) {
    isl_set *set = isl_stream_read_set(stream);
    map = isl_map_from_range(isl_set_from_params(set));
  } else {
    map = isl_stream_read_map(stream);
  }
  if (!map || !isl_stream_is_empty(stream)) {
    polly_reader_fail(reader, "%s is not %s in isl's syntax: %.200s", what,
                      is_set ? "a set of parameters" : "one relation", text);
    map = isl_map_free(map);
  }
  isl_stream_free(stream);
  return map;
}

static bool is_below(isl_val *value, int bits) {
  long number = 0;
  return polly_val_to_long(isl_val_abs(value), &number) && number >> bits == 0;
}

static isl_stat check_constraint(isl_constraint *constraint, void *unused) {
  (void)unused;
  static const enum isl_dim_type kinds[] = {isl_dim_param, isl_dim_in,
                                            isl_dim_out, isl_dim_div};
  bool fits = is_below(isl_constraint_get_constant_val(constraint),
                       POLLY_PARAMETER_BITS + POLLY_COEFFICIENT_BITS);
  for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
    for (int i = 0; i < isl_constraint_dim(constraint, kinds[k]); i++)
      fits &=
          is_below(isl_constraint_get_coefficient_val(constraint, kinds[k], i),
                   POLLY_COEFFICIENT_BITS);
  isl_constraint_free(constraint);
  return fits ? isl_stat_ok : isl_stat_error;
}

static isl_stat check_piece(isl_basic_map *piece, void *unused) {
  isl_stat status =
      isl_basic_map_foreach_constraint(piece, check_constraint, unused);
  isl_basic_map_free(piece);
  return status;
}

bool polly_check_numbers(struct polly_reader *reader, __isl_take isl_map *map,
                         const char *what) {
  map = isl_map_compute_divs(map);
  bool fits = isl_map_foreach_basic_map(map, check_piece, NULL) == isl_stat_ok;
  isl_map_free(map);
  return fits ||
         polly_reader_fail(
             reader, "%s has a number too large for 64-bit arithmetic", what);
}

static int find_name(const char *const *names, int count, const char *name) {
  for (int i = 0; name && i < count; i++)
    if (names[i] && !strcmp(names[i], name))
      return i;
  return POLLY_NONE;
}

/* Gives `map` the scop's parameters in place of the file's. */
static isl_map *adopt_parameters(struct polly_reader *reader, isl_map *map,
                                 const char *what) {
  isl_set *context = reader->scop->context;
  int count = isl_map_dim(map, isl_dim_param);
  for (int i = 0; i < count && map; i++) {
    const char *name = isl_map_get_dim_name(map, isl_dim_param, i);
    int ours = find_name(reader->parameter_names,
                         reader->scop->parameters.count, name);
    if (ours == POLLY_NONE) {
      polly_reader_fail(reader,
                        "%s has the parameter '%s', which the context "
                        "does not have",
                        what, name ? name : "");
      return isl_map_free(map);
    }
    map = isl_map_set_dim_id(map, isl_dim_param, i,
                             isl_set_get_dim_id(context, isl_dim_param, ours));
  }
  return isl_map_align_params(map, isl_set_get_space(context));
}

/* By name if the context has all of the scop's names, else by position. */
static void match_parameters(struct polly_reader *reader, isl_map *context) {
  const struct polly_scop *scop = reader->scop;
  int count = scop->parameters.count;
  const char **names = POLLY_NEW(scop->arena, const char *, count);
  bool by_name = true;
  for (int i = 0; i < count; i++) {
    names[i] = isl_set_get_dim_name(scop->context, isl_dim_param, i);
    by_name &= isl_map_find_dim_by_name(context, isl_dim_param, names[i]) >= 0;
  }
  for (int i = 0; i < count && !by_name; i++)
    names[i] = isl_map_get_dim_name(context, isl_dim_param, i);
  reader->parameter_names = names;
}

/* The values that the check lets parameters have. */
static isl_set *parameter_range(const struct polly_scop *scop) {
  isl_set *range = isl_set_universe(isl_set_get_space(scop->context));
  isl_val *limit = isl_val_int_from_si(isl_set_get_ctx(scop->context),
                                       1L << POLLY_PARAMETER_BITS);
  for (int i = 0; i < scop->parameters.count; i++) {
    range = isl_set_lower_bound_val(range, isl_dim_param, i,
                                    isl_val_neg(isl_val_copy(limit)));
    range =
        isl_set_upper_bound_val(range, isl_dim_param, i, isl_val_copy(limit));
  }
  isl_val_free(limit);
  return range;
}

bool polly_read_context(struct polly_reader *reader, const char *text) {
  static const char what[] = "the context";
  struct polly_scop *scop = reader->scop;
  isl_map *map = POLLY_KEEP(scop->arena, parse(reader, text, true, what));
  if (!map)
    return false;
  int count = isl_map_dim(map, isl_dim_param);
  if (count != scop->parameters.count)
    return polly_reader_fail(
        reader, "the context has %d parameters, but the region has %d", count,
        scop->parameters.count);
  match_parameters(reader, map);
  isl_set *given =
      isl_map_params(adopt_parameters(reader, isl_map_copy(map), what));
  given = POLLY_KEEP(scop->arena, polly_gist(given, parameter_range(scop)));
  if (!polly_check_numbers(
          reader, isl_map_from_range(isl_set_from_params(isl_set_copy(given))),
          what))
    return false;
  isl_set *narrower = POLLY_KEEP(
      scop->arena, isl_set_coalesce(isl_set_intersect(
                       isl_set_copy(scop->context), isl_set_copy(given))));
  if (isl_set_is_empty(narrower) != isl_bool_false)
    return polly_reader_fail(reader, "the context holds for no parameters that "
                                     "the region can run with");
  scop->context = narrower;
  return true;
}

isl_map *polly_read_relation(struct polly_reader *reader, const char *text,
                             int statement, const char *what) {
  const struct polly_scop *scop = reader->scop;
  const struct polly_statement *own = &scop->statements.at[statement];
  isl_map *map =
      adopt_parameters(reader, parse(reader, text, false, what), what);
  if (!map)
    return NULL;
  int counters = isl_map_dim(map, isl_dim_in);
  if (counters != own->depth) {
    polly_reader_fail(reader, "%s has %d counters, but the statement has %d",
                      what, counters, own->depth);
    return isl_map_free(map);
  }
  map = isl_map_set_tuple_name(isl_map_flatten_domain(map), isl_dim_in,
                               own->name);
  map = isl_map_intersect_domain(map, polly_shown_domain(scop, statement));
  return POLLY_KEEP(scop->arena,
                    isl_map_intersect_params(map, isl_set_copy(scop->context)));
}
