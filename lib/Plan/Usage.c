/* What one leaf asks of the core: instructions by kind, registers, and the
 * latency of its recurrence. */
#include "Block.h"
#include <math.h>
#include <stdlib.h>

static const double CALL_CYCLES = 16, SAVE_CYCLES = 6, STALL_CYCLES = 10;

static struct roles roles_of(const struct polly_path *path) {
  struct roles roles = {path->leaf->piece, POLLY_NONE, POLLY_NONE, POLLY_NONE,
                        path->leaf->is_serial};
  for (int l = 0; l < path->depth; l++) {
    roles.innermost = path->bindings[l]->counter;
    if (path->loops[l]->kind == POLLY_JAM)
      roles.jam = roles.innermost;
    if (path->loops[l]->lanes > 1)
      roles.vector = roles.innermost;
  }
  return roles;
}

/* Scalar code branches around what a test skips, so a plan must gain even if
 * that is most of the time. */
static double frequency(const struct block *block,
                        const struct polly_work *work, int index) {
  return block->lanes * block->copies == 1 && work->is_rare[index] ? 0.1 : 1;
}

static double repeats(const struct block *block, const struct roles *roles,
                      polly_counters varies) {
  double count = varies & POLLY_BIT(roles->jam) ? block->copies : 1;
  if (varies & POLLY_BIT(roles->vector))
    count *= block->vectors * (roles->is_serial ? block->lanes : 1);
  return count;
}

/* A temporary stays in registers if its users share the loops over it. */
static bool is_in_registers(const struct block *block,
                            const struct polly_path *path,
                            const struct polly_reference *reference) {
  if (!reference->temporary || reference->temporary->is_pack)
    return false;
  int level = path->depth - 1;
  while (level >= 0 &&
         !(reference->varies & POLLY_BIT(path->bindings[level]->counter)))
    level--;
  for (int i = 0; level >= 0 && i < block->all_count; i++) {
    const struct polly_path *other = block->all[i].path;
    bool is_inside = other->depth > level &&
                     other->first_leaves[level] == path->first_leaves[level];
    if (!is_inside &&
        polly_work_uses(other->leaf->piece->work, reference->temporary))
      return false;
  }
  return true;
}

/* LLVM narrows only the arithmetic that leads straight to a narrow store. */
static double lane_bits(const struct block *block,
                        const struct polly_work *work, int index) {
  const struct polly_path *path = block->leaves->path;
  int bits = polly_work_lane_bits(work, index);
  return path->loops[path->depth - 1]->kind == POLLY_LOOP &&
                 polly_path_find(path, POLLY_VECTOR) == POLLY_NONE &&
                 work->source_mask_bits
             ? fmax(bits, work->ops[index].type.bits)
             : bits;
}

/* Of integers. By a number, LLVM multiplies instead, in halves of a vector. */
static void add_division(const struct block *block,
                         const struct polly_work *work, int index, int lanes,
                         double count, struct usage *usage) {
  const struct polly_op *op = &work->ops[index];
  const struct polly_path *path = block->leaves->path;
  bool is_ours = lanes > 1 && polly_path_find(path, POLLY_VECTOR) != POLLY_NONE;
  double parts = ceil(lanes * 64.0 / block->target->vector_bits);
  if (is_ours && polly_work_divides_as_doubles(work, index)) {
    usage->arithmetic += 6 * count * parts;
    int innermost = path->bindings[path->depth - 1]->counter;
    if (work->varies[op->operands[1]] & POLLY_BIT(innermost))
      usage->divider += 8 * count * parts;
  } else if (!work->ops[op->operands[1]].is_number) {
    usage->divider += 5 * count * lanes;
  } else if (lanes > 1 && op->type.bits <= 32) {
    usage->arithmetic += 3 * count * parts;
  } else {
    usage->divider += count * lanes * (lanes > 1 ? 3 : 1.5);
  }
}

