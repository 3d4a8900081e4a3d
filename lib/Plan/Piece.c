/* Makes pieces of statements, and derives others from them. */
#include "polly/Piece.h"
#include "polly/Formula.h"
#include <string.h>

static bool is_read(const struct polly_op *op) {
  return op->opcode == POLLY_OP_LOAD || op->opcode == POLLY_OP_LOOKUP;
}

static polly_counters own_variation(const struct polly_work *work,
                                    const struct polly_op *op) {
  polly_counters varies = is_read(op) ? work->reads.at[op->access]->varies : 0;
  if (op->index)
    for (int c = 0; c < isl_aff_dim(op->index, isl_dim_in); c++)
      if (isl_aff_involves_dims(op->index, isl_dim_in, c, 1))
        varies |= POLLY_BIT(c);
  if (op->opcode == POLLY_OP_TEST)
    for (int c = 0; c < isl_set_dim(op->test, isl_dim_set); c++)
      if (isl_set_involves_dims(op->test, isl_dim_set, c, 1))
        varies |= POLLY_BIT(c);
  return varies;
}

static void analyse(struct polly_arena *arena, struct polly_work *work) {
  work->live = POLLY_NEW(arena, bool, work->op_count);
  work->varies = POLLY_NEW(arena, polly_counters, work->op_count);
  work->live[work->value] = true;
  if (work->guard != POLLY_NONE)
    work->live[work->guard] = true;
  for (int i = work->op_count - 1; i >= 0; i--) {
    const struct polly_op *op = &work->ops[i];
    work->live[i] |= op->sets_errno;
    if (!work->live[i])
      continue;
    for (int j = 0; j < op->operand_count; j++)
      work->live[op->operands[j]] = true;
    if (op->guard != POLLY_NONE)
      work->live[op->guard] = true;
  }
  for (int i = 0; i < work->op_count; i++) {
    const struct polly_op *op = &work->ops[i];
    if (!work->live[i])
      continue;
    work->varies[i] = own_variation(work, op);
    for (int j = 0; j < op->operand_count; j++)
      work->varies[i] |= work->varies[op->operands[j]];
    if (op->guard != POLLY_NONE)
      work->varies[i] |= work->varies[op->guard];
  }
  work->is_rare = polly_work_rare_operations(arena, work);
}

/* A look-up's steps are those of its affine part. */
static void describe_look_up(struct polly_arena *arena, struct polly_work *work,
                             const struct polly_op *op) {
  struct polly_reference *reference =
      POLLY_NEW(arena, struct polly_reference, 1);
  *reference = *work->reads.at[op->access];
  struct polly_formula formula = polly_formula_from(arena, op->index);
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    reference->steps[c] =
        polly_formula_is_linear(&formula, c) && formula.divisor == 1
            ? polly_formula_coefficient(&formula, c)
            : POLLY_FAR;
  work->reads.at[op->access] = reference;
}

static const struct polly_work *
work_for(const struct polly_scop *scop, const struct polly_statement *statement,
         struct polly_reference **temporaries) {
  struct polly_work *work = POLLY_NEW(scop->arena, struct polly_work, 1);
  work->name = statement->name;
  work->op_count = statement->ops.count;
  work->ops = POLLY_NEW(scop->arena, struct polly_op, work->op_count);
  memcpy(work->ops, statement->ops.at,
         sizeof *work->ops * (size_t)work->op_count);
  work->value = statement->value;
  work->guard = statement->guard;
  for (int i = 0; i < statement->reads.count; i++)
    POLLY_PUSH(scop->arena, work->reads,
               polly_reference_for(scop, &statement->reads.at[i], temporaries));
  for (int i = 0; i < work->op_count; i++)
    if (work->ops[i].opcode == POLLY_OP_LOOKUP)
      describe_look_up(scop->arena, work, &work->ops[i]);
  work->write = polly_reference_for(scop, &statement->write, temporaries);

  polly_work_add_subtotals(scop->arena, work);
  analyse(scop->arena, work);
  polly_work_settle_guards(work);
  analyse(scop->arena, work);
  return work;
}

struct polly_piece *polly_pieces_of(const struct polly_scop *scop) {
  struct polly_reference **temporaries =
      POLLY_NEW(scop->arena, struct polly_reference *, scop->arrays.count);
  struct polly_piece *pieces =
      POLLY_NEW(scop->arena, struct polly_piece, scop->statements.count);
  for (int i = 0; i < scop->statements.count; i++) {
    struct polly_piece *piece = &pieces[i];
    piece->statement = &scop->statements.at[i];
    piece->index = i;
    piece->domain = piece->statement->domain;
    piece->work = work_for(scop, piece->statement, temporaries);
  }
  return pieces;
}

struct polly_piece *polly_piece_derive(struct polly_arena *arena,
                                       const struct polly_piece *piece) {
  struct polly_piece *child = POLLY_NEW(arena, struct polly_piece, 1);
  *child = *piece;
  child->parent = piece;
  return child;
}

