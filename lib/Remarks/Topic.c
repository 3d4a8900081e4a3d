#include "polly/Topic.h"
#include "../Analysis/Instruction.h"
#include "polly/Ast.h"
#include "polly/Options.h"
#include "polly/Outline.h"
#include "polly/Print.h"
#include <inttypes.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/set.h>
#include <string.h>

/* A condition that holds for all sizes in between goes without saying. */
enum { ORDINARY_LEAST = 32, ORDINARY_MOST = 1 << 14 };
enum { QUOTA = 200000, MAX_SIZES_BYTES = 120 };

static const char unspeakable[] = "the sizes pass some tests";

#define TEXT(...) polly_arena_printf(s->region->scop->arena, __VA_ARGS__)

const char *polly_base_name(const struct polly_speaker *s, int base) {
  const char *name = polly_name_array(s->sources, s->region->entry,
                                      s->region->origin->values.at[base]);
  return name ? name : "an array";
}

/* In a sentence, an array called `a` needs its quotes. */
static const char *quoted(const struct polly_speaker *s, int base) {
  const char *name = polly_base_name(s, base);
  return strchr(name, ' ') ? name : TEXT("'%s'", name);
}

static const char *value_name(const struct polly_speaker *s,
                              LLVMValueRef value) {
  const char *name = polly_name_number(s->sources, s->region->entry, value);
  return name ? name : "a value";
}

/* A parameter is a product of invariants. */
static const char *parameter_name(const struct polly_speaker *s,
                                  const char *own) {
  const struct polly_origin *origin = s->region->origin;
  const struct polly_parameter *parameter = origin->parameters.at;
  while (strcmp(parameter->name, own) != 0)
    parameter++;
  const struct polly_monomial *product =
      origin->recipes.at[parameter->origin].number->at;
  const char *text = NULL;
  for (int i = 0; i < product->degree; i++)
    text = polly_arena_join(
        s->region->scop->arena, text, " * ",
        value_name(s, origin->values.at[product->variables[i]]));
  return text ? text : own;
}

static isl_set *with_users_names(const struct polly_speaker *s, isl_set *set) {
  set = isl_set_drop_unused_params(isl_set_params(isl_set_copy(set)));
  for (int i = 0; i < isl_set_dim(set, isl_dim_param); i++) {
    const char *name =
        parameter_name(s, isl_set_get_dim_name(set, isl_dim_param, i));
    for (int same;
         (same = isl_set_find_dim_by_name(set, isl_dim_param, name)) >= 0 &&
         same != i;)
      name = TEXT("%s'", name);
    set = isl_set_set_dim_name(set, isl_dim_param, i, name);
  }
  return set;
}

static const char *set_text(const struct polly_speaker *s, isl_set *set) {
  isl_ctx *ctx = isl_set_get_ctx(set);
  polly_quota_begin(ctx, QUOTA);
  set = isl_set_coalesce(with_users_names(s, set));
  isl_ast_build *build =
      isl_ast_build_from_context(isl_set_universe(isl_set_get_space(set)));
  isl_ast_expr *test = isl_ast_build_expr_from_set(build, set);
  const char *text =
      polly_isl_text(s->region->scop->arena, isl_ast_expr_to_C_str(test));
  isl_ast_expr_free(test);
  isl_ast_build_free(build);
  return polly_quota_end(ctx) == POLLY_DONE ? text : unspeakable;
}

static bool is_ordinary(isl_set *set) {
  isl_ctx *ctx = isl_set_get_ctx(set);
  polly_quota_begin(ctx, QUOTA);
  set = isl_set_params(isl_set_copy(set));
  isl_set *box = isl_set_universe(isl_set_get_space(set));
  for (int i = 0; i < isl_set_dim(set, isl_dim_param); i++)
    box = isl_set_upper_bound_si(
        isl_set_lower_bound_si(box, isl_dim_param, i, ORDINARY_LEAST),
        isl_dim_param, i, ORDINARY_MOST);
  bool holds = isl_set_is_subset(box, set) == isl_bool_true;
  isl_set_free(box);
  isl_set_free(set);
  polly_quota_end(ctx);
  return holds;
}

