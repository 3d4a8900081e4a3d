/* Printing an order as loops, with Polly's notes on them. */
#include "polly/Print.h"
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/printer.h>
#include <string.h>

struct printing {
  const struct polly_view *view;
  isl_union_map *dependences;
};

/* A note is the name of a node's annotation; this marks a parallel loop. */
static const char parallel[] = "parallel";

/* The distances of the dependences that the loop being built carries. */
static isl_set *carried_distances(isl_ast_build *build,
                                  isl_union_map *dependences) {
  isl_union_map *time = isl_ast_build_get_schedule(build);
  isl_union_map *pairs = isl_union_map_apply_range(
      isl_union_map_copy(dependences), isl_union_map_copy(time));
  isl_union_set *all =
      isl_union_map_deltas(isl_union_map_apply_domain(pairs, time));
  isl_set *distances =
      isl_union_set_extract_set(all, isl_ast_build_get_schedule_space(build));
  isl_union_set_free(all);
  int outer = isl_set_dim(distances, isl_dim_set) - 1;
  for (int level = 0; level < outer; level++)
    distances = isl_set_fix_si(distances, isl_dim_set, level, 0);
  distances = isl_set_project_out(distances, isl_dim_set, 0, outer);
  return isl_set_lower_bound_si(distances, isl_dim_set, 0, 1);
}

static isl_id *note_loop(isl_ast_build *build, void *user) {
  const struct printing *printing = user;
  isl_set *distances = carried_distances(build, printing->dependences);
  long least = 0;
  const char *note = parallel;
  if (polly_val_to_long(isl_set_dim_min_val(distances, 0), &least))
    note = polly_arena_printf(printing->view->scop->arena,
                              "minimal dependence distance: %ld", least);
  return isl_id_alloc(isl_ast_build_get_ctx(build), note, NULL);
}

static isl_bool count_loops(isl_ast_node *node, void *count) {
  *(int *)count += isl_ast_node_get_type(node) == isl_ast_node_for;
  return isl_bool_true;
}

static isl_printer *print_line(isl_printer *printer, const char *start,
                               const char *rest) {
  printer = isl_printer_print_str(isl_printer_start_line(printer), start);
  return isl_printer_end_line(isl_printer_print_str(printer, rest));
}

static isl_printer *print_loop(isl_printer *printer,
                               isl_ast_print_options *options,
                               isl_ast_node *loop, void *user) {
  bool *inside_parallel = user;
  bool was_inside = *inside_parallel;
  isl_id *id = isl_ast_node_get_annotation(loop);
  const char *note = isl_id_get_name(id);
  if (note && !strcmp(note, parallel)) {
    int loops = 0;
    isl_ast_node_foreach_descendant_top_down(loop, count_loops, &loops);
    if (loops == 1)
      printer = print_line(printer, "#pragma ", "simd");
    if (!was_inside)
      printer = print_line(printer, "#pragma ", "known-parallel");
    *inside_parallel = true;
  } else if (note) {
    printer = print_line(printer, "#pragma ", note);
  }
  isl_id_free(id);
  printer = isl_ast_node_for_print(loop, printer, options);
  *inside_parallel = was_inside;
  return printer;
}

static const char *expression_text(struct polly_arena *arena,
                                   isl_ast_expr *expression) {
  const char *text = polly_isl_text(arena, isl_ast_expr_to_C_str(expression));
  isl_ast_expr_free(expression);
  return text;
}

static const char *access_text(const struct polly_view *view,
                               isl_ast_build *build, int statement,
                               const struct polly_view_access *access) {
  if (!access->access || !access->access->subscripts)
    return view->arrays.at[access->array].name;
  isl_map *instance = isl_map_reverse(
      isl_map_from_union_map(isl_ast_build_get_schedule(build)));
  isl_pw_multi_aff *cell = isl_pw_multi_aff_from_map(isl_map_apply_range(
      instance, polly_shown_access(view, statement, access)));
  return expression_text(view->scop->arena,
                         isl_ast_build_access_from_pw_multi_aff(build, cell));
}

