/* Printing the model, its dependences and its schedule. */
#include "polly/Print.h"
#include <isl/printer.h>
#include <stdlib.h>

const char *polly_isl_text(struct polly_arena *arena, char *text) {
  return text ? polly_arena_defer(arena, free, text) : "n/a";
}

const char *polly_set_text(struct polly_arena *arena, __isl_take isl_set *set) {
  return polly_isl_text(arena, isl_set_to_str(POLLY_KEEP(arena, set)));
}

const char *polly_map_text(struct polly_arena *arena, __isl_take isl_map *map) {
  return polly_isl_text(arena, isl_map_to_str(POLLY_KEEP(arena, map)));
}

/* Our context is what the check enforces, which Polly calls assumed. */
static void print_contexts(FILE *out, const struct polly_view *view) {
  const struct polly_scop *scop = view->scop;
  isl_space *space = POLLY_KEEP(scop->arena, isl_set_get_space(scop->context));
  const char *assumed =
      polly_set_text(scop->arena, isl_set_copy(scop->context));
  fprintf(out, "    Context:\n    %s\n",
          polly_set_text(scop->arena, isl_set_universe(isl_space_copy(space))));
  fprintf(out, "    Assumed Context:\n    %s\n", assumed);
  fprintf(out, "    Invalid Context:\n    %s\n",
          polly_set_text(scop->arena, isl_set_empty(isl_space_copy(space))));
  fprintf(out, "    Defined Behavior Context:\n    %s\n", assumed);
  for (int i = 0; i < scop->parameters.count; i++)
    fprintf(out, "    p%d: %s\n", i, view->parameters[i]);
}

static void print_arrays(FILE *out, const struct polly_view *view,
                         const char *title) {
  fprintf(out, "    %s {\n", title);
  for (int i = 0; i < view->arrays.count; i++) {
    const struct polly_view_array *array = &view->arrays.at[i];
    fprintf(out, "        %s %s", array->type, array->name);
    for (int j = 0; j < array->rank; j++)
      fprintf(out, "[%s]", array->sizes[j]);
    fprintf(out, "; // Element size %d\n", array->bytes);
  }
  fputs("    }\n", out);
}

static void print_statement(FILE *out, const struct polly_view *view,
                            isl_schedule *order, int index) {
  static const char *const kinds[] = {[POLLY_READ] = "Read",
                                      [POLLY_MUST_WRITE] = "MustWrite",
                                      [POLLY_MAY_WRITE] = "MayWrite"};
  const struct polly_scop *scop = view->scop;
  fprintf(out, "    \t%s\n", scop->statements.at[index].name);
  fprintf(out, "            Domain :=\n                %s;\n",
          polly_set_text(scop->arena, polly_shown_domain(scop, index)));
  fprintf(out, "            Schedule :=\n                %s;\n",
          polly_map_text(scop->arena, polly_shown_time(scop, order, index)));
  const struct polly_view_statement *statement = &view->statements[index];
  for (int i = 0; i < statement->accesses.count; i++) {
    const struct polly_view_access *access = &statement->accesses.at[i];
    fprintf(out,
            "            %sAccess :=\t[Reduction Type: NONE] [Scalar: %d]\n",
            kinds[access->kind], !access->access);
    fprintf(
        out, "                %s;\n",
        polly_map_text(scop->arena, polly_shown_access(view, index, access)));
  }
}

static void print_instructions(FILE *out,
                               const struct polly_view_statement *statement) {
  fputs("            Instructions {\n", out);
  for (int i = 0; i < statement->instructions.count; i++)
    fprintf(out, "                %s\n", statement->instructions.at[i]);
  fputs("            }\n", out);
}

void polly_print_model(FILE *out, const struct polly_view *view,
                       __isl_keep isl_schedule *order, bool instructions) {
  const struct polly_scop *scop = view->scop;
  int depth = 0;
  for (int i = 0; i < scop->statements.count; i++)
    if (scop->statements.at[i].depth > depth)
      depth = scop->statements.at[i].depth;
  fprintf(out, "    Function: %s\n    Region: %s\n    Max Loop Depth:  %d\n",
          scop->function, view->region, depth);
  fputs("    Invariant Accesses: {\n    }\n", out);
  print_contexts(out, view);
  print_arrays(out, view, "Arrays");
  print_arrays(out, view, "Arrays (Bounds as pw_affs)");
  /* Overlap is no part of the model: the check tests each written array. */
  fputs("    Alias Groups (0):\n        n/a\n    Statements {\n", out);
  for (int i = 0; i < scop->statements.count; i++) {
    print_statement(out, view, order, i);
    if (instructions)
      print_instructions(out, &view->statements[i]);
  }
  fputs("    }\n", out);
}

void polly_print_dependences(FILE *out, const struct polly_scop *scop,
                             const struct polly_dependences *dependences) {
  /* Reductions keep their order, so the last two kinds never occur. */
  static const char *const titles[] = {[POLLY_FLOW] = "RAW",
                                       [POLLY_ANTI] = "WAR",
                                       [POLLY_OUTPUT] = "WAW",
                                       "Reduction",
                                       "Transitive closure of reduction"};
  for (unsigned kind = 0; kind < sizeof titles / sizeof *titles; kind++) {
    isl_union_map *all =
        dependences ? isl_union_map_empty(isl_set_get_space(scop->context))
                    : NULL;
    for (int i = 0; dependences && i < dependences->list.count; i++)
      if (dependences->list.at[i].kind == kind)
        all = isl_union_map_add_map(
            all, polly_shown_dependence(scop, &dependences->list.at[i]));
    all = POLLY_KEEP(scop->arena, isl_union_map_coalesce(
                                      isl_union_map_remove_redundancies(all)));
    fprintf(out, "\t%s dependences:\n\t\t%s\n", titles[kind],
            polly_isl_text(scop->arena, isl_union_map_to_str(all)));
  }
}

void polly_print_schedule(FILE *out, const struct polly_scop *scop,
                          __isl_keep isl_schedule *order) {
  isl_printer *printer = isl_printer_to_str(isl_set_get_ctx(scop->context));
  printer = isl_printer_set_yaml_style(printer, ISL_YAML_STYLE_BLOCK);
  printer = order ? isl_printer_print_schedule(printer, order)
                  : isl_printer_print_str(printer, "n/a");
  fprintf(out, "Calculated schedule:\n%s\n",
          polly_isl_text(scop->arena, isl_printer_get_str(printer)));
  isl_printer_free(printer);
}
