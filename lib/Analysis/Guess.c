/* In y * stride + ky, the stride is nearly always 1 or 2, and knowing it makes
 * tests affine and loads contiguous. Such a nest is modelled once for each
 * likely value, which the check tests, and last of all for any value. So is one
 * with a Fortran array that may be contiguous, or with two row lengths for one
 * array. */
#include "Shape.h"
#include <stdlib.h>

enum { LIKELY_VALUES = 2 };

/* In some polynomial, `strided` steps by `factor` times `unit`, and `partner`
 * by `unit` or by another multiple of it. */
struct sighting {
  int factor, strided, partner;
};
typedef POLLY_LIST(struct sighting) sighting_list;

static polly_poly without(struct model *m, polly_poly p, int variable) {
  return polly_poly_divide_exactly(p, polly_poly_variable(m->arena, variable));
}

static bool is_multiple(struct model *m, polly_poly step, polly_poly unit,
                        int factor) {
  for (int i = 0; i < step->at[0].degree; i++)
    if (step->at[0].variables[i] != factor &&
        polly_poly_equal(without(m, step, step->at[0].variables[i]), unit))
      return true;
  return polly_poly_equal(step, unit);
}

static polly_poly step_of(polly_poly p, int depth) {
  polly_poly step = polly_poly_coefficient(p, -depth);
  return step && step->count && step->at[0].coefficient < 0
             ? polly_poly_scale(step, -1)
             : step;
}

/* A factor that bounds a loop is the length of a row. */
static void look_at(struct model *m, polly_poly p, isl_set *domain,
                    sighting_list *found) {
  for (int u = 1; polly_poly_is_linear(p) && u <= m->dimensions; u++) {
    polly_poly step = step_of(p, u);
    for (int i = 0; i < polly_poly_degree(step); i++) {
      int factor = step->at[0].variables[i];
      polly_poly unit = without(m, step, factor);
      if (!unit || m->origin->recipes.at[factor].kind != POLLY_RECIPE_VALUE ||
          polly_involves(m, domain, polly_poly_variable(m->arena, factor)))
        continue;
      for (int v = 1; v <= m->dimensions; v++)
        if (v != u && step_of(p, v)->count &&
            is_multiple(m, step_of(p, v), unit, factor))
          POLLY_PUSH(m->arena, *found, (struct sighting){factor, u, v});
    }
  }
}

static struct guess *guess_for(struct model *m, int factor) {
  LLVMValueRef value = m->origin->values.at[factor];
  int i = 0;
  while (i < m->steps.count && m->steps.at[i].value != value)
    i++;
  if (i == m->steps.count)
    POLLY_PUSH(m->arena, m->steps, (struct guess){.value = value, .factor = 1});
  return &m->steps.at[i];
}

static void propose(struct model *m, struct sighting s) {
  int known = m->steps.count;
  struct guess *guess = guess_for(m, s.factor);
  if (m->steps.count > known)
    guess->is_stride = s.strided < s.partner;
}

/* If flang has made a version for that stride, this nest is the other one. */
static bool is_tested(LLVMValueRef stride) {
  for (LLVMUseRef use = LLVMGetFirstUse(stride); use; use = LLVMGetNextUse(use))
    if (LLVMIsAICmpInst(LLVMGetUser(use)))
      return true;
  return false;
}

static void look_at_descriptor(struct model *m, const struct access *access) {
  enum { MAX_ELEMENT_BYTES = 16 };
  polly_poly p = access->address.number;
  for (int i = 0; p && access->type && i < p->count; i++) {
    if (p->at[i].degree != 2 || !polly_monomial_varies(&p->at[i]) ||
        p->at[i].variables[1] < 0 || llabs(p->at[i].coefficient) > 2)
      continue;
    LLVMValueRef stride = m->origin->values.at[p->at[i].variables[1]];
    int64_t field = polly_poly_constant_part(p);
    int64_t end = field + (int64_t)LLVMABISizeOfType(m->layout, access->type);
    if (field < 0 || end > MAX_ELEMENT_BYTES || end <= 2 ||
        !polly_is_first_stride(m->layout, stride) || is_tested(stride))
      continue;
    struct guess *guess = guess_for(m, p->at[i].variables[1]);
    int64_t known;
    if (!guess->likely || !polly_is_number(guess->likely, &known) ||
        end > known)
      guess->likely = LLVMConstInt(LLVMTypeOf(stride), (uint64_t)end, false);
  }
}

/* The first size among the strides of `a` that `b` lacks, or POLLY_NONE. */
static int own_size(polly_poly a, polly_poly b, int skipped) {
  b = polly_poly_varying_part(b);
  for (int i = a->count - 1; i >= 0; i--)
    for (int j = 1; polly_monomial_varies(&a->at[i]) && j < a->at[i].degree;
         j++) {
      int size = a->at[i].variables[j];
      if (size >= 0 && size != skipped &&
          !polly_poly_coefficient(b, size)->count)
        return size;
    }
  return POLLY_NONE;
}

static bool is_later(struct model *m, int a, int b) {
  int first = polly_fact(m, m->origin->values.at[a])->position;
  int second = polly_fact(m, m->origin->values.at[b])->position;
  return first != second ? first > second : a > b;
}

/* The later gives way, or else a stride in bytes that has been divided. */
void polly_propose_equal(struct model *m, int x, int y) {
  struct polly_recipe *recipes = m->origin->recipes.at;
  bool replaces_x =
      recipes[y].kind == POLLY_RECIPE_VALUE &&
      (recipes[x].kind != POLLY_RECIPE_VALUE || is_later(m, x, y));
  int a = replaces_x ? x : y, b = replaces_x ? y : x;
  int64_t factor = 1;
  int dividend = polly_divided_stride(m, a, &factor);
  a = dividend == POLLY_NONE ? a : dividend;
  if (recipes[a].kind != POLLY_RECIPE_VALUE ||
      recipes[b].kind != POLLY_RECIPE_VALUE ||
      !(LLVMIsALoadInst(m->origin->values.at[a]) ||
        LLVMIsALoadInst(m->origin->values.at[b])))
    return;
  struct guess *guess = guess_for(m, a);
  guess->likely = m->origin->values.at[b];
  guess->factor = factor;
}

