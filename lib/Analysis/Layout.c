/* The order within a region: a position for each instruction and for each copy
 * on an edge, and each block's dominator along the ways that the region keeps.
 */
#include "Model.h"

static int count_phis(const struct block *block, LLVMValueRef before) {
  int count = 0;
  POLLY_EACH_PHI(phi, block->ref) {
    if (phi == before)
      break;
    count++;
  }
  return count;
}

/* Copies come after the terminator, or after the loop that they leave. */
int polly_edge_position(struct model *m, const struct edge *edge,
                        LLVMValueRef phi) {
  const struct place *from = polly_place(m, edge->from);
  if (edge->from->index < m->start->begin)
    return 2 * count_phis(edge->to, phi) + 2;
  bool leaves = !polly_loop_has(edge->from->loop, edge->to);
  const struct nest *nest = polly_nest(m, edge->from->loop);
  struct edge **edges = leaves ? nest->exits.at : from->out.at;
  int position = leaves ? nest->end_position
                        : polly_fact(m, polly_terminator(edge->from))->position;
  for (; *edges != edge; edges++)
    position += 2 * count_phis((*edges)->to, NULL);
  return position + 2 * count_phis(edge->to, phi) + 2;
}

/* What stands for `block` among the blocks and inner loops of `frame`. */
static struct block *node_in(const struct loop *frame, struct block *block) {
  while (block->loop != frame && block->loop->parent != frame)
    block = block->loop->parent->header;
  return block->loop == frame ? block : block->loop->header;
}

static bool is_bypassed(struct model *m, const struct block *from,
                        const struct block *block) {
  for (int i = from->index; i < block->index; i++) {
    const struct place *place = polly_place(m, m->graph->blocks[i]);
    for (int j = 0; place && j < place->out.count; j++) {
      const struct block *to = place->out.at[j]->to;
      bool restarts = to->index <= i && polly_loop_has(to->loop, block);
      if (to->index > block->index || restarts)
        return true;
    }
  }
  return false;
}

static void find_dominator(struct model *m, struct place *place) {
  const struct loop *frame = place->block->loop;
  struct block *common = node_in(frame, place->in.at[0]->from);
  for (int i = 1; i < place->in.count; i++)
    for (struct block *other = node_in(frame, place->in.at[i]->from);
         other != common;) {
      struct block **later = other->index > common->index ? &other : &common;
      *later = polly_place(m, *later)->dominator;
    }
  place->dominator = common;
  place->follows_dominator = !is_bypassed(m, common, place->block);
}

static int room_for_copies(struct edge **edges, int count) {
  int room = 2;
  for (int i = 0; i < count; i++)
    room += 2 * count_phis(edges[i]->to, NULL);
  return room;
}

static int number_block(struct model *m, struct place *place, int position) {
  POLLY_EACH_INSTRUCTION(instruction, place->block->ref) {
    position += 2;
    polly_fact(m, instruction)->position = position;
  }
  return position + room_for_copies(place->out.at, place->out.count);
}

void polly_lay_out(struct model *m) {
  int position = 2 * count_phis(m->start->header, NULL) + 2;
  for (int i = 0; i < m->blocks.count; i++) {
    struct place *place = polly_place(m, m->blocks.at[i]);
    struct loop *loop = place->block->loop;
    if (!place->nest)
      find_dominator(m, place);
    else if (i > 0)
      place->dominator = node_in(loop->parent, place->in.at[0]->from);
    position = number_block(m, place, position);
    const struct block *next =
        i + 1 < m->blocks.count ? m->blocks.at[i + 1] : m->exit;
    for (; polly_nest(m, loop) && !polly_loop_has(loop, next);
         loop = loop->parent) {
      struct nest *nest = polly_nest(m, loop);
      nest->end_position = position;
      position += room_for_copies(nest->exits.at, nest->exits.count);
    }
  }
  if (polly_place(m, m->exit)) {
    find_dominator(m, polly_place(m, m->exit));
    number_block(m, polly_place(m, m->exit), position);
  }
}
