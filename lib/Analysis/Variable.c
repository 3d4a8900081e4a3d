/* Taking data out of SSA form. A variable needs to be right only where a phi
 * takes a member's value from it; any other reader that finds it overwritten
 * gets a snapshot. */
#include "Variable.h"

enum { MAX_MEMBERS = 48 };

struct point polly_point_of(struct model *m, LLVMValueRef instruction) {
  struct block *block = polly_block_of(m->graph, instruction);
  return (struct point){polly_fact(m, instruction)->position, block,
                        block->loop};
}

static struct point edge_point(struct model *m, const struct edge *edge,
                               LLVMValueRef phi) {
  return (struct point){polly_edge_position(m, edge, phi), edge->from,
                        polly_edge_loop(edge)};
}

static bool leads_to(struct model *m, const struct block *from,
                     const struct block *to, const struct block *avoided) {
  struct place *place = polly_place(m, to);
  if (to == from)
    return true;
  if (!place || to == avoided || place->stamp == m->stamp)
    return false;
  place->stamp = m->stamp;
  for (int i = 0; i < place->in.count; i++)
    if (leads_to(m, from, place->in.at[i]->from, avoided))
      return true;
  return place->nest && leads_to(m, from, place->nest->back->from, avoided);
}

bool polly_leads_to(struct model *m, const struct block *from,
                    const struct block *to, const struct block *avoided) {
  m->stamp++;
  return leads_to(m, from, to, avoided);
}

/* Is `write` later than `definition`, and earlier than `use` or in a loop that
 * goes round to it? */
static bool lies_between(struct model *m, struct point definition,
                         struct point write, struct point use) {
  int end = use.position;
  for (struct loop *loop = use.loop;
       polly_nest(m, loop) && !polly_loop_has(loop, definition.block);
       loop = loop->parent)
    end = polly_nest(m, loop)->end_position;
  return definition.position < write.position && write.position < end;
}

static bool is_on_path(struct model *m, struct point definition,
                       struct point write, struct point use) {
  return lies_between(m, definition, write, use) &&
         polly_leads_to(m, write.block, use.block, definition.block);
}

/* A guarded statement also runs, to no effect, on paths that lead elsewhere,
 * and must find its guard right there. */
bool polly_intervenes(struct model *m, LLVMValueRef value, struct point write,
                      struct point use) {
  struct point definition = polly_point_of(m, value);
  if (!lies_between(m, definition, write, use))
    return false;
  return polly_is_guarded(m, write.block) || write.loop != write.block->loop ||
         is_on_path(m, definition, write, use);
}

static bool has_plain_form(struct model *m, polly_poly p) {
  for (int i = 0; p && i < p->count; i++)
    for (int j = 0; j < p->at[i].degree; j++)
      if (p->at[i].variables[j] < -m->dimensions)
        return false;
  return p;
}

/* Nothing new is assumed for the sake of data, but that loops have run. */
bool polly_is_index(struct model *m, LLVMValueRef value,
                    const struct block *user) {
  const struct block *block = polly_block_of(m->graph, value);
  bool is_counter = LLVMIsAPHINode(value) && polly_is_header(block);
  if (!polly_is_integer(value) ||
      (!is_counter && polly_loop_has(block->loop, user)))
    return false;
  struct term t = polly_term(m, value, block);
  return t.number && (!t.needs || t.needs->met_in) &&
         has_plain_form(m, polly_term(m, value, user).number);
}

/* Does it pick between the arms of a test on data? */
static bool is_selection(struct model *m, LLVMValueRef phi) {
  const struct place *place = polly_place(m, polly_block_of(m->graph, phi));
  if (place->nest)
    return false;
  for (int i = place->dominator->index; i < place->block->index; i++)
    if (m->graph->blocks[i]->loop != place->block->loop &&
        polly_place(m, m->graph->blocks[i]))
      return false;
  for (int i = 0; i < place->in.count; i++)
    if (polly_passage(m, place->in.at[i]).on_data)
      return true;
  return false;
}

struct variable *polly_new_variable(struct model *m, LLVMValueRef member) {
  struct variable *variable = POLLY_NEW(m->arena, struct variable, 1);
  variable->array = POLLY_NONE;
  POLLY_PUSH(m->arena, variable->members, member);
  return variable;
}

struct variable *polly_snapshot(struct model *m, LLVMValueRef value) {
  struct fact *fact = polly_fact(m, value);
  if (!fact->snapshot) {
    struct point point = polly_point_of(m, value);
    point.position += fact->variable || LLVMIsAPHINode(value);
    fact->snapshot = polly_new_variable(m, value);
    fact->snapshot->is_snapshot = true;
    POLLY_PUSH(m->arena, fact->snapshot->assignments,
               (struct assignment){point, value, NULL});
  }
  return fact->snapshot;
}

int polly_temporary(struct model *m, struct variable *variable) {
  if (variable->array == POLLY_NONE) {
    struct polly_array array = {

        .kind = POLLY_ARRAY_TEMPORARY,
        .base = POLLY_NONE,
        .rank = POLLY_MAX_DEPTH};
    variable->array = polly_add_array(m, array, variable->members.at[0]);
    POLLY_PUSH(m->arena, m->variables, variable);
  }
  return variable->array;
}

