/* Building the view of a region: what Polly would list, in Polly's order. */
#include "Driver.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct builder {
  struct polly_view view;
  struct polly_arena *arena;
  const struct polly_origin *origin;
  bool as_polly;
  POLLY_LIST(LLVMValueRef) scalars; /* by array of the view; NULL if none */
};

/* An access, and where Polly comes to it: each instruction's own access is
 * followed by its scalar operands. */
struct item {
  long position;
  struct polly_access *access;
  enum polly_access_kind kind;
  LLVMValueRef scalar;
  int bytes; /* of the scalar */
};

static LLVMValueRef value_at(const struct builder *b, int origin) {
  return origin == POLLY_NONE ? NULL : b->origin->values.at[origin];
}

static LLVMValueRef instruction_at(const struct builder *b, int origin) {
  return LLVMIsAInstruction(value_at(b, origin));
}

static const char *type_text(const struct builder *b, LLVMTypeRef type) {
  return polly_message_text(b->arena, LLVMPrintTypeToString(type));
}

static const char *element_text(const struct builder *b,
                                struct polly_type type) {
  if (type.kind == POLLY_TYPE_INTEGER)
    return polly_arena_printf(b->arena, "i%d", type.bits);
  return type_text(b, LLVMTypeOf(value_at(b, type.origin)));
}

static polly_poly stride_of(const struct builder *b,
                            struct polly_stride stride) {
  polly_poly number = stride.origin == POLLY_NONE
                          ? polly_poly_constant(b->arena, 1)
                          : b->origin->recipes.at[stride.origin].number;
  return polly_poly_scale(number, stride.factor);
}

static const char *size_text(const struct builder *b,
                             const struct polly_array *array, int dimension) {
  int first_bounded = array->rows.levels + 1;
  if (array->kind == POLLY_ARRAY_TEMPORARY || dimension < first_bounded)
    return "*";
  polly_poly outer = stride_of(b, array->strides[dimension - 1]);
  polly_poly size =
      polly_poly_divide(&outer, stride_of(b, array->strides[dimension]));
  return size ? polly_number_text(b->arena, b->origin, size) : "*";
}

static bool is_regular(const struct polly_array *array, int bytes) {
  bool regular = array->kind == POLLY_ARRAY_MEMORY;
  for (int i = 0; i < array->rank; i++)
    regular &= array->strides[i].origin == POLLY_NONE &&
               array->strides[i].factor > 0 &&
               array->strides[i].factor % bytes == 0;
  return regular;
}

/* Polly finds a constant shape only in one getelementptr with every subscript.
 */
static bool spells_shape(LLVMValueRef access, int rank) {
  if (!access)
    return true;
  LLVMValueRef address =
      LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
  return LLVMIsAGetElementPtrInst(address) &&
         LLVMGetNumOperands(address) - 1 -
                 (LLVMGetNumOperands(address) > 1 &&
                  LLVMIsNull(LLVMGetOperand(address, 1))) >=
             rank;
}

static struct polly_view_array view_array(const struct builder *b,
                                          const struct polly_access *access) {
  const struct polly_array *array = &b->view.scop->arrays.at[access->array];
  struct polly_view_array shown = {.name = array->name,
                                   .type = element_text(b, access->type),
                                   .bytes = access->type.bytes,
                                   .array = access->array};
  shown.regular = is_regular(array, shown.bytes);
  shown.flat = shown.regular &&
               (array->rank < 2 ||
                array->strides[array->rank - 1].factor != shown.bytes ||
                (b->as_polly && !spells_shape(instruction_at(b, access->origin),
                                              array->rank)));
  shown.rank = shown.flat ? 1 : array->rank;
  for (int i = 0; i < shown.rank; i++)
    shown.sizes[i] = size_text(b, array, i);
  return shown;
}

static struct polly_view_array view_scalar(const struct builder *b,
                                           LLVMValueRef value, int bytes) {
  const char *name = polly_value_identifier(b->arena, value);
  return (struct polly_view_array){
      .name =
          name ? polly_arena_printf(b->arena, "MemRef_%s", name) : "MemRef0",
      .type = type_text(b, LLVMTypeOf(value)),
      .bytes = bytes,
      .array = POLLY_NONE};
}

static int find_array(struct builder *b, const struct item *item) {
  for (int i = 0; i < b->view.arrays.count; i++)
    if (item->access ? b->view.arrays.at[i].array == item->access->array
                     : b->scalars.at[i] == item->scalar)
      return i;
  struct polly_view_array array =
      item->access ? view_array(b, item->access)
                   : view_scalar(b, item->scalar, item->bytes);
  /* Polly numbers arrays and scalars together, by first use. */
  size_t prefix = strlen("MemRef");
  if (!strncmp(array.name, "MemRef", prefix) &&
      isdigit((unsigned char)array.name[prefix]))
    array.name = polly_arena_printf(b->arena, "MemRef%d", b->view.arrays.count);
  POLLY_PUSH(b->arena, b->scalars, item->scalar);
  return POLLY_PUSH(b->arena, b->view.arrays, array);
}

/* Ranks the instructions of the statement's own block; others come first. */
static long position_of(LLVMValueRef instruction, LLVMBasicBlockRef block) {
  long position = 0;
  if (instruction && LLVMGetInstructionParent(instruction) == block)
    for (; instruction; instruction = LLVMGetPreviousInstruction(instruction))
      position += POLLY_MAX_OPERANDS + 1;
  return position;
}

