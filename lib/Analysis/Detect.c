/* Trying to model a function's loops, the outermost and longest runs first. */
#include "Allowed.h"
#include "Model.h"

#include <limits.h>
#include <string.h>

enum { MAX_ATTEMPTS = 48 };

struct detector {
  LLVMValueRef function;
  struct polly_arena *arena;
  const struct polly_detect_settings *settings;
  struct graph *graph;
  isl_ctx *ctx;
  int attempts; /* that got as far as isl */
  struct polly_detection found;
};

static void release_arena(void *arena) { polly_arena_destroy(arena); }

static struct model *new_model(const struct detector *d, struct loop *start) {
  struct polly_arena *arena = polly_arena_create();
  struct model *m = POLLY_NEW(arena, struct model, 1);
  LLVMModuleRef module = LLVMGetGlobalParent(d->function);
  *m = (struct model){.arena = arena,
                      .graph = d->graph,
                      .settings = d->settings,
                      .layout = LLVMGetModuleDataLayout(module),
                      .llvm = LLVMGetModuleContext(module),
                      .scop = POLLY_NEW(arena, struct polly_scop, 1),
                      .origin = POLLY_NEW(arena, struct polly_origin, 1),
                      .start = start};
  m->scop->arena = arena;
  return m;
}

static bool build(struct detector *d, struct model *m) {
  LLVMValueRef location = polly_terminator(m->start->header);
  if (++d->attempts > MAX_ATTEMPTS)
    return polly_refuse(m, location, "TooComplex",
                        "the function has more than %d nests", MAX_ATTEMPTS);
  m->ctx = d->ctx = d->ctx ? d->ctx : polly_isl_context(d->arena);
  polly_quota_begin(m->ctx, d->settings->quota);
  bool built = polly_model_build(m);
  enum polly_outcome outcome = polly_quota_end(m->ctx);
  if (built && outcome == POLLY_DONE)
    return true;
  if (outcome == POLLY_OVER_QUOTA)
    m->refusal.name = NULL;
  return polly_refuse(
      m, location, "TooComplex",
      outcome == POLLY_OVER_QUOTA
          ? "the nest takes too long to analyse"
          : "the nest's bounds or subscripts are too intricate");
}

static const char *name_of(struct polly_arena *arena, LLVMValueRef value) {
  size_t length;
  return polly_arena_printf(arena, "%s", LLVMGetValueName2(value, &length));
}

static struct polly_edge edge_to(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  struct polly_edge edge = {from, 0};
  while (from && LLVMGetSuccessor(LLVMGetBasicBlockTerminator(from),
                                  edge.successor) != to)
    edge.successor++;
  return edge;
}

static void add_sequels(const struct model *m, struct polly_region *region,
                        int version) {
  for (int i = 0; i < m->nests.count; i++)
    POLLY_PUSH(m->arena, region->parts,
               (struct polly_sequel){m->nests.at[i]->header->ref,
                                     m->nests.count > 1, version});
  if (m->is_version)
    POLLY_PUSH(
        m->arena, region->versions,
        (struct polly_sequel){region->entry, m->nests.count, version + 1});
  for (int i = 0; i < m->accesses.count; i++)
    region->is_irregular |= m->accesses.at[i]->pieces.count &&
                            !m->accesses.at[i]->pieces.at[0].subscripts;
  for (int i = 0; i < m->scop->loops.count; i++)
    region->is_irregular |= m->scop->loops.at[i].ends_early;
}

static void accept(struct detector *d, struct model *m, int version) {
  struct polly_origin *origin = m->origin;
  polly_arena_defer(d->arena, release_arena, m->arena);
  for (int i = 0; i < m->blocks.count; i++)
    m->blocks.at[i]->claimed = true;
  for (int i = 0; i < origin->results.count; i++)
    polly_table_put(d->arena, &d->graph->exported, origin->results.at[i].value,
                    m);
  origin->header = m->start->header->ref;
  origin->entry =
      edge_to(polly_nest(m, m->start)->entering->from->ref, origin->header);
  origin->exit = edge_to(origin->exit.from, m->exit->ref);
  m->scop->function = name_of(m->arena, d->function);
  m->scop->entry = name_of(m->arena, LLVMBasicBlockAsValue(origin->header));
  m->scop->exit = name_of(m->arena, LLVMBasicBlockAsValue(m->exit->ref));
  const struct nest *last = polly_nest(m, m->nests.at[m->nests.count - 1]);
  POLLY_PUSH(
      d->arena, d->found.regions,
      (struct polly_region){.scop = m->scop,
                            .origin = origin,
                            .entry = origin->header,
                            .exit = m->exit->ref,
                            .first = LLVMBasicBlockAsValue(origin->header),
                            .last = polly_terminator(last->back->from)});
  add_sequels(m, &d->found.regions.at[d->found.regions.count - 1], version);
}

