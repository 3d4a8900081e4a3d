/* Accesses as the planner sees them: with their steps in bytes. */
#include "polly/Formula.h"
#include "polly/Piece.h"
#include <stdlib.h>

struct polly_reference *
polly_temporary_reference(struct polly_arena *arena,
                          struct polly_temporary description) {
  struct polly_temporary *temporary =
      POLLY_NEW(arena, struct polly_temporary, 1);
  *temporary = description;
  struct polly_reference *reference =
      POLLY_NEW(arena, struct polly_reference, 1);
  reference->temporary = temporary;
  reference->array = POLLY_NONE;
  reference->type = temporary->type;
  reference->varies = temporary->counters;
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    if (temporary->counters & POLLY_BIT(c))
      reference->steps[c] = temporary->type.bytes;
  return reference;
}

static void describe_subscript(struct polly_reference *reference, int position,
                               const struct polly_formula *formula) {
  struct polly_subscript *subscript = &reference->subscripts[position];
  subscript->constant = formula->constant;
  for (int c = 0; c < POLLY_MAX_DEPTH; c++) {
    if (!polly_formula_involves(formula, c))
      continue;
    bool is_linear = polly_formula_is_linear(formula, c);
    subscript->coefficients[c] =
        is_linear ? polly_formula_coefficient(formula, c) : 1;
    subscript->slow |=
        polly_formula_slow_quotient(formula, c) ? POLLY_BIT(c) : 0;
    reference->varies |= POLLY_BIT(c);
    if (!is_linear || subscript->stride == POLLY_FAR)
      reference->steps[c] = POLLY_FAR;
    else if (reference->steps[c] != POLLY_FAR)
      reference->steps[c] += subscript->coefficients[c] * subscript->stride;
  }
}

static const struct polly_reference *
memory_reference(const struct polly_scop *scop,
                 const struct polly_access *access) {
  const struct polly_array *array = &scop->arrays.at[access->array];
  struct polly_reference *reference =
      POLLY_NEW(scop->arena, struct polly_reference, 1);
  reference->access = access;
  reference->array = access->array;
  reference->type = access->type;
  reference->rank = access->subscripts ? array->rank : 0;
  reference->subscripts =
      POLLY_NEW(scop->arena, struct polly_subscript, reference->rank);
  for (int d = 0; d < reference->rank; d++) {
    struct polly_stride stride = array->strides[d];
    bool is_constant = stride.origin == POLLY_NONE &&
                       labs(stride.factor) < 1L << (POLLY_PARAMETER_BITS - 2) &&
                       d >= array->rows.levels;
    reference->subscripts[d].stride = is_constant ? stride.factor : POLLY_FAR;
    isl_aff *aff = isl_multi_aff_get_at(access->subscripts, d);
    struct polly_formula formula = polly_formula_from(scop->arena, aff);
    isl_aff_free(aff);
    describe_subscript(reference, d, &formula);
  }
  return reference;
}

const struct polly_reference *
polly_reference_for(const struct polly_scop *scop,
                    const struct polly_access *access,
                    struct polly_reference **temporaries) {
  const struct polly_array *array = &scop->arrays.at[access->array];
  if (array->kind != POLLY_ARRAY_TEMPORARY)
    return memory_reference(scop, access);
  if (!temporaries[access->array]) {
    temporaries[access->array] = polly_temporary_reference(
        scop->arena,
        (struct polly_temporary){.counters = POLLY_BIT(array->rank) - 1,
                                 .type = access->type});
    temporaries[access->array]->array = access->array;
  }
  return temporaries[access->array];
}

const struct polly_temporary *
polly_reference_storage(const struct polly_reference *reference) {
  return reference->expansion ? &reference->expansion->temporary
                              : reference->temporary;
}

bool polly_same_array(const struct polly_reference *a,
                      const struct polly_reference *b) {
  return a->temporary == b->temporary && a->array == b->array &&
         a->expansion == b->expansion;
}

bool polly_references_coincide(const struct polly_reference *a,
                               const struct polly_reference *b) {
  if (!polly_same_array(a, b) || a->varies != b->varies)
    return false;
  if (a->temporary || a == b)
    return true;
  if (!a->access->subscripts || !b->access->subscripts ||
      !polly_same_type(a->type, b->type))
    return false;
  /* Statements of different depths can agree on the counters they share. */
  isl_multi_aff *first = isl_multi_aff_copy(a->access->subscripts);
  isl_multi_aff *second = isl_multi_aff_copy(b->access->subscripts);
  int longer = isl_multi_aff_dim(first, isl_dim_in) -
               isl_multi_aff_dim(second, isl_dim_in);
  if (longer > 0)
    second = isl_multi_aff_add_dims(second, isl_dim_in, longer);
  if (longer < 0)
    first = isl_multi_aff_add_dims(first, isl_dim_in, -longer);
  isl_bool equal = isl_multi_aff_plain_is_equal(first, second);
  isl_multi_aff_free(first);
  isl_multi_aff_free(second);
  return equal == isl_bool_true;
}
