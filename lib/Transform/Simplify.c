#include "Flow.h"
#include "polly/Normalise.h"

bool polly_is_read(const struct polly_op *op) {
  return op->opcode == POLLY_OP_LOAD || op->opcode == POLLY_OP_LOOKUP;
}

static bool *used_operations(struct polly_arena *arena,
                             const struct polly_statement *s) {
  bool *used = POLLY_NEW(arena, bool, s->ops.count);
  for (int i = s->ops.count - 1; i >= 0; i--) {
    const struct polly_op *op = &s->ops.at[i];
    used[i] |= i == s->value || i == s->guard || op->sets_errno;
    for (int j = 0; used[i] && j < op->operand_count; j++)
      used[op->operands[j]] = true;
    if (used[i] && op->guard != POLLY_NONE)
      used[op->guard] = true;
  }
  return used;
}

int polly_append_operation(struct polly_arena *arena,
                           struct polly_statement *to, struct polly_op op,
                           const int *renamed) {
  for (int i = 0; i < op.operand_count; i++)
    op.operands[i] = renamed[op.operands[i]];
  op.guard = op.guard == POLLY_NONE ? POLLY_NONE : renamed[op.guard];
  return POLLY_PUSH(arena, to->ops, op);
}

int polly_prune_operations(struct polly_scop *scop, struct polly_statement *s) {
  struct polly_statement old = *s;
  const bool *used = used_operations(scop->arena, s);
  int *renamed = POLLY_NEW(scop->arena, int, old.ops.count);
  s->ops.count = s->reads.count = 0;
  for (int i = 0; i < old.ops.count; i++) {
    if (!used[i])
      continue;
    struct polly_op op = old.ops.at[i];
    if (polly_is_read(&op))
      op.access =
          POLLY_PUSH(scop->arena, s->reads, old.reads.at[old.ops.at[i].access]);
    renamed[i] = polly_append_operation(scop->arena, s, op, renamed);
  }
  s->value = renamed[old.value];
  s->guard = old.guard == POLLY_NONE ? POLLY_NONE : renamed[old.guard];
  return old.ops.count - s->ops.count;
}

int polly_keep_statements(struct polly_scop *scop, const bool *kept) {
  int before = scop->statements.count;
  scop->statements.count = 0;
  for (int i = 0; i < before; i++)
    if (kept[i])
      scop->statements.at[scop->statements.count++] = scop->statements.at[i];
  return before - scop->statements.count;
}

int polly_remove_dead_statements(struct polly_scop *scop) {
  bool *read = POLLY_NEW(scop->arena, bool, scop->arrays.count);
  bool *live = POLLY_NEW(scop->arena, bool, scop->statements.count);
  for (bool changed = true; changed;) {
    changed = false;
    for (int i = scop->statements.count - 1; i >= 0; i--) {
      const struct polly_statement *s = &scop->statements.at[i];
      if (live[i] ||
          (scop->arrays.at[s->write.array].kind == POLLY_ARRAY_TEMPORARY &&
           !read[s->write.array] && !polly_has_effect(s)))
        continue;
      changed = live[i] = true;
      for (int j = 0; j < s->reads.count; j++)
        read[s->reads.at[j].array] = true;
    }
  }
  return polly_keep_statements(scop, live);
}

static bool copies_itself(const struct polly_scop *scop,
                          const struct polly_statement *s) {
  const struct polly_op *value = &s->ops.at[s->value];
  if (value->opcode != POLLY_OP_LOAD || polly_has_effect(s) ||
      s->reads.at[value->access].array != s->write.array)
    return false;
  isl_map *read = polly_access_relation(scop, s, &s->reads.at[value->access]);
  isl_map *write = polly_access_relation(scop, s, &s->write);
  bool same = isl_map_is_equal(read, write) == isl_bool_true;
  isl_map_free(read);
  isl_map_free(write);
  return same;
}

int polly_normalise_simplify(struct polly_scop *scop, unsigned long quota) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  bool *useful = POLLY_NEW(scop->arena, bool, scop->statements.count);
  int changes = 0;
  polly_quota_begin(ctx, quota);
  for (int i = 0; i < scop->statements.count; i++) {
    struct polly_statement *s = &scop->statements.at[i];
    changes += s->pinned ? 0 : polly_prune_operations(scop, s);
    useful[i] = !copies_itself(scop, s);
  }
  polly_quota_end(ctx);
  changes += polly_keep_statements(scop, useful);
  changes += polly_remove_dead_statements(scop);
  return changes + polly_scop_drop_unused_arrays(scop);
}
