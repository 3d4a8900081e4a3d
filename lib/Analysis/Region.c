/* Choosing the blocks of a region. It follows one way through the function:
 * edges that the check rules out are left out, with all that only they reach.
 */
#include "Model.h"

enum { MAX_NESTS = 12 };

struct place *polly_place(const struct model *m, const struct block *block) {
  return block ? polly_table_get(&m->places, block) : NULL;
}

struct nest *polly_nest(const struct model *m, const struct loop *loop) {
  const struct place *place = polly_place(m, loop->header);
  return place ? place->nest : NULL;
}

bool polly_is_inside(const struct model *m, LLVMValueRef value) {
  const struct block *block = polly_block_of(m->graph, value);
  return block && block->index >= m->start->begin;
}

int polly_depth(const struct model *m, const struct loop *loop) {
  return loop->depth - m->start->parent->depth;
}

struct loop *polly_loop_at(const struct model *m, const struct block *block,
                           int depth) {
  struct loop *loop = block->loop;
  while (polly_depth(m, loop) > depth)
    loop = loop->parent;
  return loop;
}

LLVMValueRef polly_resolve(const struct model *m, LLVMValueRef value) {
  while (LLVMIsAPHINode(value) && polly_is_inside(m, value)) {
    const struct place *place = polly_place(m, polly_block_of(m->graph, value));
    if (!place || !place->settled || place->nest || place->in.count != 1)
      break;
    value = polly_incoming(value, place->in.at[0]->from->ref);
  }
  LLVMValueRef element = polly_inserted_element(value);
  return element && polly_is_inside(m, value) ? polly_resolve(m, element)
                                              : value;
}

static struct place *add_place(struct model *m, struct block *block) {
  struct place *place = polly_place(m, block);
  if (!place) {
    place = POLLY_NEW(m->arena, struct place, 1);
    place->block = block;
    polly_table_put(m->arena, &m->places, block, place);
  }
  return place;
}

/* The state of the walk through the blocks, in their order. */
struct walk {
  POLLY_LIST(struct edge *) pending; /* to blocks that it has not come to */
  int instructions, writes;
};

/* An edge may leave one loop, and may go back to the header of the next. */
static bool follow_edge(struct model *m, struct walk *walk, struct edge *edge) {
  struct block *from = edge->from;
  struct loop *loop = from->loop;
  POLLY_PUSH(m->arena, polly_place(m, from)->out, edge);
  if (polly_nest(m, loop) && !polly_loop_has(loop, edge->to)) {
    POLLY_PUSH(m->arena, polly_nest(m, loop)->exits, edge);
    loop = loop->parent;
  }
  struct nest *nest = polly_nest(m, loop);
  if (nest && edge->to == loop->header) {
    if (nest->back)
      return polly_refuse(m, polly_terminator(from), "LoopBound",
                          "the loop goes round in more than one way");
    nest->back = edge;
    return true;
  }
  if (polly_is_back_edge(edge) || !polly_loop_has(loop, edge->to))
    return polly_refuse(m, polly_terminator(from), "LoopBound",
                        "a jump leaves more than the innermost loop");
  POLLY_PUSH(m->arena, add_place(m, edge->to)->in, edge);
  POLLY_PUSH(m->arena, walk->pending, edge);
  return true;
}

static void arrive(struct walk *walk, const struct block *block) {
  int kept = 0;
  for (int i = 0; i < walk->pending.count; i++)
    if (walk->pending.at[i]->to != block)
      walk->pending.at[kept++] = walk->pending.at[i];
  walk->pending.count = kept;
}

/* A load counts as invariant only if no store up to the end of its nest is
 * known to change it; the check sees to the others. */
static void collect_stores(struct model *m, int begin, int end) {
  for (int i = begin; i < end && m->stores.count < MAX_INSTRUCTIONS; i++)
    POLLY_EACH_INSTRUCTION(instruction, m->graph->blocks[i]->ref) {
      if (LLVMIsAStoreInst(instruction))
        POLLY_PUSH(m->arena, m->stores, instruction);
    }
}

static bool enter_loop(struct model *m, struct place *place) {
  struct loop *loop = place->block->loop;
  if (place->in.count != 1)
    return polly_refuse(m, polly_terminator(place->block), "LoopBound",
                        "the loop is entered in more than one way");
  if (polly_depth(m, loop) > POLLY_MAX_DEPTH)
    return polly_refuse(m, polly_terminator(place->block), "TooComplex",
                        "the nest is more than %d loops deep", POLLY_MAX_DEPTH);
  place->nest = POLLY_NEW(m->arena, struct nest, 1);
  *place->nest = (struct nest){.loop = loop, .entering = place->in.at[0]};
  if (loop->parent == m->start->parent) {
    POLLY_PUSH(m->arena, m->nests, loop);
    collect_stores(m, loop->begin, loop->end);
  }
  return true;
}

