/* Emits a block: every step, once for each instance of the register tile. */
#include "Emitter.h"
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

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

static LLVMValueRef load(const struct instance *instance,
                         const struct polly_cell *cell, LLVMValueRef mask) {
  return is_in_registers(cell)
             ? polly_registers_read(instance->e, cell->storage, instance->spot)
             : polly_memory_read(instance->e, cell, instance->spot, mask);
}

/* What follows, up to the next operation, gets this one's source line. */
static void locate(const struct polly_emitter *e, const struct polly_op *op) {
  if (op->opcode < POLLY_OP_LOAD || op->origin == POLLY_NONE)
    return;
  LLVMValueRef source = LLVMIsAInstruction(e->site->originals[op->origin]);
  if (source && LLVMInstructionGetDebugLoc(source))
    LLVMSetCurrentDebugLocation2(e->builder,
                                 LLVMInstructionGetDebugLoc(source));
}

static LLVMValueRef evaluate(const struct instance *instance, int index) {
  struct polly_emitter *e = instance->e;
  const struct polly_step *step = instance->step;
  const struct polly_op *op = &step->work->ops[index];
  const struct polly_cell *cell = step->reads[index];
  locate(e, op);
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
    return load(instance, cell, mask_for(instance, cell->guard, op->guard));
  case POLLY_OP_LOOKUP:
    return polly_emit_look_up(e, step, index, instance->spot, instance->values,
                              mask_for(instance, cell->guard, op->guard));
  default:
    return polly_emit_operation(
        e, step->work, index, instance->values,
        has_effects(op) ? mask_for(instance, step->guard, op->guard) : NULL);
  }
}

struct result {
  LLVMValueRef value, mask;
};

static struct result result_of(const struct instance *instance) {
  const struct polly_step *step = instance->step;
  return (struct result){instance->values[step->work->value],
                         mask_for(instance, step->guard, step->work->guard)};
}

static struct result compute(const struct instance *instance) {
  const struct polly_work *work = instance->step->work;
  for (int i = 0; i < work->op_count; i++)
    instance->values[i] = work->live[i] ? evaluate(instance, i) : NULL;
  return result_of(instance);
}

static void store(const struct instance *instance, struct result result) {
  const struct polly_cell *cell = instance->step->write;
  if (is_in_registers(cell))
    polly_registers_write(instance->e, cell->storage, instance->spot,
                          result.value, result.mask);
  else
    polly_memory_write(instance->e, cell, instance->spot, result.value,
                       result.mask);
}

/* All vectors are read before any is written, as a load that straddles a store
 * has to wait for it. */
static void emit_vectors(struct instance instance, struct polly_shape shape) {
  struct result *results =
      POLLY_NEW(instance.e->arena, struct result, shape.vectors);
  instance.spot.width = shape.lanes;
  for (int v = 0; v < shape.vectors; v++) {
    instance.spot.lane = v * shape.lanes;
    results[v] = compute(&instance);
  }
  for (int v = 0; v < shape.vectors; v++) {
    instance.spot.lane = v * shape.lanes;
    store(&instance, results[v]);
  }
}

static void emit_lanes(struct instance instance, struct polly_shape shape) {
  for (; instance.spot.lane < shape.vectors * shape.lanes; instance.spot.lane++)
    store(&instance, compute(&instance));
}

/* What the source's update makes of any two values. */
static LLVMValueRef update(const struct instance *instance, LLVMValueRef old,
                           LLVMValueRef term) {
  const struct polly_work *work = instance->step->work;
  const struct polly_op *op = &work->ops[work->value];
  instance->values[work->fold.old] = old;
  instance->values[work->fold.term] = term;
  if (op->opcode == POLLY_OP_SELECT)
    instance->values[op->operands[0]] = evaluate(instance, op->operands[0]);
  return evaluate(instance, work->value);
}

static bool is_sum(const struct polly_work *work) {
  return work->ops[work->value].opcode == POLLY_OP_ADD;
}

/* Each lane folds its own terms: a sum from zero, a maximum from the cell. */
static void fold_vectors(struct instance instance, struct polly_shape shape,
                         struct result *partial) {
  struct polly_emitter *e = instance.e;
  const struct polly_work *work = instance.step->work;
  instance.spot.width = shape.lanes;
  for (int v = 0; v < shape.vectors; v++) {
    instance.spot.lane = v * shape.lanes;
    LLVMValueRef mask = compute(&instance).mask, any = polly_any(e, mask);
    LLVMValueRef old = instance.values[work->fold.old];
    LLVMValueRef term =
        polly_spread(e, instance.values[work->fold.term], shape.lanes);
    if (is_sum(work))
      old = LLVMConstNull(LLVMTypeOf(old));
    old = polly_spread(e, old, shape.lanes);
    /* Until an instance has run, the cell may not have been read. */
    if (partial->value) {
      old = polly_select(e, partial->mask, partial->value, old);
      any = any && partial->mask
                ? LLVMBuildOr(e->builder, any, partial->mask, "")
                : NULL;
    }
    partial->value = polly_select(e, mask, update(&instance, old, term), old);
    partial->mask = any;
  }
}

