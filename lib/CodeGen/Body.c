/* Emits a block: every step, once for each instance of the register tile. */
#include "Emitter.h"

struct instance {
  struct polly_emitter *e;
  const struct polly_step *step;
  struct polly_spot spot;
  LLVMValueRef *values;
};

static bool is_in_registers(const struct polly_cell *cell) {
  return cell->storage && !cell->storage->bytes;
}

static LLVMValueRef mask_for(const struct instance *instance,
                             const struct polly_condition *domain, int guard) {
  return polly_both(instance->e,
                    polly_emit_mask(instance->e, domain, instance->spot),
                    guard == POLLY_NONE ? NULL : instance->values[guard]);
}

static bool has_effects(const struct polly_op *op) {
  return op->opcode == POLLY_OP_SCALAR || op->opcode == POLLY_OP_DIVIDE ||
         op->sets_errno;
}

static LLVMValueRef evaluate(const struct instance *instance, int index) {
  struct polly_emitter *e = instance->e;
  const struct polly_step *step = instance->step;
  const struct polly_op *op = &step->work->ops[index];
  const struct polly_cell *cell = step->reads[index];
  switch (op->opcode) {
  case POLLY_OP_INVARIANT:
    return e->site->invariants[op->origin];
  case POLLY_OP_INDEX:
    return polly_emit_formula(e, &step->indices[index], instance->spot,
                              polly_scalar_type(e, op->type));
  case POLLY_OP_TEST:
    return step->tests[index]
               ? polly_emit_mask(e, step->tests[index], instance->spot)
               : LLVMConstAllOnes(polly_scalar_type(e, op->type));
  case POLLY_OP_LOAD:
    if (is_in_registers(cell))
      return polly_registers_read(e, cell->storage, instance->spot);
    return polly_memory_read(e, cell, instance->spot,
                             mask_for(instance, cell->guard, op->guard));
  case POLLY_OP_LOOKUP:
    return polly_transfer_look_up(e, cell, instance->values[op->operands[0]],
                                  mask_for(instance, cell->guard, op->guard));
  default:
    return polly_emit_operation(
        e, step->work, index, instance->values,
        has_effects(op) ? mask_for(instance, step->guard, op->guard) : NULL);
  }
}

static void emit_instance(const struct instance *instance) {
  const struct polly_step *step = instance->step;
  const struct polly_work *work = step->work;
  for (int i = 0; i < work->op_count; i++)
    instance->values[i] = work->live[i] ? evaluate(instance, i) : NULL;
  LLVMValueRef value = instance->values[work->value];
  LLVMValueRef mask = mask_for(instance, step->guard, work->guard);
  if (is_in_registers(step->write))
    polly_registers_write(instance->e, step->write->storage, instance->spot,
                          value, mask);
  else
    polly_memory_write(instance->e, step->write, instance->spot, value, mask);
}

void polly_emit_block(struct polly_emitter *e, const struct polly_ast *block) {
  struct polly_shape shape = block->shape;
  e->block = block;
  for (int copy = 0; copy < shape.copies; copy++)
    for (int s = 0; s < block->steps.count; s++) {
      const struct polly_step *step = &block->steps.at[s];
      int width = step->is_serial || !step->write->by_lane ? 1 : shape.lanes;
      struct instance instance = {
          e,
          step,
          {copy, 0, width, 0},
          POLLY_NEW(e->arena, LLVMValueRef, step->work->op_count)};
      for (; instance.spot.lane < shape.vectors * shape.lanes;
           instance.spot.lane += width)
        emit_instance(&instance);
    }
  polly_memory_flush(e);
  polly_forget_all(e);
  e->block = NULL;
}
