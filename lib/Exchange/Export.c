/* Writing JScop files. */
#include "polly/JScop.h"
#include "polly/Print.h"
#include <errno.h>
#include <jansson.h>
#include <string.h>

const char *polly_file_name(struct polly_arena *arena, const char *text) {
  char *name = polly_arena_printf(arena, "%s", text);
  for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/'))
    *slash = '_';
  return name;
}

const char *polly_jscop_path(const struct polly_view *view, const char *folder,
                             const char *postfix) {
  struct polly_arena *arena = view->scop->arena;
  const char *name = polly_file_name(
      arena, polly_arena_printf(arena, "%s___%s.jscop", view->scop->function,
                                view->region));
  bool has_postfix = postfix && *postfix;
  return polly_arena_printf(arena, "%s/%s%s%s", *folder ? folder : ".", name,
                            has_postfix ? "." : "", has_postfix ? postfix : "");
}

/* Like isl, lets NULL flow: `list` is dropped if `item` is missing. */
static json_t *append(json_t *list, json_t *item) {
  if (json_array_append_new(list, item) == 0)
    return list;
  json_decref(list);
  return NULL;
}

static json_t *export_arrays(const struct polly_view *view) {
  json_t *arrays = json_array();
  for (int i = 0; i < view->arrays.count; i++) {
    const struct polly_view_array *array = &view->arrays.at[i];
    if (!array->rank)
      continue;
    json_t *sizes = json_array();
    for (int j = 0; j < array->rank; j++)
      sizes = append(sizes, json_string(array->sizes[j]));
    arrays = append(arrays, json_pack("{ss so ss}", "name", array->name,
                                      "sizes", sizes, "type", array->type));
  }
  return arrays;
}

static json_t *export_statement(const struct polly_view *view,
                                isl_schedule *order, int index) {
  const struct polly_scop *scop = view->scop;
  const struct polly_view_statement *statement = &view->statements[index];
  json_t *accesses = json_array();
  for (int i = 0; i < statement->accesses.count; i++) {
    const struct polly_view_access *access = &statement->accesses.at[i];
    isl_map *relation = polly_shown_access(view, index, access);
    accesses = append(
        accesses, json_pack("{ss ss}", "kind",
                            access->kind == POLLY_READ ? "read" : "write",
                            "relation", polly_map_text(scop->arena, relation)));
  }
  isl_set *domain = isl_set_intersect_params(polly_shown_domain(scop, index),
                                             isl_set_copy(scop->context));
  return json_pack(
      "{so ss ss ss}", "accesses", accesses, "domain",
      polly_set_text(scop->arena, isl_set_remove_redundancies(domain)), "name",
      scop->statements.at[index].name, "schedule",
      polly_map_text(scop->arena, polly_shown_time(scop, order, index)));
}

const char *polly_jscop_write(const struct polly_view *view,
                              __isl_keep isl_schedule *order,
                              const char *path) {
  const struct polly_scop *scop = view->scop;
  json_t *statements = json_array();
  for (int i = 0; i < scop->statements.count; i++)
    statements = append(statements, export_statement(view, order, i));
  /* Polly takes a file's context on trust, so what we only test at run time
   * goes into the domains instead. */
  const char *context = polly_set_text(
      scop->arena, isl_set_universe(isl_set_get_space(scop->context)));
  json_t *root = json_pack("{so ss ss* ss so}", "arrays", export_arrays(view),
                           "context", context, "location", view->location,
                           "name", view->region, "statements", statements);
  if (!root)
    return "a name is not UTF-8";
  bool failed = json_dump_file(root, path, JSON_INDENT(3) | JSON_SORT_KEYS);
  const char *problem = failed ? strerror(errno) : NULL;
  json_decref(root);
  return problem;
}
