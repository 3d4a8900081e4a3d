/* The steps from a model to a plan that can be emitted. */
#include "Planner.h"

enum { EFFORT_PER_OPERATION = 2 };

typedef const struct polly_obstacle obstacle;
static obstacle TOO_COSTLY = {POLLY_TOO_COSTLY,
                              .reason = "planning it would take too long"};
static obstacle TOO_LONG_TO_GENERATE = {
    POLLY_TOO_COSTLY, .reason = "the loops take too long to generate"};
static obstacle LEAVES_OUT = {
    POLLY_UNFIT,
    .reason = "the order that was given leaves out some instances"};
static obstacle TOO_DEEP = {
    POLLY_UNFIT, .reason = "the order that was given has too many loops"};
static obstacle NO_GAIN = {POLLY_NO_GAIN,
                           .reason = "no other order is expected to be faster"};
static obstacle NO_GAIN_IN_LANES = {
    POLLY_NO_GAIN, .reason = "it has more than 64 statements, and no loop "
                             "whose iterations would be faster in lanes"};
static obstacle EMPTY = {POLLY_UNFIT, .reason = "it does nothing"};
static obstacle ENDS_EARLY = {POLLY_UNFIT,
                              .reason = "an inner loop may end early"};
static obstacle SKIPS_LOOPS = {POLLY_UNFIT,
                               "a test on data may skip a whole loop, and in "
                               "another order that work would be done",
                               "if the test is rarely false, remove it"};
static obstacle ILLEGAL = {
    POLLY_UNFIT,
    .reason = "the order that was found does not pass the dependence check"};
static obstacle UNFUSED = {
    POLLY_UNFIT,
    "on this target -O3 fuses only some of a sum's products, and the same bits "
    "cannot be had in another order",
    "compile with -ffp-contract=off or -ffp-contract=fast"};

/* The best order for one thread. */
struct found {
  struct polly_group all;
  const struct polly_node *tree;
};

static bool complete(struct polly_plan *plan, const struct polly_node *tree) {
  struct polly_arena *arena = plan->scop->arena;
  if (!polly_paths(arena, tree))
    return false;
  plan->tree = polly_promote(arena, tree);
  plan->paths = polly_paths(arena, plan->tree);
  return true;
}

static void lower(struct polly_plan *plan) {
  if (isl_ctx_last_error(isl_set_get_ctx(plan->scop->context)))
    return;
  polly_plan_allocate(plan);
  polly_plan_lower(plan);
}

static struct polly_group
everything(const struct polly_planner *planner,
           const struct polly_dependences *dependences) {
  int count = planner->scop->statements.count;
  return (struct polly_group){polly_graph_of(planner, dependences),
                              ~(uint64_t)0 >> (POLLY_MAX_PIECES - count), 0};
}

/* Only flags in registers are tested, and a loop's bound may be far away. */
static bool would_run_on(const struct polly_plan *plan) {
  for (int s = 0; s < plan->storage.count; s++)
    if (plan->storage.at[s]->bytes &&
        polly_is_exit_flag(plan->scop, plan->storage.at[s]->array))
      return true;
  return false;
}

/* Returns NULL if there is a plan. */
static obstacle *plan_group(struct polly_group all, struct polly_plan *plan,
                            struct found *found) {
  const struct polly_planner *planner = all.graph->planner;
  const struct polly_node *source =
      planner->settings->force ? NULL : polly_source_order(all);
  const struct polly_node *tables = polly_tabulate(&all);
  const struct polly_node *tree = all.members ? polly_search(all).tree : NULL;
  tree = tree ? polly_then(planner->arena, tables, tree) : NULL;
  if (!tree || !complete(plan, tree))
    return &TOO_COSTLY;
  *found = (struct found){all, tree};
  if (source && !polly_plan_weigh(planner, plan, tree, source))
    return &NO_GAIN;
  if (!polly_verify(all, tree))
    return &ILLEGAL;
  lower(plan);
  return would_run_on(plan) ? &ENDS_EARLY : NULL;
}