/* Grids that swap their cells, or one that is passed with a descriptor and
 * without, have their sizes in two places. */
static void compare_shapes(struct model *m, struct location a,
                           struct location b) {
  if (a.base != b.base || a.path.levels || b.path.levels ||
      !polly_differ_in_shape(a.offset, b.offset))
    return;
  for (int k = 0, x = POLLY_NONE, y = POLLY_NONE; k < 2; k++) {
    x = own_size(a.offset, b.offset, x);
    y = own_size(b.offset, a.offset, y);
    if (x == POLLY_NONE || y == POLLY_NONE)
      return;
    polly_propose_equal(m, x, y);
  }
}

static void look_at_store(struct model *m, const struct term *stored) {
  for (int i = 0; i < m->accesses.count; i++) {
    const struct term *other = &m->accesses.at[i]->address;
    for (int j = 0; other->number && j < polly_count_locations(other); j++)
      for (int k = 0; k < polly_count_locations(stored); k++)
        compare_shapes(m, polly_location(stored, k), polly_location(other, j));
  }
}

/* As in (height - kernel) / stride + 1. */
static bool divides_a_bound(struct model *m, int factor) {
  LLVMValueRef value = m->origin->values.at[factor];
  for (LLVMUseRef use = LLVMIsAConstant(value) ? NULL : LLVMGetFirstUse(value);
       use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMOpcode opcode = polly_opcode_of(user);
    if ((opcode == LLVMSDiv || opcode == LLVMUDiv) &&
        LLVMGetOperand(user, 1) == value &&
        polly_bounds_loop(m->graph, user, false))
      return true;
  }
  return false;
}

/* With y and ky in the place of the strided counters, the width of a row would
 * pass for a stride too. But their loops do not lie outside those of x and kx.
 */
static bool are_in_two_dimensions(polly_poly p, struct sighting a,
                                  struct sighting b) {
  bool outside = a.strided < a.partner;
  return a.factor == b.factor && a.strided != b.strided &&
         a.strided != b.partner && a.partner != b.strided &&
         !polly_poly_equal(step_of(p, a.partner), step_of(p, b.partner)) &&
         (a.strided < b.partner) == outside &&
         (b.strided < a.partner) == outside &&
         (b.strided < b.partner) == outside;
}

/* In an address, one such factor alone may well be a leading dimension. */
static void look_at_address(struct model *m, const struct access *access) {
  sighting_list found = {0};
  look_at(m, access->address.number, access->domain, &found);
  for (int k = 0; k < access->address.path.levels; k++)
    look_at(m, access->address.path.at[k], access->domain, &found);
  for (int i = 0; i < found.count; i++) {
    bool is_step = divides_a_bound(m, found.at[i].factor);
    for (int j = 0; j < i; j++)
      is_step |= !access->address.path.levels &&
                 are_in_two_dimensions(access->address.number, found.at[i],
                                       found.at[j]);
    if (is_step)
      propose(m, found.at[i]);
  }
}

/* As in the test for padding, 0 <= y * stride + ky. */
static void look_at_test(struct model *m, LLVMValueRef compare,
                         const struct block *block) {
  sighting_list found = {0};
  for (int i = 0; i < 2; i++) {
    const struct term *t = &polly_fact(m, LLVMGetOperand(compare, i))->term;
    if (!t->base && polly_poly_degree(t->number) == 2)
      look_at(m, t->number, polly_place(m, block)->domain, &found);
  }
  for (int i = 0; i < found.count; i++)
    propose(m, found.at[i]);
}

void polly_find_steps(struct model *m) {
  for (int i = 0; i < m->accesses.count; i++) {
    if (m->accesses.at[i]->is_write && m->accesses.at[i]->address.number)
      look_at_store(m, &m->accesses.at[i]->address);
    look_at_descriptor(m, m->accesses.at[i]);
    look_at_address(m, m->accesses.at[i]);
  }
  for (int i = 0; i < m->blocks.count; i++)
    POLLY_EACH_INSTRUCTION(compare, m->blocks.at[i]->ref) {
      if (LLVMIsAICmpInst(compare) &&
          !polly_bounds_loop(m->graph, compare, false))
        look_at_test(m, compare, m->blocks.at[i]);
    }
}

void polly_adopt_guess(struct model *m, struct guess guess) {
  struct guess *kept = POLLY_NEW(m->arena, struct guess, 1);
  *kept = guess;
  polly_table_put(m->arena, &m->guesses, guess.value, kept);
}

bool polly_guess(struct model *m, const struct model *general, int version) {
  bool has_stride = false;
  int versions = 0;
  for (int i = 0; i < general->steps.count; i++) {
    int own = general->steps.at[i].likely ? 1 : LIKELY_VALUES;
    versions = own > versions ? own : versions;
    has_stride |= general->steps.at[i].is_stride;
  }
  for (int i = 0; version < versions && i < general->steps.count; i++) {
    struct guess guess = general->steps.at[i];
    int value = guess.is_stride == has_stride ? version + 1 : 1;

    if (!guess.likely)
      guess.likely =
          LLVMConstInt(LLVMTypeOf(guess.value), (unsigned)value, false);
    polly_adopt_guess(m, guess);
  }
  return m->is_version = version < versions;
}