static void add_arithmetic(const struct block *block,
                           const struct polly_work *work, int index, int lanes,
                           double count, struct usage *usage) {
  const struct polly_op *op = &work->ops[index];
  bool is_float = op->type.kind == POLLY_TYPE_FLOAT;
  double parts = lanes == 1 ? 1
                            : ceil(lanes * lane_bits(block, work, index) /
                                   block->target->vector_bits);
  switch (op->opcode) {
  case POLLY_OP_INVARIANT:
    return;
  case POLLY_OP_SCALAR:
    usage->alone +=
        count *
        (op->guard == POLLY_NONE ? lanes * CALL_CYCLES + SAVE_CYCLES : 0.5);
    return;
  case POLLY_OP_DIVIDE:
  case POLLY_OP_SQRT:
    if (is_float)
      usage->divider += count * (lanes > 1 ? 8 * parts : 5);
    else
      add_division(block, work, index, lanes, count, usage);
    return;
  case POLLY_OP_FMA:
    usage->arithmetic += block->target->has_fma ? 0 : count * parts;
    /* fall through */
  case POLLY_OP_MUL:
    usage->multiplies += count * parts;
    /* fall through */
  default:
    /* Scalar integers have more ports, and often fold into another. */
    usage->arithmetic += count * parts * (lanes == 1 && !is_float ? 0.5 : 1);
  }
}

static double latency(const struct polly_target *target,
                      const struct polly_op *op) {
  if (op->opcode == POLLY_OP_SCALAR)
    return op->guard == POLLY_NONE ? CALL_CYCLES : 0;
  if (op->opcode == POLLY_OP_DIVIDE || op->opcode == POLLY_OP_SQRT)
    return 14;
  if (op->opcode == POLLY_OP_FMA || op->opcode == POLLY_OP_MUL)
    return target->fma_latency;
  return op->type.kind == POLLY_TYPE_FLOAT ? target->fma_latency - 1 : 1;
}

/* What operation `index` adds to a chain that reaches it through `from`. */
static double link_cycles(const struct block *block,
                          const struct polly_work *work, int index, int from) {
  const struct polly_op *op = &work->ops[index];
  /* A maximum is one instruction, but under a mask it is three. */
  if (op->type.kind == POLLY_TYPE_FLOAT && op->opcode == POLLY_OP_SELECT)
    return latency(block->target, op) * (1 + 3 * block->leaves->masked);
  if (op->type.kind != POLLY_TYPE_INTEGER)
    return latency(block->target, op);
  /* LLVM takes the other terms of a sum first. */
  if (work->ops[from].opcode == POLLY_OP_ADD &&
      (op->opcode == POLLY_OP_ADD || op->opcode == POLLY_OP_SIMPLE))
    return 0;
  /* A scalar choice is a branch, and only a running extreme is predicted well.
   */
  bool is_running = index == work->value && polly_work_read(work, from);
  if (op->opcode == POLLY_OP_MINMAX && block->lanes == 1 && !is_running)
    return 3;
  return latency(block->target, op);
}

/* The longest way from a read of what the piece writes to its result. */
static double recurrence(const struct block *block,
                         const struct polly_work *work) {
  double *longest = calloc(work->op_count, sizeof *longest);
  for (int i = 0; longest && i < work->op_count; i++) {
    const struct polly_reference *read = polly_work_read(work, i);
    const struct polly_op *op = &work->ops[i];
    longest[i] = read && polly_same_array(read, work->write) ? 0 : -INFINITY;
    for (int j = 0; work->live[i] && j < op->operand_count; j++)
      longest[i] =
          fmax(longest[i], longest[op->operands[j]] +
                               link_cycles(block, work, i, op->operands[j]));
  }
  double cycles = longest ? fmax(0, longest[work->value]) : 0;
  free(longest);
  return cycles;
}