static bool count_instructions(struct model *m, struct walk *walk,
                               const struct block *block) {
  POLLY_EACH_INSTRUCTION(instruction, block->ref) {
    walk->instructions += !LLVMIsADbgInfoIntrinsic(instruction);
    walk->writes +=
        (LLVMIsAStoreInst(instruction) || LLVMIsAMemIntrinsic(instruction)) &&
        !polly_table_get(&m->settings->opening.idle, instruction);
    if (LLVMIsALoadInst(instruction) &&
        polly_root(m->layout, LLVMGetOperand(instruction, 0)).is_constant)
      POLLY_PUSH(m->arena, m->loads, instruction);
  }
  if (walk->instructions > MAX_INSTRUCTIONS || walk->writes > MAX_WRITES)
    return polly_refuse(m, polly_terminator(block), "TooComplex",
                        "the nest has more than %d instructions or %d stores",
                        MAX_INSTRUCTIONS, MAX_WRITES);
  return true;
}

static bool visit(struct model *m, struct walk *walk, struct place *place) {
  struct block *block = place->block;
  place->settled = true;
  arrive(walk, block);
  POLLY_PUSH(m->arena, m->blocks, block);
  if (!polly_screen_block(m, block) || !count_instructions(m, walk, block) ||
      (polly_is_header(block) && !enter_loop(m, place)))
    return false;
  if (block->loop == m->start->parent)
    collect_stores(m, block->index, block->index + 1);
  for (int i = 0; i < block->out.count; i++)
    if (!polly_is_assumed_away(m, block->out.at[i]) &&
        !follow_edge(m, walk, block->out.at[i]))
      return false;
  return true;
}

static bool close_loops(struct model *m, int index) {
  for (struct loop *loop = m->graph->blocks[index]->loop;
       loop != m->start->parent && loop->end == index + 1; loop = loop->parent)
    if (polly_nest(m, loop) && !polly_screen_loop(m, polly_nest(m, loop)))
      return false;
  return true;
}

/* The block that all ways lead to next, if there is one. */
static struct block *meeting_point(const struct walk *walk) {
  struct block *to = walk->pending.count ? walk->pending.at[0]->to : NULL;
  for (int i = 1; i < walk->pending.count; i++)
    if (walk->pending.at[i]->to != to || polly_is_header(to))
      return NULL;
  return to;
}

static bool begin(struct model *m) {
  struct block *header = m->start->header;
  struct place *place = add_place(m, header);
  for (int i = 0; i < header->in.count; i++)
    if (!polly_is_back_edge(header->in.at[i]))
      POLLY_PUSH(m->arena, place->in, header->in.at[i]);
  LLVMValueRef entry = polly_terminator(place->in.at[0]->from);
  if (!LLVMIsABranchInst(entry) && !LLVMIsASwitchInst(entry) &&
      !LLVMIsAInvokeInst(entry))
    return polly_refuse(m, entry, "InvalidTerminator",
                        "the loop is entered by a computed jump");
  polly_find_earlier_loads(m);
  return true;
}

static bool has_useful_nest(const struct model *m, int first) {
  for (int i = first; i < m->nests.count; i++)
    if (i == 0 || m->settings->force || m->nests.at[i]->height > 1)
      return true;
  return false;
}

/* Ends the region at the first meeting point after its last useful nest. */
static void find_end(struct model *m, int limit) {
  struct walk walk = {0};
  const struct loop *level = m->start->parent;
  int blocks = 0, nests = 0;
  for (int i = m->start->begin; i < level->end; i++) {
    struct block *block = m->graph->blocks[i];
    struct place *place = polly_place(m, block);
    bool starts_nest = polly_is_header(block) && block->loop->parent == level;
    if ((place && ((starts_nest && m->nests.count == limit) ||
                   !visit(m, &walk, place))) ||
        !close_loops(m, i))
      break;
    const struct loop *last = m->nests.at[m->nests.count - 1];
    bool between_nests = i + 1 >= last->end;
    if (between_nests && meeting_point(&walk) && has_useful_nest(m, nests)) {
      m->exit = meeting_point(&walk);
      blocks = m->blocks.count;
      nests = m->nests.count;
    }
    if (between_nests && !walk.pending.count)
      break;
  }
  m->nests.count = nests;
  for (; m->blocks.count > blocks; m->blocks.count--)
    polly_place(m, m->blocks.at[m->blocks.count - 1])->settled = false;
}

/* Takes back what the walk learnt beyond the region's end. */
static void forget_the_rest(struct model *m) {
  struct polly_table places = {0};
  for (int i = 0; i < m->blocks.count; i++)
    polly_table_put(m->arena, &places, m->blocks.at[i],
                    polly_place(m, m->blocks.at[i]));
  struct place *exit = polly_place(m, m->exit);
  exit->out.count = 0;
  exit->settled = true;
  if (!polly_is_header(m->exit))
    polly_table_put(m->arena, &places, m->exit, exit);
  else
    m->origin->exit.from = exit->in.at[0]->from->ref;
  m->places = places;
  m->facts = (struct polly_table){0};
  while (m->loads.count > m->outside_loads &&
         polly_block_of(m->graph, m->loads.at[m->loads.count - 1])->index >=
             m->exit->index)
    m->loads.count--;
}

bool polly_region_select(struct model *m, int limit) {
  if (!begin(m))
    return false;
  find_end(m, limit < MAX_NESTS ? limit : MAX_NESTS);
  if (!m->exit)
    return polly_refuse(m, polly_terminator(m->start->header), "LoopBound",
                        "the ways out of the loop do not meet again");
  m->refusal = (struct polly_refusal){0};
  forget_the_rest(m);
  polly_lay_out(m);
  return true;
}
