/* The steps from a model to a plan that can be emitted. */
#include "Planner.h"

enum { EFFORT_PER_OPERATION = 2 };

static const char *const TOO_COSTLY = "planning it would take too long";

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

/* Returns the reason if there is no plan. */
static const char *optimize(const struct polly_planner *planner,
                            const struct polly_dependences *dependences,
                            struct polly_plan *plan) {
  int count = planner->scop->statements.count;
  if (count == 0)
    return "it does nothing";
  if (count > POLLY_MAX_PIECES)
    return "it has more than 64 statements";
  struct polly_group all = {polly_graph_of(planner, dependences),
                            ~(uint64_t)0 >> (POLLY_MAX_PIECES - count), 0};
  const struct polly_node *tree = polly_search(all).tree;
  if (!tree || !complete(plan, tree))
    return TOO_COSTLY;
  if (!planner->settings->force &&
      !polly_plan_weigh(planner, plan, tree, polly_source_order(all)))
    return "no other order is expected to be faster";
  if (!polly_verify(all, tree))
    return "the order that was found does not pass the dependence check";
  lower(plan);
  return NULL;
}

const struct polly_plan *polly_plan_optimize(
    const struct polly_scop *scop, const struct polly_dependences *dependences,
    const struct polly_target *target,
    const struct polly_plan_settings *settings, const char **why) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  long effort = (long)settings->quota * EFFORT_PER_OPERATION;
  struct polly_planner planner = {scop, scop->arena, target, settings, &effort};
  struct polly_plan *plan = POLLY_NEW(scop->arena, struct polly_plan, 1);
  plan->scop = scop;
  polly_quota_begin(ctx, settings->quota);
  *why = optimize(&planner, dependences, plan);
  const char *error = isl_ctx_last_error_msg(ctx);
  error = polly_arena_printf(scop->arena, "isl could not plan it (%s)",
                             error ? error : "its numbers are too large");
  enum polly_outcome outcome = polly_quota_end(ctx);
  if (outcome != POLLY_DONE)
    *why = outcome == POLLY_OVER_QUOTA ? TOO_COSTLY : error;
  return *why ? NULL : plan;
}

const struct polly_plan *polly_plan_follow(const struct polly_scop *scop,
                                           __isl_take isl_schedule *order,
                                           unsigned long quota) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  struct polly_plan *plan = POLLY_NEW(scop->arena, struct polly_plan, 1);
  plan->scop = scop;
  plan->given = POLLY_KEEP(scop->arena, order);
  polly_quota_begin(ctx, quota);
  const struct polly_node *tree = polly_tree_from(scop, order);
  bool is_complete = tree && complete(plan, tree);
  if (is_complete)
    lower(plan);
  return polly_quota_end(ctx) == POLLY_DONE && is_complete ? plan : NULL;
}