static bool is_branch(const struct polly_premise *premise) {
  return premise->kind == POLLY_PREMISE_EQUAL &&
         polly_is_integer(premise->value) && polly_width(premise->value) == 1;
}

/* Is it, or does it start with, a test such as n > 0 that guards a loop? */
static bool guards_loop(LLVMValueRef test) {
  struct connective logic = polly_connective(test);
  if (logic.kind != CONNECTIVE_NONE)
    return guards_loop(logic.left);
  return LLVMIsAICmpInst(test) && polly_is_integer(LLVMGetOperand(test, 0)) &&
         (LLVMGetICmpPredicate(test) > LLVMIntNE ||
          polly_width(LLVMGetOperand(test, 0)) == 64);
}

static const char *premise_text(const struct polly_speaker *s,
                                const struct polly_premise *premise) {
  int64_t truth = 0;
  if (is_branch(premise) && polly_is_number(premise->other, &truth)) {
    const char *test =
        polly_name_number(s->sources, s->region->entry, premise->value);
    if (!test)
      return "a test outside the nest leads to its main loops";
    if (truth && *test == '(')
      return TEXT("%.*s", (int)strlen(test) - 2, test + 1);
    return TEXT("%s is %s", test, truth ? "true" : "false");
  }
  if (premise->kind == POLLY_PREMISE_EQUAL)
    return TEXT("%s == %s", value_name(s, premise->value),
                value_name(s, premise->other));
  if (premise->kind == POLLY_PREMISE_LENGTH)
    return TEXT("the rows of %s have one length",
                quoted(s, premise->table->base));
  return "the sizes and pointers that the nest loads are as assumed";
}

static const char *overlap_text(const struct polly_speaker *s,
                                const struct polly_topic *topic) {
  const char *first = quoted(s, topic->first->base);
  const char *second = quoted(s, topic->second->base);
  if (strcmp(first, second) != 0)
    return TEXT("%s and %s do not overlap", first, second);
  return TEXT(topic->first->rows.levels
                  ? "the rows of %s do not overlap"
                  : "the parts of %s that are written overlap no others",
              first);
}

const char *polly_topic_text(const struct polly_speaker *s,
                             const struct polly_topic *topic) {
  switch (topic->kind) {
  case POLLY_TOPIC_WORK:
    return polly_plan_least_work(s->plan, true);
  case POLLY_TOPIC_CROWDING:
    return s->plan->crowding.rows.minimum == POLLY_AMOUNT_LIMIT
               ? "rows are not about a multiple of 4 KB apart"
               : TEXT("rows are not about a multiple of 4 KB apart, or number "
                      "at least %ld",
                      s->plan->crowding.rows.minimum);
  case POLLY_TOPIC_SIZES:
    return set_text(s, topic->set);
  case POLLY_TOPIC_PREMISE:
    return premise_text(s, topic->premise);
  case POLLY_TOPIC_OVERFLOW:
    return "no subscript or loop bound overflows";
  case POLLY_TOPIC_LOADS:
    return "no store reaches a size or pointer that the nest loads";
  case POLLY_TOPIC_SHAPE:
    return TEXT(topic->first->written ? "%s has rows that do not overlap"
                                      : "the addresses of %s do not overflow",
                quoted(s, topic->first->base));
  case POLLY_TOPIC_APART:
    return overlap_text(s, topic);
  default:
    return polly_options.parallel
               ? "scratch memory, and threads if it needs them, can be had"
               : "scratch memory can be had";
  }
}

static void add_once(const struct polly_speaker *s, polly_text_list *list,
                     const char *name) {
  if (!name)
    return;
  for (int i = 0; i < list->count; i++)
    if (!strcmp(list->at[i], name))
      return;
  POLLY_PUSH(s->region->scop->arena, *list, name);
}