/* The note of a statement is its name and its accesses, one to a line. */
static isl_ast_node *note_statement(isl_ast_node *node, isl_ast_build *build,
                                    void *user) {
  const struct polly_view *view = ((const struct printing *)user)->view;
  const struct polly_scop *scop = view->scop;
  isl_map *time = POLLY_KEEP(
      scop->arena, isl_map_from_union_map(isl_ast_build_get_schedule(build)));
  const char *note = isl_map_get_tuple_name(time, isl_dim_in);
  if (!note)
    return isl_ast_node_free(node);
  int index = 0;
  while (strcmp(scop->statements.at[index].name, note) != 0)
    index++;
  const struct polly_view_statement *statement = &view->statements[index];
  note = polly_arena_printf(scop->arena, "%s(", note);
  for (int i = 0; i < statement->accesses.count; i++) {
    const struct polly_view_access *access = &statement->accesses.at[i];
    note = polly_arena_printf(scop->arena, "%s\n  %s%s", note,
                              access->kind == POLLY_READ ? "/* read  */ &"
                                                         : "/* write */  ",
                              access_text(view, build, index, access));
  }
  return isl_ast_node_set_annotation(
      node, isl_id_alloc(isl_ast_node_get_ctx(node), note, NULL));
}

static isl_printer *print_statement(isl_printer *printer,
                                    isl_ast_print_options *options,
                                    isl_ast_node *node, void *arena) {
  isl_id *id = isl_ast_node_get_annotation(node);
  char *rest =
      polly_arena_printf(arena, "%s\n);", id ? isl_id_get_name(id) : "");
  while (rest)
    printer = print_line(printer, "", strsep(&rest, "\n"));
  isl_id_free(id);
  isl_ast_print_options_free(options);
  return printer;
}

static isl_union_map *all_pairs(const struct polly_scop *scop,
                                const struct polly_dependences *dependences) {
  isl_union_map *all = isl_union_map_empty(isl_set_get_space(scop->context));
  for (int i = 0; i < dependences->list.count; i++)
    all = isl_union_map_add_map(
        all, polly_shown_dependence(scop, &dependences->list.at[i]));
  return POLLY_KEEP(scop->arena, all);
}

const char *polly_ast_text(const struct polly_view *view,
                           __isl_keep isl_schedule *order,
                           const struct polly_ast_notes *notes) {
  const struct polly_scop *scop = view->scop;
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  struct printing printing = {.view = view};
  bool inside_parallel = false;
  isl_ast_build *build =
      isl_ast_build_from_context(isl_set_copy(scop->context));
  isl_ast_print_options *options = isl_ast_print_options_alloc(ctx);
  if (notes->dependences) {
    printing.dependences = all_pairs(scop, notes->dependences);
    build = isl_ast_build_set_before_each_for(build, note_loop, &printing);
    options = isl_ast_print_options_set_print_for(options, print_loop,
                                                  &inside_parallel);
  }
  if (notes->accesses) {
    build = isl_ast_build_set_at_each_domain(build, note_statement, &printing);
    options = isl_ast_print_options_set_print_user(options, print_statement,
                                                   scop->arena);
  }
  isl_ast_node *tree =
      isl_ast_build_node_from_schedule(build, isl_schedule_copy(order));
  isl_printer *printer =
      isl_printer_set_output_format(isl_printer_to_str(ctx), ISL_FORMAT_C);
  printer =
      isl_ast_node_print(tree, isl_printer_set_indent(printer, 4), options);
  const char *text = polly_isl_text(scop->arena, isl_printer_get_str(printer));
  isl_printer_free(printer);
  isl_ast_node_free(tree);
  isl_ast_build_free(build);
  return text;
}

void polly_print_ast(FILE *out, const struct polly_view *view,
                     const char *loops) {
  const struct polly_scop *scop = view->scop;
  isl_ast_build *build = isl_ast_build_from_context(
      isl_set_universe(isl_set_get_space(scop->context)));
  const char *condition = expression_text(
      scop->arena,
      isl_ast_build_expr_from_set(build, isl_set_copy(scop->context)));
  isl_ast_build_free(build);
  fprintf(out, ":: isl ast :: %s :: %s\n\n", scop->function, view->region);
  fprintf(out, "if (%s)\n\n%s\nelse\n    {  /* original code */ }\n\n",
          condition, loops);
}