/* Values that every copy uses stay in registers from the first to the last. */
static void hold_shared(struct block *block, const struct roles *roles,
                        int index) {
  const struct polly_work *work = roles->piece->work;
  const struct polly_op *op = &work->ops[index];
  if (block->copies == 1 || !(work->varies[index] & POLLY_BIT(roles->jam)))
    return;
  for (int j = 0; j < op->operand_count; j++) {
    polly_counters varies = work->varies[op->operands[j]];
    if (!(varies & POLLY_BIT(roles->jam)))
      block->registers += varies & POLLY_BIT(roles->vector) && !roles->is_serial
                              ? block->vectors
                              : 1;
  }
}

/* Rows that are not a constant apart each take a register to point at them.
 * Those that are still compete for the sets of L1. */
static double rows_along(const struct block *block,
                         const struct polly_reference *reference, int counter,
                         int count) {
  if (counter == POLLY_NONE ||
      labs(reference->steps[counter]) <= block->target->line_bytes)
    return 1;
  return reference->steps[counter] == POLLY_FAR ? count : 0.75 * count;
}

static double rows_of(const struct block *block, const struct roles *roles,
                      const struct polly_reference *reference) {
  return rows_along(block, reference, roles->jam, block->copies) *
         rows_along(block, reference, roles->vector,
                    block->vectors * block->lanes);
}

static bool is_update(const struct polly_work *work) {
  for (int i = 0; i < work->reads.count; i++)
    if (polly_same_array(work->reads.at[i], work->write))
      return true;
  return false;
}

static void add_write(struct block *block, const struct polly_path *path,
                      const struct roles *roles) {
  const struct polly_reference *write = roles->piece->work->write;
  double count = repeats(block, roles, write->varies);
  bool returns = !(write->varies & POLLY_BIT(roles->innermost));
  /* A store under a mask cannot be put off, and the next load waits for it. */
  bool is_masked = block->lanes > 1 && !write->temporary &&
                   roles->piece->work->guard != POLLY_NONE;
  bool stays = returns && !is_masked && !path->leaf->is_exposed;
  if (returns && is_masked)
    block->chain = fmax(block->chain, 3 * STALL_CYCLES);
  struct usage *usage = stays ? &block->once : &block->each;
  if (!is_in_registers(block, path, write))
    polly_add_transfer(block, roles, write,
                       count * frequency(block, roles->piece->work,
                                         roles->piece->work->op_count),
                       usage, &usage->stores);
  /* A table lies in fresh pages. */
  if (write->temporary && write->temporary->is_pack &&
      write->temporary->contiguous == POLLY_NONE)
    usage->alone += count * STALL_CYCLES;
  /* The next load from nearby waits until a masked store has reached L1. */
  if ((stays || is_masked) && block->lanes > 1 && !write->temporary)
    usage->alone += 3 * STALL_CYCLES * block->leaves->masked;
  /* Where rows are shorter than a vector, the next row is that near. */
  else if (!write->temporary &&
           polly_path_find(path, POLLY_VECTOR) != POLLY_NONE &&
           write->steps[roles->vector] == write->type.bytes &&
           is_update(roles->piece->work) &&
           block->leaves->spans[0][roles->vector] < block->lanes)
    usage->alone += 2 * STALL_CYCLES * count;
  if (stays)
    block->registers += count;
  else if (!(roles->piece->recurrent & POLLY_BIT(roles->innermost)))
    block->pointers += rows_of(block, roles, write);

  const struct polly_node *loop =
      path->depth ? path->loops[path->depth - 1] : NULL;
  if (path->depth > 1 && !stays && !is_in_registers(block, path, write) &&
      loop->kind == POLLY_VECTOR &&
      !(write->varies & POLLY_BIT(path->bindings[path->depth - 2]->counter)))
    block->outer_chain =
        fmax(block->outer_chain,
             block->copies * recurrence(block, roles->piece->work) +
                 2 * STALL_CYCLES);
  if (!loop || !(roles->piece->recurrent & POLLY_BIT(roles->innermost)) ||
      (loop->kind == POLLY_LOOP && loop->lanes > 1))
    return;
  double links = polly_node_width(loop);
  if (roles->piece->work->fold.exists && block->lanes > 1 &&
      !(write->varies & POLLY_BIT(roles->vector))) {
    /* The lanes are folded in halves at the end of each block. */
    block->each.shuffles += count * log2(block->lanes);
    block->each.arithmetic += count * log2(block->lanes);
    links = block->copies * block->vectors / count + 2 * log2(block->lanes);
  }
  double cycles = recurrence(block, roles->piece->work);
  /* No register survives a call. */
  cycles += block->each.alone >= CALL_CYCLES ? STALL_CYCLES : 0;
  block->chain =
      fmax(block->chain, links * (cycles + 6 * path->leaf->is_exposed));
}

