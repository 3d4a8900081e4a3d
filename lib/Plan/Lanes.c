/* What a statement can do in vectors, and in how many lanes. */
#include "Planner.h"
#include <math.h>

static bool is_short(const struct polly_op *op) {
  return op->type.kind == POLLY_TYPE_INTEGER &&
         (op->type.bits <= 16 || (op->value_bits && op->value_bits <= 16));
}

int polly_work_lane_bits(const struct polly_work *work, int index) {
  const struct polly_op *op = &work->ops[index];
  int bits = op->type.bits;
  bool can_narrow = op->opcode >= POLLY_OP_SELECT &&
                    op->opcode <= POLLY_OP_MINMAX && is_short(op);
  if (op->opcode == POLLY_OP_COMPARE)
    bits = work->ops[op->operands[0]].type.bits;
  for (int i = 0; i < op->operand_count; i++)
    can_narrow &= is_short(&work->ops[op->operands[i]]);
  return can_narrow && bits > 16 ? 16 : bits;
}

bool polly_work_divides_as_doubles(const struct polly_work *work, int index) {
  const struct polly_op *op = &work->ops[index];
  return op->opcode == POLLY_OP_DIVIDE && op->type.kind == POLLY_TYPE_INTEGER &&
         op->type.bits <= 32 && !work->ops[op->operands[1]].is_number;
}

/* In memory a vector of odd-sized integers is packed, unlike an array. */
static bool fills_its_bytes(const struct polly_reference *reference) {
  return reference->temporary ||
         reference->type.bits == 8 * reference->type.bytes;
}

/* A use computes such operands again, under its own guard alone. */
static bool mixes_guards(const struct polly_work *work,
                         const struct polly_op *op) {
  for (int j = 0; j < op->operand_count; j++) {
    const struct polly_op *operand = &work->ops[op->operands[j]];
    if (operand->type.kind == POLLY_TYPE_OTHER &&
        operand->guard != POLLY_NONE && operand->guard != op->guard)
      return true;
  }
  return false;
}

bool polly_work_has_vector_form(const struct polly_work *work) {
  for (int i = 0; i < work->op_count; i++) {
    const struct polly_op *op = &work->ops[i];
    if (work->live[i] && mixes_guards(work, op))
      return false;
    if (!work->live[i] || op->opcode == POLLY_OP_SCALAR)
      continue;
    if (polly_work_read(work, i) && !fills_its_bytes(polly_work_read(work, i)))
      return false;
    /* Values with no vector type may only pass between scalar operations. */
    if (op->type.kind == POLLY_TYPE_OTHER)
      return false;
    for (int j = 0; j < op->operand_count; j++)
      if (work->ops[op->operands[j]].type.kind == POLLY_TYPE_OTHER)
        return false;
  }
  return work->write->type.kind != POLLY_TYPE_OTHER &&
         fills_its_bytes(work->write);
}

int polly_work_widest(const struct polly_work *work, polly_counters lanes) {
  int widest = work->write->type.bits;
  for (int i = 0; i < work->op_count; i++)
    if ((work->varies[i] & lanes) &&
        work->ops[i].type.kind != POLLY_TYPE_OTHER &&
        polly_work_lane_bits(work, i) > widest)
      widest = polly_work_lane_bits(work, i);
  return widest;
}

int polly_lanes_for(int bits, int widest, double extent) {
  int lanes = 1;
  while (2 * lanes * widest <= bits && lanes < 64 && lanes < extent)
    lanes *= 2;
  return lanes;
}

int polly_group_lanes(struct polly_group group, int bits, int counter) {
  const struct polly_piece *main = polly_member(group, polly_group_main(group));
  int widest = 8;
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_piece *piece = polly_member(group, p);
    bool shares =
        polly_shared_depth(piece->statement, main->statement) > counter;
    if (piece->statement->depth >= main->statement->depth)
      widest = (int)fmax(
          widest,
          polly_work_widest(piece->work, shares ? POLLY_BIT(counter) : ~0U));
  }
  return polly_lanes_for(bits, widest, main->extents[counter]);
}

/* Is nearly all that moves with the counter done in 16 bits? The rest may then
 * take two registers. */
static bool is_mostly_narrow(struct polly_group group, int counter) {
  enum { NARROW_FOR_EACH_WIDE = 4 };
  const struct polly_piece *main = polly_member(group, polly_group_main(group));
  int balance = 0;
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_piece *piece = polly_member(group, p);
    const struct polly_work *work = piece->work;
    if (polly_work_widest(work, ~0U) > 32)
      return false;
    for (int i = 0; piece->statement->depth == main->statement->depth &&
                    i < work->op_count;
         i++)
      if (work->varies[i] & POLLY_BIT(counter))
        balance +=
            polly_work_lane_bits(work, i) > 16 ? -NARROW_FOR_EACH_WIDE : 1;
  }
  return balance > 0;
}

int polly_kernel_lanes(struct polly_group group, int counter) {
  int bits = group.graph->planner->target->vector_bits;
  int lanes = polly_group_lanes(group, bits, counter);
  return lanes * 32 == bits && is_mostly_narrow(group, counter)
             ? polly_group_lanes(group, 2 * bits, counter)
             : lanes;
}
