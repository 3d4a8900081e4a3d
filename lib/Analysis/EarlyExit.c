/* An inner loop with a counted bound that may also end because of its data, as
 * an escape-time iteration or Newton's method does. It is modelled as the
 * counted loop, in which a flag that is cleared at the end guards everything.
 */
#include "Variable.h"

/* Searches and copies are many, and too short to gain. */
bool polly_may_end_early(struct model *m, const struct loop *loop) {
  bool computes = false;
  for (int i = loop->begin; i < loop->end; i++)
    POLLY_EACH_INSTRUCTION(at, m->graph->blocks[i]->ref) {
      if (LLVMIsAStoreInst(at) || LLVMIsAMemIntrinsic(at))
        return false;
      computes |= polly_multiplies_reals(at);
    }
  return computes && loop->height == 1 && polly_depth(m, loop) > 1;
}

static struct variable *new_flag(struct model *m) {
  return polly_new_variable(m, LLVMConstNull(LLVMInt1TypeInContext(m->llvm)));
}

static struct flags *flags_of(struct model *m, struct nest *nest) {
  if (!nest->flags) {
    nest->flags = POLLY_NEW(m->arena, struct flags, 1);
    nest->flags->alive = new_flag(m);
    for (int i = 0; i < nest->exits.count; i++)
      POLLY_PUSH(m->arena, nest->flags->taken, new_flag(m));
  }
  return nest->flags;
}

int polly_read_alive(struct builder *b, struct nest *nest) {
  return polly_read_variable(b, flags_of(b->m, nest)->alive);
}

int polly_read_taken(struct builder *b, const struct edge *exit) {
  struct nest *nest = polly_nest(b->m, exit->from->loop);
  int i = 0;
  while (nest->exits.at[i] != exit)
    i++;
  return polly_read_variable(b, flags_of(b->m, nest)->taken.at[i]);
}

bool polly_add_flags(struct model *m, struct nest *nest) {
  const struct flags *flags = flags_of(m, nest);
  struct block *header = nest->loop->header;
  struct task start = {
      .point = {polly_fact(m, LLVMGetFirstInstruction(header->ref))->position -
                    1,
                nest->entering->from, nest->loop->parent},
      .domain = polly_edge_domain(m, nest->entering),
      .method = TEST_EDGE,
      .tested = nest->entering,
      .write = polly_variable_access(m, flags->alive),
      .unconditional = true};
  struct task update = start;
  update.point =
      (struct point){nest->end_position, nest->back->from, nest->loop};
  update.domain = polly_place(m, header)->domain;
  update.tested = nest->back;
  m->scop->loops.at[nest->id].ends_early = true;
  m->scop->loops.at[nest->id].alive = start.write.array;
  if (!polly_add_statement(m, start) || !polly_add_statement(m, update))
    return false;
  start.method = OBTAIN;
  start.value = flags->alive->members.at[0];
  for (int i = 0; nest->exits.count > 1 && i < nest->exits.count; i++) {
    const struct edge *exit = nest->exits.at[i];
    start.write = polly_variable_access(m, flags->taken.at[i]);
    struct task note = {.point =
                            polly_point_of(m, polly_terminator(exit->from)),
                        .domain = polly_place(m, exit->from)->domain,
                        .method = TEST_BRANCH,
                        .tested = exit,
                        .write = start.write};
    if (!polly_add_statement(m, start) || !polly_add_statement(m, note))
      return false;
  }
  return true;
}