static obstacle *plan_batch(const struct polly_planner *planner,
                            struct polly_plan *plan) {
  for (int i = 0; i < planner->scop->loops.count; i++)
    if (planner->scop->loops.at[i].ends_early)
      return &ENDS_EARLY;
  struct polly_batch batch = polly_search_batch(planner);
  if (!complete(plan, batch.tree))
    return &TOO_COSTLY;
  for (int i = 0; i < plan->tree->leaf_count; i++)
    if (polly_llvm_unfuses(planner, plan->paths[i].leaf->piece))
      return &UNFUSED;
  if (!planner->settings->force &&
      !polly_plan_weigh(planner, plan, batch.tree, batch.source))
    return &NO_GAIN_IN_LANES;
  lower(plan);
  return NULL;
}

static obstacle *plan_rebased(const struct polly_rebased *rebased,
                              const struct polly_planner *model,
                              struct polly_plan *plan, struct found *found) {
  struct polly_planner *planner =
      POLLY_NEW(model->arena, struct polly_planner, 1);
  *planner = *model;
  planner->scop = rebased->scop;
  *plan = (struct polly_plan){.scop = rebased->scop, .rebased = rebased};
  for (int i = 0; !planner->settings->force && i < rebased->thresholds.count;
       i++)
    POLLY_PUSH(model->arena, plan->thresholds, rebased->thresholds.at[i]);
  return plan_group(everything(planner, rebased->dependences), plan, found);
}

static obstacle *optimize(const struct polly_planner *planner,
                          const struct polly_dependences *dependences,
                          struct polly_plan *plan, struct found *found) {
  int count = planner->scop->statements.count;
  if (count == 0)
    return &EMPTY;
  if (count > POLLY_MAX_PIECES)
    return plan_batch(planner, plan);
  struct polly_group all = everything(planner, dependences);
  POLLY_FOR_MEMBERS(p, all.members) {
    if (polly_llvm_unfuses(planner, polly_member(all, p)))
      return &UNFUSED;
    if (!planner->settings->force &&
        polly_source_may_skip(planner->scop, polly_member(all, p)))
      return &SKIPS_LOOPS;
  }
  const struct polly_rebased *rebased =
      planner->settings->reschedule ? polly_rebase(all, dependences) : NULL;
  if (rebased && !plan_rebased(rebased, planner, plan, found))
    return NULL;
  *plan = (struct polly_plan){.scop = planner->scop};
  return plan_group(all, plan, found);
}

/* With less work than this, the caller need not even ask for threads. */
static void require_work(struct polly_plan *plan) {
  const struct polly_estimate *cycles = plan->shared_cycles.at;
  if (plan->shared_cycles.count == 1)
    POLLY_PUSH(
        plan->scop->arena, plan->thresholds,
        (struct polly_threshold){cycles->amount,
                                 (long)(POLLY_THREAD_CYCLES / cycles->factor)});
}

/* This has a quota of its own, so that failing costs only the threads. */
static const struct polly_plan *for_threads(const struct polly_plan *serial,
                                            bool gains, struct found found) {
  const struct polly_planner *planner = found.all.graph->planner;
  isl_ctx *ctx = isl_set_get_ctx(planner->scop->context);
  struct polly_thread_settings *threads =
      POLLY_NEW(planner->arena, struct polly_thread_settings, 1);
  *threads = planner->settings->threads;
  struct polly_plan *plan = POLLY_NEW(planner->arena, struct polly_plan, 1);
  *plan = (struct polly_plan){.scop = planner->scop,
                              .rebased = serial->rebased,
                              .threads = threads,
                              .serial = gains ? serial : NULL};
  polly_quota_begin(ctx, planner->settings->quota);
  const struct polly_node *tree = polly_share(found.all, found.tree);
  bool is_valid = tree && complete(plan, tree) && polly_verify(found.all, tree);
  if (is_valid) {
    polly_plan_measure_phases(planner, plan, tree, found.tree);
    lower(plan);
  }
  if (polly_quota_end(ctx) != POLLY_DONE || !is_valid || would_run_on(plan))
    return NULL;
  if (gains) {
    plan->thresholds = serial->thresholds;
    plan->crowding = serial->crowding;
  } else if (!threads->force) {
    require_work(plan);
  }
  return plan;
}

