/* Polly counts an array's symbolic sizes among the parameters even where no
 * bound or subscript uses them, and JScop files must have the same ones. */
#include "Driver.h"
#include <isl/id.h>
#include <string.h>

static bool is_variable(polly_poly number, int variable) {
  return number->count == 1 && number->at[0].coefficient == 1 &&
         number->at[0].degree == 1 && number->at[0].variables[0] == variable;
}

static int find(const struct polly_origin *origin,
                const struct polly_parameter *parameters, int count,
                int variable) {
  for (int i = 0; i < count; i++)
    if (is_variable(origin->recipes.at[parameters[i].origin].number, variable))
      return i;
  return POLLY_NONE;
}

static void align_access(struct polly_arena *arena, struct polly_access *access,
                         isl_space *space) {
  access->subscripts = POLLY_KEEP(
      arena, isl_multi_aff_align_params(isl_multi_aff_copy(access->subscripts),
                                        isl_space_copy(space)));
}

static void align_aff(struct polly_arena *arena, isl_aff **aff,
                      isl_space *space) {
  *aff = POLLY_KEEP(
      arena, isl_aff_align_params(isl_aff_copy(*aff), isl_space_copy(space)));
}

static void align_set(struct polly_arena *arena, isl_set **set,
                      isl_space *space) {
  *set = POLLY_KEEP(
      arena, isl_set_align_params(isl_set_copy(*set), isl_space_copy(space)));
}

static void align_scop(struct polly_scop *scop, isl_space *space) {
  struct polly_arena *arena = scop->arena;
  align_set(arena, &scop->context, space);
  for (int i = 0; i < scop->loops.count; i++)
    align_aff(arena, &scop->loops.at[i].first, space);
  for (int i = 0; i < scop->statements.count; i++) {
    struct polly_statement *statement = &scop->statements.at[i];
    align_set(arena, &statement->domain, space);
    align_access(arena, &statement->write, space);
    for (int j = 0; j < statement->reads.count; j++)
      align_access(arena, &statement->reads.at[j], space);
    for (int j = 0; j < statement->ops.count; j++) {
      align_aff(arena, &statement->ops.at[j].index, space);
      align_set(arena, &statement->ops.at[j].test, space);
    }
  }
}

static const char *name_variable(struct polly_arena *arena,
                                 const struct polly_origin *origin,
                                 int variable) {
  const char *name = polly_value_identifier(arena, origin->values.at[variable]);
  for (int i = 0; name && i < origin->parameters.count; i++)
    name = strcmp(origin->parameters.at[i].name, name) ? name : NULL;
  return name ? name
              : polly_arena_printf(arena, "p_%d", origin->parameters.count);
}

/* The check may already have a parameter that the scop does not use. `stride`
 * stands for an i64. */
static struct polly_parameter parameter_for(struct polly_arena *arena,
                                            struct polly_origin *origin,
                                            int variable, int stride) {
  int known =
      find(origin, origin->parameters.at, origin->parameters.count, variable);
  if (known != POLLY_NONE)
    return origin->parameters.at[known];
  LLVMValueRef stand_in = origin->values.at[stride];
  struct polly_parameter parameter = {
      name_variable(arena, origin, variable),
      POLLY_PUSH(arena, origin->values, stand_in)};
  POLLY_PUSH(
      arena, origin->recipes,
      (struct polly_recipe){.kind = POLLY_RECIPE_NUMBER,
                            .number = polly_poly_variable(arena, variable)});
  POLLY_PUSH(arena, origin->parameters, parameter);
  return parameter;
}

static void add_variable(const struct polly_region *region, int variable,
                         int stride) {
  struct polly_scop *scop = region->scop;
  if (find(region->origin, scop->parameters.at, scop->parameters.count,
           variable) != POLLY_NONE)
    return;
  struct polly_parameter parameter =
      parameter_for(scop->arena, region->origin, variable, stride);
  POLLY_PUSH(scop->arena, scop->parameters, parameter);
  isl_id *id =
      isl_id_alloc(isl_set_get_ctx(scop->context), parameter.name, NULL);
  align_scop(
      scop, POLLY_KEEP(scop->arena, isl_space_add_param_id(
                                        isl_set_get_space(scop->context), id)));
}

static void add_stride(const struct polly_region *region, int stride) {
  polly_poly number = region->origin->recipes.at[stride].number;
  for (int i = 0; i < number->count; i++)
    for (int j = 0; j < number->at[i].degree; j++)
      add_variable(region, number->at[i].variables[j], stride);
}

bool polly_add_size_parameters(const struct polly_region *region) {
  const struct polly_scop *scop = region->scop;
  int before = scop->parameters.count;
  struct polly_view view = polly_view_region(region, true);
  for (int i = 0; i < view.arrays.count; i++) {
    int index = view.arrays.at[i].array;
    if (index == POLLY_NONE ||
        scop->arrays.at[index].kind == POLLY_ARRAY_TEMPORARY)
      continue;
    for (int j = 0; j < scop->arrays.at[index].rank; j++)
      if (scop->arrays.at[index].strides[j].origin != POLLY_NONE)
        add_stride(region, scop->arrays.at[index].strides[j].origin);
  }
  return scop->parameters.count > before;
}
