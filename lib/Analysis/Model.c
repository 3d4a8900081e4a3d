/* The steps from a region to its scop, and the tables that they share. */
#include "Model.h"
#include <stdarg.h>
#include <stdio.h>

#include <string.h>
#include <strings.h>

enum { MAX_REASON_BYTES = 400, MEMORY_CALL_LOOPS = 4 };

bool polly_refuse(struct model *m, LLVMValueRef location, const char *name,
                  const char *format, ...) {
  m->takes_hint = !m->refusal.name;
  if (m->refusal.name)
    return false;
  char *reason = polly_arena_alloc(m->arena, MAX_REASON_BYTES);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason, MAX_REASON_BYTES, format, arguments);
  va_end(arguments);
  m->refusal = (struct polly_refusal){location, name, reason,
                                      .nest = m->start->header->ref};
  return false;
}

bool polly_hint(struct model *m, const char *hint) {
  if (m->takes_hint)
    m->refusal.hint = hint;
  return false;
}

struct fact *polly_fact(struct model *m, LLVMValueRef value) {
  struct fact *fact = polly_table_get(&m->facts, value);
  if (!fact) {
    fact = POLLY_NEW(m->arena, struct fact, 1);
    polly_table_put(m->arena, &m->facts, value, fact);
  }
  return fact;
}

enum errno_effect polly_errno_effect(struct model *m, LLVMValueRef value) {
  return LLVMIsACallInst(value)
             ? polly_classify_call(m->graph->host, value).sets
             : ERRNO_UNTOUCHED;
}

int polly_origin_add(struct model *m, LLVMValueRef value,
                     enum polly_recipe_kind kind, polly_poly number) {
  POLLY_PUSH(m->arena, m->origin->recipes,
             (struct polly_recipe){kind, number, NULL});
  return POLLY_PUSH(m->arena, m->origin->values, value);
}

int polly_leaf(struct model *m, LLVMValueRef value) {
  struct fact *fact = polly_fact(m, value);
  if (!fact->leaf)
    fact->leaf = polly_origin_add(m, value, POLLY_RECIPE_VALUE, NULL) + 1;
  return fact->leaf - 1;
}

int polly_pattern(struct model *m, LLVMValueRef value) {
  struct fact *fact = polly_fact(m, value);
  if (!fact->pattern)
    fact->pattern = polly_origin_add(m, value, POLLY_RECIPE_NONE, NULL) + 1;
  return fact->pattern - 1;
}

int polly_number(struct model *m, polly_poly number) {
  for (int i = 0; i < m->origin->recipes.count; i++)
    if (m->origin->recipes.at[i].kind == POLLY_RECIPE_NUMBER &&
        polly_poly_equal(m->origin->recipes.at[i].number, number))
      return i;
  return polly_origin_add(m, LLVMGetUndef(LLVMInt64TypeInContext(m->llvm)),
                          POLLY_RECIPE_NUMBER, number);
}

static polly_poly derived(struct model *m, enum polly_recipe_kind kind,
                          polly_poly dividend, polly_poly divisor) {
  if (!dividend || !divisor)
    return NULL;
  for (int i = 0; i < m->origin->recipes.count; i++) {
    struct polly_recipe recipe = m->origin->recipes.at[i];
    if (recipe.kind == kind && polly_poly_equal(recipe.divisor, divisor) &&
        polly_poly_equal(recipe.number, dividend))
      return polly_poly_variable(m->arena, i);
  }
  int origin = polly_origin_add(
      m, LLVMGetUndef(LLVMInt64TypeInContext(m->llvm)), kind, dividend);
  m->origin->recipes.at[origin].divisor = divisor;
  return polly_poly_variable(m->arena, origin);
}

polly_poly polly_exact_quotient(struct model *m, polly_poly dividend,
                                polly_poly divisor) {
  return derived(m, POLLY_RECIPE_QUOTIENT, dividend, divisor);
}

int polly_divided_stride(struct model *m, int origin, int64_t *divisor) {
  struct polly_recipe recipe = m->origin->recipes.at[origin];
  if (recipe.kind != POLLY_RECIPE_QUOTIENT ||
      polly_poly_degree(recipe.number) != 1)
    return POLLY_NONE;
  int leaf = recipe.number->at[0].variables[0];
  bool is_stride =
      polly_poly_equal(recipe.number, polly_poly_variable(m->arena, leaf)) &&
      LLVMIsALoadInst(m->origin->values.at[leaf]) &&
      !polly_bounds_loop(m->graph, m->origin->values.at[leaf], true);
  return is_stride && polly_poly_is_constant(recipe.divisor, divisor)
             ? leaf
             : POLLY_NONE;
}