/* Inner nests often fail for the reason that their outer loop did. */
static void report(struct detector *d, struct polly_refusal refusal) {
  for (int i = d->found.refusals.count - 1;
       i >= 0 && i >= d->found.refusals.count - POLLY_MAX_DEPTH; i--)
    if (d->found.refusals.at[i].location == refusal.location)
      return;
  refusal.reason = polly_arena_printf(d->arena, "%s", refusal.reason);
  if (refusal.hint)
    refusal.hint = polly_arena_printf(d->arena, "%s", refusal.hint);
  POLLY_PUSH(d->arena, d->found.refusals, refusal);
}

/* How many nests to try next, after a failure with all of `m`'s. */
static int shorter_run(const struct model *m) {
  const struct block *block = polly_block_of(m->graph, m->refusal.location);
  int before = 0;
  while (block && before < m->nests.count &&
         m->nests.at[before]->end <= block->index)
    before++;
  if (before == 0 || before == m->nests.count)
    return m->nests.count > 1;
  return before;
}

static bool try_version(struct detector *d, const struct model *general,
                        int version) {
  struct model *m = new_model(d, general->start);
  if (polly_guess(m, general, version) &&
      polly_region_select(m, general->nests.count) && build(d, m)) {
    accept(d, m, version);
    return true;
  }
  polly_arena_destroy(m->arena);
  return false;
}

/* Nobody expects much of a single loop, so nothing is said if it is declined.
 */
static bool is_lone(const struct detector *d, const struct loop *loop) {
  return loop->height == 1 && !d->settings->force &&
         !polly_seems_unrolled(d->graph->host, loop->header->ref);
}

static void try_from(struct detector *d, struct loop *start, int limit,
                     int version) {
  if (start->height == 1 && !d->settings->force)
    limit = 1;
  while (limit > 0) {
    struct model *m = new_model(d, start);
    bool selected = polly_region_select(m, limit);
    bool built = selected && build(d, m);
    if (m->steps.count && d->settings->makes_versions &&
        try_version(d, m, version)) {
      polly_arena_destroy(m->arena);
      return;
    }
    if (built) {
      accept(d, m, version);
      return;
    }
    limit = selected ? shorter_run(m) : 0;
    if (limit == 0 && *m->refusal.reason && !is_lone(d, start))
      report(d, m->refusal);
    polly_arena_destroy(m->arena);
  }
}

/* So is a loop in an arm that a region around it omits. */
static bool is_claimed(const struct loop *loop) {
  return loop->header && (loop->header->claimed || is_claimed(loop->parent));
}

/* How much may be modelled from `loop` on. */
static struct polly_sequel allowance(const struct detector *d,
                                     const struct loop *loop) {
  polly_sequel_list sequels = d->settings->sequels;
  LLVMBasicBlockRef only = d->settings->opening.loop;
  if (only && (only != loop->header->ref || !sequels.count))
    return (struct polly_sequel){only, only == loop->header->ref, 0};
  for (const struct loop *around = loop; around->header;
       around = around->parent)
    for (int i = 0; i < sequels.count; i++)
      if (sequels.at[i].header == around->header->ref)
        return (struct polly_sequel){
            loop->header->ref, around == loop ? sequels.at[i].nests : INT_MAX,
            sequels.at[i].version};
  return (struct polly_sequel){loop->header->ref, sequels.count ? 0 : INT_MAX,
                               0};
}

struct polly_detection
polly_detect(struct polly_host *host, LLVMValueRef function,
             struct polly_arena *arena,
             const struct polly_detect_settings *settings) {
  struct detector d = {
      .function = function, .arena = arena, .settings = settings};
  if (!polly_host_has_loops(host))
    return d.found;
  d.graph = polly_graph_build(host, function, arena);
  for (int i = 0; i < d.graph->count && d.attempts <= MAX_ATTEMPTS; i++) {
    struct block *block = d.graph->blocks[i];
    if (!polly_is_header(block) || is_claimed(block->loop) ||
        polly_is_leftover(d.graph, block->loop) ||
        (is_lone(&d, block->loop) && !polly_gains_alone(d.graph, block->loop)))
      continue;
    struct polly_sequel allowed = allowance(&d, block->loop);
    if (!allowed.nests)
      continue;
    struct polly_refusal objection =
        polly_objection(d.graph, block->loop, settings->force);
    if (!objection.name) {
      try_from(&d, block->loop, allowed.nests, allowed.version);
      continue;
    }
    if (!is_lone(&d, block->loop))
      report(&d, objection);
    i = block->loop->end - 1;
  }
  return d.found;
}