static const char *listed(const struct polly_speaker *s, polly_text_list list,
                          const char *separator, const char *last) {
  const char *text = NULL;
  for (int i = 0; i < list.count; i++)
    text = polly_arena_join(s->region->scop->arena, text,
                            i + 1 < list.count ? separator : last, list.at[i]);
  return text;
}

/* The arrays that must overlap no other: all, or those that are written. */
static polly_text_list rival_names(const struct polly_speaker *s,
                                   polly_topic_list topics, bool all) {
  polly_text_list names = {0};
  for (int i = 0; i < 2 * topics.count; i++) {
    const struct polly_topic *topic = &topics.at[i / 2];
    const struct polly_footprint *f = i % 2 ? topic->second : topic->first;
    if (topic->is_tested && topic->kind == POLLY_TOPIC_APART &&
        (all || f->written))
      add_once(s, &names, quoted(s, f->base));
  }
  return names;
}

static const char *overlap_summary(const struct polly_speaker *s,
                                   polly_topic_list topics) {
  polly_text_list written = rival_names(s, topics, false),
                  all = rival_names(s, topics, true), read = {0};
  if (written.count != 1)
    return written.count ? TEXT("%s overlap no other array",
                                listed(s, written, ", ", " and "))
                         : NULL;
  for (int i = 0; i < all.count; i++)
    if (strcmp(all.at[i], written.at[0]) != 0)
      add_once(s, &read, all.at[i]);
  return read.count ? TEXT("%s does not overlap %s", written.at[0],
                           listed(s, read, ", ", " or "))
                    : TEXT("the parts of %s do not overlap", written.at[0]);
}

/* All that is asked of the sizes; NULL if nothing is. */
static const char *sizes_text(const struct polly_speaker *s,
                              polly_topic_list topics, bool in_full) {
  isl_set *all = NULL;
  polly_quota_begin(isl_set_get_ctx(s->region->scop->context), QUOTA);
  for (const struct polly_topic *t = topics.at; t < topics.at + topics.count;
       t++)
    if (t->is_tested && t->kind == POLLY_TOPIC_SIZES) {
      isl_set *own = isl_set_params(isl_set_copy(t->set));
      all = POLLY_KEEP(s->region->scop->arena,
                       all ? isl_set_intersect(isl_set_copy(all), own) : own);
    }
  if (polly_quota_end(isl_set_get_ctx(s->region->scop->context)) != POLLY_DONE)
    return unspeakable;
  return all && (in_full || !is_ordinary(all)) ? set_text(s, all) : NULL;
}

const char *polly_topics_summary(const struct polly_speaker *s,
                                 polly_topic_list topics) {
  polly_text_list clauses = {0};
  add_once(s, &clauses, overlap_summary(s, topics));
  const char *sizes = sizes_text(s, topics, false);
  add_once(s, &clauses,
           sizes && strlen(sizes) > MAX_SIZES_BYTES ? unspeakable : sizes);
  for (const struct polly_topic *t = topics.at; t < topics.at + topics.count;
       t++)
    if (t->is_tested && t->kind == POLLY_TOPIC_PREMISE &&
        !(is_branch(t->premise) && guards_loop(t->premise->value)))
      add_once(s, &clauses, premise_text(s, t->premise));
  if (topics.at[0].is_tested)
    add_once(s, &clauses, polly_plan_least_work(s->plan, false));
  return listed(s, clauses, ", ", ", and ");
}

polly_text_list polly_topics_in_full(const struct polly_speaker *s,
                                     polly_topic_list topics) {
  polly_text_list clauses = {0};
  add_once(s, &clauses, overlap_summary(s, topics));
  add_once(s, &clauses, sizes_text(s, topics, true));
  for (const struct polly_topic *t = topics.at; t < topics.at + topics.count;
       t++)
    if (t->is_tested && t->kind != POLLY_TOPIC_SIZES &&
        t->kind != POLLY_TOPIC_APART)
      add_once(s, &clauses,
               t->kind == POLLY_TOPIC_SHAPE
                   ? "no stride is negative, or makes written rows overlap"
                   : polly_topic_text(s, t));
  return clauses;
}
