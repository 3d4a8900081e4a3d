/* The loops that a plan will emit, as C-like text. */
#include "polly/Ast.h"
#include <stdlib.h>

struct printer {
  const struct polly_plan *plan;
  struct polly_arena *arena;
};
#define TEXT(...) polly_arena_printf(p->arena, __VA_ARGS__)

static const char *variable_text(const struct printer *p, int variable) {
  if (variable < 0)
    return p->plan->scop->parameters.at[-1 - variable].name;
  if (variable < POLLY_FIRST_VARIABLE)
    return variable == POLLY_COPY ? "copy" : "lane";
  return TEXT("c%d", variable - POLLY_FIRST_VARIABLE);
}

static const char *formula_text(const struct printer *p,
                                const struct polly_formula *formula) {
  const char *text = "";
  for (int i = 0; i <= formula->summands.count; i++) {
    bool is_constant = i == formula->summands.count;
    const struct polly_summand *summand =
        is_constant ? NULL : &formula->summands.at[i];
    long factor = is_constant ? formula->constant : summand->coefficient;
    const char *item = TEXT("%ld", labs(factor));
    if (summand) {
      const char *name = summand->quotient
                             ? formula_text(p, summand->quotient)
                             : variable_text(p, summand->variable);
      item = labs(factor) == 1 ? name : TEXT("%s * %s", item, name);
    }
    if (!*text)
      text = factor < 0 ? TEXT("-%s", item) : item;
    else if (factor)
      text = polly_arena_join(p->arena, text, factor < 0 ? " - " : " + ", item);
  }
  return formula->divisor == 1
             ? text
             : TEXT("floord(%s, %ld)", text, formula->divisor);
}

static const char *clause_text(const struct printer *p,
                               const struct polly_clause *clause) {
  const char *text = "";
  for (int i = 0; i < clause->formulas.count; i++)
    text = polly_arena_join(
        p->arena, text, " && ",
        TEXT("%s >= 0", formula_text(p, &clause->formulas.at[i])));
  return *text ? text : "1";
}

static const char *condition_text(const struct printer *p,
                                  const struct polly_condition *condition) {
  const char *text = "";
  for (int i = 0; i < condition->clauses.count; i++)
    text = polly_arena_join(p->arena, text, " || ",
                            clause_text(p, &condition->clauses.at[i]));
  return *text ? text : "0";
}

static const char *extreme(const struct printer *p, const char *function,
                           const char *so_far, const char *next) {
  return *so_far ? TEXT("%s(%s, %s)", function, so_far, next) : next;
}

static const char *bound_text(const struct printer *p,
                              const struct polly_range *range, bool is_upper) {
  const char *all = "";
  for (int i = 0; i < range->intervals.count; i++) {
    const struct polly_interval *interval = &range->intervals.at[i];
    const char *own = "";
    for (int j = 0;
         j < (is_upper ? interval->upper.count : interval->lower.count); j++)
      own = extreme(p, is_upper ? "min" : "max", own,
                    formula_text(p, is_upper ? &interval->upper.at[j]
                                             : &interval->lower.at[j]));
    if (is_upper && interval->active.formulas.count)
      own = TEXT("(%s ? %s : -inf)", clause_text(p, &interval->active), own);
    all = extreme(p, is_upper ? "max" : "min", all, own);
  }
  return all;
}

static const char *step_text(const struct printer *p,
                             const struct polly_step *step, int indent) {
  const char *counters = "";
  for (int c = 0; c < step->depth; c++)
    counters = polly_arena_join(p->arena, counters, ", ",
                                formula_text(p, &step->counters[c]));
  return TEXT(
      "%*s%s%s(%s);%s\n", indent, "",
      step->guard ? TEXT("if (%s) ", condition_text(p, step->guard)) : "",
      step->work->name, counters, step->is_serial ? " // lane by lane" : "");
}

static const char *ast_text(const struct printer *p,
                            const struct polly_ast *ast, int indent);

static const char *block_text(const struct printer *p,
                              const struct polly_ast *block, int indent) {
  struct polly_shape shape = block->shape;
  const char *text = "";
  if (shape.copies * shape.lanes > 1)
    text = TEXT("%*s// copy < %d, lane < %d\n", indent, "", shape.copies,
                shape.vectors * shape.lanes);
  for (int s = 0; s < block->steps.count; s++)
    text = polly_arena_join(p->arena, text, "",
                            step_text(p, &block->steps.at[s], indent));
  return text;
}

static const char *braced(const struct printer *p, const char *head,
                          const char *body, int indent) {
  return TEXT("%*s%s {\n%s%*s}\n", indent, "", head, body, indent, "");
}

static const char *choice_text(const struct printer *p,
                               const struct polly_ast *ast, int indent) {
  if (!ast->condition)
    return ast_text(p, ast->body, indent);
  const char *text = "", *head = "else";
  if (ast->body)
    text = braced(p, TEXT("if (%s)", condition_text(p, ast->condition)),
                  ast_text(p, ast->body, indent + 2), indent);
  if (ast->loop)
    head = TEXT("%sfor each %s of these, by %d", ast->body ? "else " : "",
                variable_text(p, ast->variable), ast->loop->edge_lanes);
  if (!ast->other)
    return text;
  return polly_arena_join(
      p->arena, text, "",
      braced(p, head, ast_text(p, ast->other, indent + 2), indent));
}

static const char *loop_text(const struct printer *p,
                             const struct polly_ast *ast, int indent) {
  const char *name = variable_text(p, ast->variable);
  const struct polly_amount *size = ast->loop->size;
  const char *body = ast->body || ast->condition
                         ? choice_text(p, ast, indent + 2)
                         : ast_text(p, ast->other, indent + 2);
  const char *step =
      TEXT("%d", ast->body || ast->condition ? polly_node_width(ast->loop)
                                             : ast->loop->edge_lanes);
  if (size) {
    step = TEXT(size->kind == POLLY_AMOUNT_CONSTANT ? "%.0f" : "about(%.0f)",
                size->typical);
    body = TEXT("%*s// a tile, which ends at %s\n%s", indent + 2, "",
                variable_text(p, ast->variable + 1), body);
  }
  static const char *const notes[] = {
      [POLLY_OWN] = "",
      [POLLY_TOGETHER] = "/* all threads */ ",
      [POLLY_ALONE] = "/* one thread */ ",
      [POLLY_DEALT] = "/* cut up among threads */ ",
      [POLLY_STAGES] = "/* stages of a pipeline */ ",
      [POLLY_PROGRESS] = "/* behind the stage before */ "};
  return braced(p,
                TEXT("%sfor (int %s = %s; %s <= %s; %s += %s)",
                     notes[ast->loop->sharing], name,
                     bound_text(p, ast->range, false), name,
                     bound_text(p, ast->range, true), name, step),
                body, indent);
}

static const char *ast_text(const struct printer *p,
                            const struct polly_ast *ast, int indent) {
  const char *text = "";
  for (; ast; ast = ast->next)
    if (ast->kind == POLLY_AST_BLOCK)
      text = polly_arena_join(p->arena, text, "", block_text(p, ast, indent));
    else if (ast->kind == POLLY_AST_IF)
      text = polly_arena_join(p->arena, text, "", choice_text(p, ast, indent));
    else if (ast->kind == POLLY_AST_LOOP)
      text = polly_arena_join(p->arena, text, "", loop_text(p, ast, indent));
  return text;
}

const char *polly_plan_text(const struct polly_plan *plan, int indent) {
  struct printer printer = {plan, plan->scop->arena};
  return ast_text(&printer, plan->ast, indent);
}