bool polly_piece_descends(const struct polly_piece *piece,
                          const struct polly_piece *ancestor) {
  while (piece && piece != ancestor)
    piece = piece->parent;
  return piece;
}

static struct polly_work *copy_work(struct polly_arena *arena,
                                    const struct polly_work *original) {
  struct polly_work *work = POLLY_NEW(arena, struct polly_work, 1);
  *work = *original;
  work->ops = POLLY_NEW(arena, struct polly_op, work->op_count);
  memcpy(work->ops, original->ops, sizeof *work->ops * (size_t)work->op_count);
  work->reads.count = 0;
  for (int i = 0; i < original->reads.count; i++)
    POLLY_PUSH(arena, work->reads, original->reads.at[i]);
  return work;
}

static struct polly_piece *with_work(struct polly_arena *arena,
                                     const struct polly_piece *piece,
                                     struct polly_work *work) {
  struct polly_piece *child = polly_piece_derive(arena, piece);
  analyse(arena, work);
  child->work = work;
  return child;
}

const struct polly_piece *
polly_piece_save(struct polly_arena *arena, const struct polly_piece *piece,
                 int op, const struct polly_reference *destination,
                 polly_counters dropped) {
  struct polly_work *work = copy_work(arena, piece->work);
  work->name = "store";
  if (destination->temporary)
    work->name = destination->temporary->is_pack ? "pack" : "load";
  for (int i = 0; i < work->op_count; i++)
    work->ops[i].sets_errno &= i == op;
  work->value = op;
  work->guard = POLLY_NONE;
  work->write = destination;
  work->fold.exists = false;
  struct polly_piece *copy = with_work(arena, piece, work);
  copy->index = POLLY_NONE;
  copy->dropped |= dropped;
  copy->recurrent = 0;
  return copy;
}

const struct polly_piece *
polly_piece_reload(struct polly_arena *arena, const struct polly_piece *piece,
                   int op, const struct polly_reference *source) {
  struct polly_work *work = copy_work(arena, piece->work);
  int access = POLLY_PUSH(arena, work->reads, source);
  work->ops[op] = (struct polly_op){.opcode = POLLY_OP_LOAD,
                                    .type = source->type,
                                    .guard = POLLY_NONE,
                                    .origin = POLLY_NONE,
                                    .access = access};
  return with_work(arena, piece, work);
}

const struct polly_piece *
polly_piece_move(struct polly_arena *arena, const struct polly_piece *piece,
                 const struct polly_reference *source,
                 const struct polly_reference *destination,
                 polly_counters dropped) {
  return polly_piece_save(arena, polly_piece_reload(arena, piece, 0, source), 0,
                          destination, dropped);
}

const struct polly_piece *
polly_piece_redirect(struct polly_arena *arena, const struct polly_piece *piece,
                     const struct polly_reference *from,
                     const struct polly_reference *to) {
  struct polly_work *work = copy_work(arena, piece->work);
  for (int i = 0; i < work->reads.count; i++)
    if (polly_references_coincide(work->reads.at[i], from))
      work->reads.at[i] = to;
  if (polly_references_coincide(work->write, from))
    work->write = to;
  return with_work(arena, piece, work);
}

struct polly_piece *polly_piece_fold(struct polly_arena *arena,
                                     const struct polly_piece *piece,
                                     struct polly_fold fold) {
  struct polly_work *work = copy_work(arena, piece->work);
  struct polly_op *op = &work->ops[work->value];
  work->fold = fold;
  /* In another order, a sum may wrap around on its way. */
  if (op->opcode == POLLY_OP_ADD && op->type.kind == POLLY_TYPE_INTEGER) {
    op->origin = POLLY_NONE;
    op->value_bits = 0;
  }
  return with_work(arena, piece, work);
}

const struct polly_reference *polly_work_read(const struct polly_work *work,
                                              int op) {
  return work->live[op] && is_read(&work->ops[op])
             ? work->reads.at[work->ops[op].access]
             : NULL;
}

const struct polly_reference *
polly_work_reference(const struct polly_work *work, int index) {
  return index == work->op_count ? work->write : polly_work_read(work, index);
}

const struct polly_expansion *
polly_piece_expansion(const struct polly_piece *piece, int array) {
  const struct polly_expansion *expansion = piece->expansions;
  while (expansion && expansion->array != array)
    expansion = expansion->next;
  return expansion;
}

bool polly_work_uses(const struct polly_work *work,
                     const struct polly_temporary *temporary) {
  for (int i = 0; i <= work->op_count; i++) {
    const struct polly_reference *reference = polly_work_reference(work, i);
    if (reference && polly_reference_storage(reference) == temporary)
      return true;
  }
  return false;
}

__isl_give isl_map *polly_piece_cells(const struct polly_piece *piece,
                                      const struct polly_reference *reference) {
  return isl_map_intersect_domain(
      isl_map_from_multi_aff(isl_multi_aff_copy(reference->access->subscripts)),
      isl_set_copy(piece->domain));
}