/* Polly recomputes integers and addresses, and reads any other operand. */
static bool is_scalar_read(const struct builder *b, const struct polly_op *op) {
  return op->opcode == POLLY_OP_INVARIANT &&
         op->type.kind == POLLY_TYPE_FLOAT &&
         !LLVMIsAConstant(value_at(b, op->origin));
}

static long first_use(const struct builder *b, const struct polly_statement *s,
                      int operation, LLVMBasicBlockRef block) {
  long first = LONG_MAX;
  for (int i = operation + 1; i < s->ops.count; i++)
    for (int j = 0; j < s->ops.at[i].operand_count; j++)
      if (s->ops.at[i].operands[j] == operation) {
        long use =
            position_of(instruction_at(b, s->ops.at[i].origin), block) + j + 1;
        first = use < first ? use : first;
      }
  return first;
}

static void list_accesses(struct builder *b, int index) {
  struct polly_statement *s = &b->view.scop->statements.at[index];
  LLVMValueRef store = instruction_at(b, s->write.origin);
  LLVMBasicBlockRef block = store ? LLVMGetInstructionParent(store) : NULL;
  struct item *items =
      POLLY_NEW(b->arena, struct item, s->reads.count + s->ops.count + 1);
  int count = 0;
  for (int i = 0; i < s->reads.count; i++)
    items[count++] = (struct item){
        position_of(instruction_at(b, s->reads.at[i].origin), block),
        &s->reads.at[i], .kind = POLLY_READ};
  for (int i = 0; i < s->ops.count; i++)
    if (is_scalar_read(b, &s->ops.at[i]))
      items[count++] =
          (struct item){first_use(b, s, i, block), .kind = POLLY_READ,
                        .scalar = value_at(b, s->ops.at[i].origin),
                        .bytes = s->ops.at[i].type.bytes};
  items[count++] = (struct item){
      LONG_MAX - 1, &s->write,
      .kind = s->guard == POLLY_NONE ? POLLY_MUST_WRITE : POLLY_MAY_WRITE};

  /* A stable sort, by repeatedly taking the earliest. */
  for (; count; count--) {
    int next = 0;
    for (int i = 1; i < count; i++)
      next = items[i].position < items[next].position ? i : next;
    struct polly_view_access access = {find_array(b, &items[next]),
                                       items[next].access, items[next].kind};
    POLLY_PUSH(b->arena, b->view.statements[index].accesses, access);
    memmove(&items[next], &items[next + 1], (count - next - 1) * sizeof *items);
  }
}

static void list_instruction(struct builder *b, int index, int origin) {
  LLVMValueRef instruction = instruction_at(b, origin);
  if (instruction)
    POLLY_PUSH(
        b->arena, b->view.statements[index].instructions,
        polly_message_text(b->arena, LLVMPrintValueToString(instruction)));
}

static void list_instructions(struct builder *b, int index) {
  const struct polly_statement *s = &b->view.scop->statements.at[index];
  for (int i = 0; i < s->ops.count; i++) {
    const struct polly_op *op = &s->ops.at[i];
    if (op->opcode == POLLY_OP_LOAD || op->opcode == POLLY_OP_LOOKUP)
      list_instruction(b, index, s->reads.at[op->access].origin);
    else if (op->opcode != POLLY_OP_INVARIANT)
      list_instruction(b, index, op->origin);
  }
  list_instruction(b, index, s->write.origin);
}

static const char *parameter_text(const struct builder *b, int origin) {
  const struct polly_recipe *recipe = &b->origin->recipes.at[origin];
  if (recipe->kind != POLLY_RECIPE_NUMBER)
    return polly_operand_text(b->arena, value_at(b, origin));
  polly_poly number = recipe->number;
  if (number->count == 1 && number->at[0].degree == 1 &&
      number->at[0].coefficient == 1)
    return polly_operand_text(b->arena,
                              value_at(b, number->at[0].variables[0]));
  return polly_number_text(b->arena, b->origin, number);
}

struct polly_view polly_view_region(const struct polly_region *region,
                                    bool as_polly) {
  struct polly_scop *scop = region->scop;
  struct polly_arena *arena = scop->arena;
  struct builder b = {
      {.scop = scop}, arena, region->origin, .as_polly = as_polly};
  struct polly_bounds bounds = polly_region_bounds(region);
  b.view.region = polly_arena_printf(
      arena, "%s---%s",
      polly_operand_text(arena, LLVMBasicBlockAsValue(bounds.entry)),
      polly_operand_text(arena, LLVMBasicBlockAsValue(bounds.exit)));
  struct polly_lines lines = polly_region_lines(region);
  if (lines.file)
    b.view.location = polly_arena_printf(arena, "%s:%u-%u", lines.file,
                                         lines.first, lines.last);
  b.view.parameters = POLLY_NEW(arena, const char *, scop->parameters.count);
  for (int i = 0; i < scop->parameters.count; i++)
    b.view.parameters[i] = parameter_text(&b, scop->parameters.at[i].origin);
  b.view.statements =
      POLLY_NEW(arena, struct polly_view_statement, scop->statements.count);
  for (int i = 0; i < scop->statements.count; i++) {
    list_accesses(&b, i);
    if (polly_options.print_instructions)
      list_instructions(&b, i);
  }
  return b.view;
}