/* A load cannot be fed by two stores, so it waits for them to reach L1. */
static bool straddles_store(const struct block *block,
                            const struct roles *roles,
                            const struct polly_reference *read) {
  for (int l = 0; lanes_of(block, roles, read->varies) > 1 && l < block->count;
       l++) {
    const struct polly_reference *write =
        block->leaves[l].path->leaf->piece->work->write;
    if (read->rank && read->steps[roles->vector] == read->type.bytes &&
        polly_copies_apart(write, roles->vector, read) > 0 &&
        read->subscripts[read->rank - 1].constant <
            write->subscripts[read->rank - 1].constant)
      return true;
  }
  return false;
}

/* LLVM unrolls a vector loop of a known few steps, and then keeps in registers
 * what no other loop moves. */
static bool is_hoisted(const struct block *block, const struct roles *roles,
                       polly_counters varies) {
  const struct polly_path *path = block->leaves->path;
  return block->lanes > 1 &&
         polly_path_find(path, POLLY_VECTOR) == POLLY_NONE &&
         varies == POLLY_BIT(roles->vector) && (roles->piece->known & varies) &&
         roles->piece->extents[roles->vector] <= 2 * block->lanes;
}

void polly_add_leaf(struct block *block, int leaf) {
  const struct polly_path *path = block->leaves[leaf].path;
  struct roles roles = roles_of(path);
  const struct polly_work *work = roles.piece->work;
  for (int i = 0; i < work->op_count; i++) {
    if (!work->live[i] || work->ops[i].opcode == POLLY_OP_INVARIANT ||
        is_hoisted(block, &roles, work->varies[i]))
      continue;
    const struct polly_reference *read = polly_work_read(work, i);
    double part = polly_novelty(block, leaf, i, roles.jam);
    double count = repeats(block, &roles, work->varies[i]) * part *
                   frequency(block, work, i);
    bool moves =
        work->varies[i] & POLLY_BIT(roles.innermost) ||
        (read && path->leaf->is_exposed && polly_same_array(read, work->write));
    struct usage *usage =
        moves || i == work->value ? &block->each : &block->once;
    int lanes = lanes_of(block, &roles, work->varies[i]);
    if (work->ops[i].opcode == POLLY_OP_LOOKUP) {
      polly_add_look_up(block, &roles, i, count, usage);
    } else if (!read) {
      add_arithmetic(block, work, i, lanes, count, usage);
    } else if (!is_in_registers(block, path, read)) {
      polly_add_transfer(block, &roles, read, count, usage, &usage->loads);
      usage->divider += straddles_store(block, &roles, read)
                            ? count / block->vectors * STALL_CYCLES
                            : 0;
      block->pointers += moves ? part * rows_of(block, &roles, read) : 0;
    } else if (roles.is_serial) {
      usage->shuffles += count;
    }
    if (part)
      hold_shared(block, &roles, i);
  }
  /* Without masks, each lane branches. */
  if (block->lanes > 1 && !polly_can_mask(block->target, work->mask_bits))
    block->each.divider += 2.0 * block->copies * block->vectors * block->lanes;
  add_write(block, path, &roles);
}