static void fold_lanes(struct instance instance, struct result *partial) {
  struct polly_emitter *e = instance.e;
  const struct polly_step *step = instance.step;
  LLVMValueRef value = partial->value;
  int width = polly_lane_count(value), from[POLLY_MAX_LANES];
  for (int half = width / 2; half; half /= 2) {
    for (int l = 0; l < width; l++)
      from[l] = l ^ half;
    value =
        update(&instance, value, polly_shuffle(e, value, NULL, from, width));
  }
  value = polly_lane(e, value, 0);
  if (is_sum(step->work))
    value = update(
        &instance,
        load(&instance, step->reads[step->work->fold.old], partial->mask),
        value);
  store(&instance, (struct result){value, partial->mask});
  partial->value = NULL;
}

/* Can a fold's cell wait for the terms of all copies? */
static bool can_wait(const struct polly_ast *block,
                     const struct polly_step *fold) {
  for (int s = 0; s < block->steps.count; s++) {
    const struct polly_step *step = &block->steps.at[s];
    for (int i = 0; step != fold && i <= step->work->op_count; i++) {
      const struct polly_reference *other = polly_work_reference(step->work, i);
      if (other && polly_same_array(other, fold->work->write))
        return false;
    }
  }
  return !fold->write->by_copy;
}

static void emit_step(struct instance instance, struct result *partial) {
  const struct polly_ast *block = instance.e->block;
  const struct polly_step *step = instance.step;
  if (!step->is_serial && step->write->by_lane) {
    emit_vectors(instance, block->shape);
  } else if (step->is_serial || !step->work->fold.exists ||
             block->shape.lanes == 1) {
    emit_lanes(instance, block->shape);
  } else {
    fold_vectors(instance, block->shape, partial);
    if (instance.spot.copy == block->shape.copies - 1 || !can_wait(block, step))
      fold_lanes(instance, partial);
  }
}

static void emit_in_step(struct polly_emitter *e,
                         const struct polly_step *step) {
  struct polly_shape shape = e->block->shape;
  const struct polly_work *work = step->work;
  int count = shape.copies * shape.vectors;
  struct instance *all = POLLY_NEW(e->arena, struct instance, count);
  for (int n = 0; n < count; n++)
    all[n] = (struct instance){
        e,
        step,
        {n % shape.copies, n / shape.copies * shape.lanes, shape.lanes, 0},
        POLLY_NEW(e->arena, LLVMValueRef, work->op_count)};
  int lag = polly_lag_of(step), slack = abs(lag) * (shape.copies - 1);
  for (int first = 0; first < count; first += shape.copies)
    for (int time = -slack; time < work->op_count + slack; time++)
      for (int n = first, i = time; n < first + shape.copies; n++, i -= lag)
        if (i >= 0 && i < work->op_count && work->live[i])
          all[n].values[i] = evaluate(&all[n], i);
  for (int n = 0; n < count; n++)
    store(&all[n], result_of(&all[n]));
}

static bool emit_as_row_sum(struct polly_emitter *e) {
  int old;
  LLVMValueRef sum = polly_emit_row_sum(e, &old);
  if (!sum)
    return false;
  const struct polly_step *step = e->block->steps.at;
  struct instance instance = {
      e, step, POLLY_ORIGIN,
      POLLY_NEW(e->arena, LLVMValueRef, step->work->op_count)};
  sum = LLVMBuildAdd(e->builder, evaluate(&instance, old), sum, "");
  store(&instance, (struct result){sum, NULL});
  return true;
}

static void emit_copies(struct polly_emitter *e,
                        const struct polly_ast *block) {
  struct result *partials =
      POLLY_NEW(e->arena, struct result, block->steps.count);
  for (int copy = 0; copy < block->shape.copies; copy++) {
    for (int s = 0; s < block->steps.count; s++) {
      const struct polly_step *step = &block->steps.at[s];
      LLVMValueRef *values =
          POLLY_NEW(e->arena, LLVMValueRef, step->work->op_count);
      emit_step((struct instance){e, step, {copy, 0, 1, 0}, values},
                &partials[s]);
    }
    polly_memory_end_copy(e);
  }
}

void polly_emit_block(struct polly_emitter *e, const struct polly_ast *block) {
  e->block = block;
  if (polly_goes_in_step(e))
    for (int s = 0; s < block->steps.count; s++)
      emit_in_step(e, &block->steps.at[s]);
  else if (!emit_as_row_sum(e))
    emit_copies(e, block);
  polly_memory_flush(e);
  polly_forget_all(e);
  e->block = NULL;
}