polly_poly polly_floor_quotient(struct model *m, polly_poly dividend,
                                polly_poly divisor) {
  return derived(m, POLLY_RECIPE_FLOOR, dividend, divisor);
}

polly_poly polly_power_of_two(struct model *m, polly_poly exponent) {
  return derived(m, POLLY_RECIPE_POWER, exponent,
                 polly_poly_constant(m->arena, 1));
}

struct polly_type polly_type_of(struct model *m, LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  struct polly_type result = {.kind = POLLY_TYPE_OTHER,
                              .bits =
                                  (int)LLVMSizeOfTypeInBits(m->layout, type),
                              .bytes = (int)LLVMABISizeOfType(m->layout, type),
                              .origin = polly_pattern(m, LLVMGetUndef(type))};
  if (kind == LLVMIntegerTypeKind && result.bits <= 64)
    result.kind = POLLY_TYPE_INTEGER;
  if (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
    result.kind = POLLY_TYPE_FLOAT;
  return result;
}

/* Would isl or the printed loops take it for something else? */
static bool is_taken(struct model *m, const char *name) {
  static const char *const words[] = {
      "and", "or",   "not",   "implies", "exists", "min",
      "max", "mod",  "floor", "ceil",    "floord", "ceild",
      "rat", "true", "false", "infty",   "nan",    "infinity"};
  for (int i = 0; i < m->names.count; i++)
    if (strcmp(m->names.at[i], name) == 0)
      return true;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (strcasecmp(words[i], name) == 0)
      return true;
  return strchr("cio", name[0]) && name[1] &&
         strspn(name + 1, "0123456789") == strlen(name + 1);
}

const char *polly_unique_name(struct model *m, const char *prefix,
                              LLVMValueRef value, int number) {
  size_t length = 0;
  const char *own = value && m->settings->use_llvm_names
                        ? LLVMGetValueName2(value, &length)
                        : NULL;
  const char *stem =
      length
          ? polly_arena_printf(m->arena, "%s%s%s", prefix, *prefix ? "_" : "",
                               polly_identifier(m->arena, own))
          : polly_arena_printf(m->arena, "%s%d", *prefix ? prefix : "p_",
                               number);
  const char *name = stem;
  for (int i = 1; is_taken(m, name); i++)
    name = i < 26 ? polly_arena_printf(m->arena, "%s%s%c", stem,
                                       length ? "_" : "", 'a' + i)
                  : polly_arena_printf(m->arena, "%s_%d", stem, i);
  POLLY_PUSH(m->arena, m->names, name);
  return name;
}

int polly_add_array(struct model *m, struct polly_array array,
                    LLVMValueRef named_after) {
  array.name =
      polly_unique_name(m, "MemRef", named_after, m->scop->arrays.count);
  return POLLY_PUSH(m->arena, m->scop->arrays, array);
}

static int count_dimensions(struct model *m) {
  int most = 0;
  for (int i = 0; i < m->blocks.count; i++) {
    int depth = polly_depth(m, m->blocks.at[i]->loop);
    m->origin->depth = depth > m->origin->depth ? depth : m->origin->depth;
    POLLY_EACH_INSTRUCTION(instruction, m->blocks.at[i]->ref) {
      int own =
          depth + (LLVMIsAMemIntrinsic(instruction) ? MEMORY_CALL_LOOPS : 0);
      most = own > most ? own : most;
    }
  }
  return most < POLLY_MAX_DEPTH ? most : POLLY_MAX_DEPTH;
}

bool polly_model_build(struct model *m) {
  m->dimensions = count_dimensions(m);
  polly_affine_begin(m);
  if (!polly_find_domains(m) || !polly_find_accesses(m) ||
      !polly_find_statements(m) || !polly_rounds_predictably(m) ||
      !polly_find_rivals(m) || !polly_find_hazards(m))
    return false;
  m->scop->fears_overlap = polly_fears_overlap(m);
  polly_drop_collapsed_loops(m);
  polly_rank_temporaries(m);
  polly_unroll_periods(m);
  return polly_finish(m) && !m->refusal.name;
}
