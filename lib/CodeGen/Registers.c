/* Temporaries with one cell for each instance of a register tile. Each vector
 * has a stack slot of its own, which the clean-up turns into SSA values. */
#include "Emitter.h"

static LLVMValueRef slot_for(struct polly_emitter *e,
                             const struct polly_storage *storage,
                             struct polly_shape shape, struct polly_spot spot) {
  spot.copy = storage->by_copy ? spot.copy : 0;
  spot.lane = storage->by_lane ? spot.lane - spot.lane % shape.lanes : 0;
  spot.width = storage->by_lane ? shape.lanes : 1;
  for (int i = e->slots.count - 1; i >= 0; i--) {
    const struct polly_slot *slot = &e->slots.at[i];
    if (slot->storage == storage && slot->spot.copy == spot.copy &&
        slot->spot.lane == spot.lane && slot->spot.width == spot.width)
      return slot->address;
  }
  LLVMTypeRef type = polly_scalar_type(e, storage->temporary->type);
  struct polly_slot slot = {
      storage, spot, polly_stack_slot(e, polly_widened(type, spot.width))};
  POLLY_PUSH(e->arena, e->slots, slot);
  return slot.address;
}

/* Without this, a masked write would keep the last tile's value alive. A flag
 * starts false, so that instances that do not run keep no loop going. */
void polly_registers_declare(struct polly_emitter *e,
                             const struct polly_ast *declaration) {
  const struct polly_storage *storage = declaration->storage;
  struct polly_shape shape = declaration->shape;
  for (int u = 0; u < (storage->by_copy ? shape.copies : 1); u++)
    for (int v = 0; v < (storage->by_lane ? shape.vectors : 1); v++) {
      LLVMValueRef slot = slot_for(
          e, storage, shape, (struct polly_spot){u, v * shape.lanes, 1, 0});
      LLVMTypeRef type = LLVMGetAllocatedType(slot);
      LLVMBuildStore(e->builder,
                     storage->temporary->type.bits == 1 ? LLVMConstNull(type)
                                                        : LLVMGetUndef(type),
                     slot);
    }
}

static LLVMValueRef contents(const struct polly_emitter *e, LLVMValueRef slot) {
  return LLVMBuildLoad2(e->builder, LLVMGetAllocatedType(slot), slot, "");
}

LLVMValueRef polly_registers_any(struct polly_emitter *e,
                                 const struct polly_ast *loop) {
  const struct polly_storage *storage = loop->storage;
  struct polly_shape shape = loop->shape;
  LLVMValueRef any = NULL;
  for (int u = 0; u < (storage->by_copy ? shape.copies : 1); u++)
    for (int v = 0; v < (storage->by_lane ? shape.vectors : 1); v++) {
      LLVMValueRef own =
          contents(e, slot_for(e, storage, shape,
                               (struct polly_spot){u, v * shape.lanes, 1, 0}));
      any = any ? LLVMBuildOr(e->builder, any, own, "") : own;
    }
  any = polly_any(e, any);
  polly_forget_all(e);
  return any;
}

static bool is_one_of_many(const struct polly_emitter *e,
                           const struct polly_storage *storage,
                           struct polly_spot spot) {
  return storage->by_lane && spot.width < e->block->shape.lanes;
}

/* Reads give the very same value until the next write, so that steps can share
 * what they compute from it. */
static struct polly_key key_of(LLVMValueRef slot) {
  return (struct polly_key){{POLLY_WORD(slot)}};
}

static LLVMValueRef current(struct polly_emitter *e, LLVMValueRef slot) {
  LLVMValueRef known = polly_recall(e, key_of(slot));
  return known ? known : polly_remember(e, key_of(slot), contents(e, slot));
}

LLVMValueRef polly_registers_read(struct polly_emitter *e,
                                  const struct polly_storage *storage,
                                  struct polly_spot spot) {
  LLVMValueRef value = current(e, slot_for(e, storage, e->block->shape, spot));
  return is_one_of_many(e, storage, spot)
             ? polly_lane(e, value, spot.lane % e->block->shape.lanes)
             : value;
}

void polly_registers_write(struct polly_emitter *e,
                           const struct polly_storage *storage,
                           struct polly_spot spot, LLVMValueRef value,
                           LLVMValueRef mask) {
  LLVMValueRef slot = slot_for(e, storage, e->block->shape, spot);
  if (mask)
    value =
        polly_select(e, mask, value, polly_registers_read(e, storage, spot));
  if (is_one_of_many(e, storage, spot))
    value = LLVMBuildInsertElement(
        e->builder, current(e, slot), value,
        polly_i64(e, spot.lane % e->block->shape.lanes), "");
  value = polly_spread(e, value, spot.width);
  LLVMBuildStore(e->builder, polly_remember(e, key_of(slot), value), slot);
}