static bool is_carried(struct model *m, LLVMValueRef value) {
  return LLVMIsAPHINode(value) && polly_resolve(m, value) == value &&
         !is_selection(m, value);
}

/* The edges into a phi's block, with the back edge of a header last. */
static const struct edge *edge_into(struct model *m, LLVMValueRef phi, int i) {
  const struct place *place = polly_place(m, polly_block_of(m->graph, phi));
  if (i < place->in.count)
    return place->in.at[i];
  return i == place->in.count && place->nest ? place->nest->back : NULL;
}

static LLVMValueRef value_on(struct model *m, LLVMValueRef phi,
                             const struct edge *edge) {
  return polly_resolve(m, polly_incoming(phi, edge->from->ref));
}

static bool is_member(const struct variable *variable, LLVMValueRef value) {
  for (int i = 0; i < variable->members.count; i++)
    if (variable->members.at[i] == value)
      return true;
  return false;
}

static bool reaches_phi(struct model *m, const struct variable *variable,
                        LLVMValueRef value, struct point use) {
  for (int i = 0; i < variable->members.count; i++)
    if (is_on_path(m, polly_point_of(m, value),
                   polly_point_of(m, variable->members.at[i]), use))
      return false;
  return true;
}

static bool is_coherent(struct model *m, const struct variable *variable) {
  for (int i = 0; i < variable->members.count; i++) {
    LLVMValueRef phi = variable->members.at[i];
    for (int j = 0; j < i; j++)
      if (LLVMIsAPHINode(phi) && LLVMIsAPHINode(variable->members.at[j]) &&
          LLVMGetInstructionParent(phi) ==
              LLVMGetInstructionParent(variable->members.at[j]))
        return false;
    const struct edge *edge;
    for (int j = 0; is_carried(m, phi) && (edge = edge_into(m, phi, j)); j++)
      if (is_member(variable, value_on(m, phi, edge)) &&
          !reaches_phi(m, variable, value_on(m, phi, edge),
                       edge_point(m, edge, phi)))
        return false;
  }
  return true;
}

static void try_to_join(struct model *m, LLVMValueRef phi, LLVMValueRef value) {
  struct variable *own = polly_fact(m, phi)->variable;
  struct variable *other = polly_fact(m, value)->variable;
  if (!polly_is_inside(m, value) || other == own ||
      polly_errno_effect(m, value) || (!other && is_carried(m, value)) ||
      polly_is_free_invariant(m, value))
    return;
  struct variable *both = polly_new_variable(m, value);
  for (int i = 0; other && i < other->members.count; i++)
    if (other->members.at[i] != value)
      POLLY_PUSH(m->arena, both->members, other->members.at[i]);
  for (int i = 0; i < own->members.count; i++)
    POLLY_PUSH(m->arena, both->members, own->members.at[i]);
  if (both->members.count <= MAX_MEMBERS && is_coherent(m, both))
    for (int i = 0; i < both->members.count; i++)
      polly_fact(m, both->members.at[i])->variable = both;
}

static void add_assignments(struct model *m, struct variable *variable) {
  for (int i = 0; i < variable->members.count; i++) {
    LLVMValueRef member = variable->members.at[i];
    const struct edge *edge;
    if (!is_carried(m, member))
      POLLY_PUSH(m->arena, variable->assignments,
                 (struct assignment){polly_point_of(m, member), member, NULL});
    for (int j = 0; is_carried(m, member) && (edge = edge_into(m, member, j));
         j++)
      if (!is_member(variable, value_on(m, member, edge)))
        POLLY_PUSH(m->arena, variable->assignments,
                   (struct assignment){edge_point(m, edge, member),
                                       value_on(m, member, edge), edge});
  }
}

static void collect_phis(struct model *m, const struct block *block,
                         value_list *phis) {
  POLLY_EACH_PHI(phi, block->ref) {
    if (is_carried(m, phi) && !polly_can_hoist(m, phi) &&
        !polly_is_index(m, phi, block)) {
      polly_fact(m, phi)->variable = polly_new_variable(m, phi);
      POLLY_PUSH(m->arena, *phis, phi);
    }
  }
}

/* The deepest phis choose first, since their copies would cost the most. */
void polly_find_variables(struct model *m) {
  value_list phis = {0};
  for (int i = 0; i < m->blocks.count; i++)
    collect_phis(m, m->blocks.at[i], &phis);
  if (polly_place(m, m->exit))
    collect_phis(m, m->exit, &phis);
  for (int depth = m->dimensions; depth >= 0; depth--)
    for (int i = 0; i < phis.count; i++) {
      LLVMValueRef phi = phis.at[i];
      const struct place *place = polly_place(m, polly_block_of(m->graph, phi));
      for (int j = place->in.count - !place->nest;
           j >= 0 && polly_depth(m, place->block->loop) == depth; j--)
        try_to_join(m, phi, value_on(m, phi, edge_into(m, phi, j)));
    }
  for (int i = 0; i < phis.count; i++)
    if (!polly_fact(m, phis.at[i])->variable->assignments.count)
      add_assignments(m, polly_fact(m, phis.at[i])->variable);
}