/* Ends the quota. What went wrong under it replaces what was `met`. */
static obstacle *after_quota(const struct polly_scop *scop, obstacle *met,
                             obstacle *too_long) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  const char *error = isl_ctx_last_error_msg(ctx);
  struct polly_obstacle *broken =
      POLLY_NEW(scop->arena, struct polly_obstacle, 1);
  *broken =
      (obstacle){POLLY_UNFIT, .reason = polly_arena_printf(
                                  scop->arena, "isl could not plan it (%s)",
                                  error ? error : "its numbers are too large")};
  enum polly_outcome outcome = polly_quota_end(ctx);
  if (outcome == POLLY_DONE)
    return met;
  return outcome == POLLY_OVER_QUOTA ? too_long : broken;
}

const struct polly_plan *polly_plan_optimize(
    const struct polly_scop *scop, const struct polly_dependences *dependences,
    const struct polly_target *target,
    const struct polly_plan_settings *settings, struct polly_obstacle *why) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  long effort = (long)settings->quota * EFFORT_PER_OPERATION;
  struct polly_planner planner = {scop, scop->arena, target, settings, &effort};
  struct polly_plan *plan = POLLY_NEW(scop->arena, struct polly_plan, 1);
  plan->scop = scop;
  polly_quota_begin(ctx, settings->quota);
  struct found found = {0};
  obstacle *met = after_quota(
      scop, optimize(&planner, dependences, plan, &found), &TOO_COSTLY);
  const struct polly_plan *shared =
      settings->threads.enabled && found.tree && (!met || met == &NO_GAIN)
          ? for_threads(plan, !met, found)
          : NULL;
  if (shared || !met)
    return shared ? shared : plan;
  *why = *met;
  return NULL;
}

bool polly_plan_cuts(const struct polly_plan *plan, int origin) {
  for (int i = 0; i < plan->tree->leaf_count; i++)
    for (int l = 0; l < plan->paths[i].depth; l++) {
      const struct polly_binding *bound = plan->paths[i].bindings[l];
      if (plan->paths[i].loops[l]->kind != POLLY_LOOP &&
          bound->counter != POLLY_NONE &&
          plan->scop->loops.at[bound->piece->statement->loops[bound->counter]]
                  .origin == origin)
        return true;
    }
  return false;
}

/* Only the loop over the counter itself is left, not one over its tiles. */
static bool cuts_an_exit(const struct polly_plan *plan) {
  for (int i = 0; i < plan->tree->leaf_count; i++) {
    const struct polly_path *path = &plan->paths[i];
    const struct polly_statement *statement = path->leaf->piece->statement;
    for (int c = 0; c < statement->depth; c++)
      for (int l = 0; plan->scop->loops.at[statement->loops[c]].ends_early &&
                      l < path->depth;
           l++)
        if (path->bindings[l]->row &&
            isl_aff_involves_dims(path->bindings[l]->row, isl_dim_in, c, 1) !=
                isl_bool_false)
          return true;
  }
  return false;
}

static bool has_instances(const struct polly_scop *scop) {
  for (int s = 0; s < scop->statements.count; s++)
    if (isl_set_is_empty(POLLY_KEEP(
            scop->arena, isl_set_intersect_params(
                             isl_set_copy(scop->statements.at[s].domain),
                             isl_set_copy(scop->context)))) != isl_bool_true)
      return true;
  return false;
}

static obstacle *follow(struct polly_plan *plan) {
  const struct polly_node *tree = polly_tree_from(plan->scop, plan->given);
  if (!tree)
    return has_instances(plan->scop) ? &LEAVES_OUT : &EMPTY;
  if (!complete(plan, tree))
    return &TOO_DEEP;
  lower(plan);
  return NULL;
}

const struct polly_plan *polly_plan_follow(const struct polly_scop *scop,
                                           __isl_take isl_schedule *order,
                                           unsigned long quota,
                                           struct polly_obstacle *why) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  struct polly_plan *plan = POLLY_NEW(scop->arena, struct polly_plan, 1);
  plan->scop = scop;
  plan->given = POLLY_KEEP(scop->arena, order);
  polly_quota_begin(ctx, quota);
  obstacle *met = after_quota(scop, follow(plan), &TOO_LONG_TO_GENERATE);
  if (!met && (would_run_on(plan) || cuts_an_exit(plan) ||
               polly_shares_an_exit(scop, plan->paths, plan->tree->leaf_count)))
    met = &ENDS_EARLY;
  if (!met)
    return plan;
  *why = *met;
  return NULL;
}
