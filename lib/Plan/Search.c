/* The search, from the outside in. At each level the statements are pulled
 * apart as far as dependences allow and fused again where that pays. Each
 * group then takes the cheapest of: its source loop around the best for the
 * next level, a register tile, time tiles, and a split. */
#include "Planner.h"
#include <math.h>

/* Fewer loops are less code, so fusion wins a tie. */
static const double FUSION_TOLERANCE = 1.03;
/* Scratch memory as large as the data comes from the system, page by page. */
static const double FRESH_PAGES_TOLERANCE = 2.5;
/* Copies of an array take memory, and room in the cache. */
static const double EXPANSION_GAIN = 1.2;

static struct polly_choice solve(struct polly_group group, bool is_fusion) {
  const struct polly_planner *planner = group.graph->planner;
  const struct polly_piece *main = polly_member(group, polly_group_main(group));
  if (main->statement->depth == group.level)
    return polly_priced(planner, polly_source_order(group));
  struct polly_choice best = {NULL, INFINITY};
  const struct polly_axis *axis = polly_group_loop(group);
  const struct polly_node *body =
      axis ? polly_search(polly_group_inside(group)).tree : NULL;
  if (body)
    best = polly_source_loop(group, axis, body);
  best = polly_search_kernel(group, best);
  if (is_fusion || !body || !planner->settings->reschedule)
    return best;
  best = polly_cheaper(best, polly_search_time_tiles(group, body));
  best = polly_cheaper(best, polly_search_split(group));
  struct polly_choice expanded = polly_search_expanded(group);
  return expanded.cost * EXPANSION_GAIN < best.cost ? expanded : best;
}

static struct polly_choice solve_once(struct polly_group group,
                                      bool is_fusion) {
  struct polly_graph *graph = group.graph;
  for (int i = 0; i < graph->solved.count; i++)
    if (graph->solved.at[i].members == group.members &&
        graph->solved.at[i].level == group.level)
      return graph->solved.at[i].choice;
  struct polly_solved solved = {group.members, group.level, {NULL, INFINITY}};
  /* Once the quota is spent, nothing that follows counts. */
  if (isl_ctx_last_error(isl_set_get_ctx(graph->planner->scop->context)) ==
      isl_error_none)
    solved.choice = solve(group, is_fusion);
  POLLY_PUSH(graph->planner->arena, graph->solved, solved);
  return solved.choice;
}

static bool share_an_array(const struct polly_work *a,
                           const struct polly_work *b) {
  for (int i = 0; i <= a->op_count; i++) {
    const struct polly_reference *first = polly_work_reference(a, i);
    for (int j = 0; first && j <= b->op_count; j++) {
      const struct polly_reference *second = polly_work_reference(b, j);
      if (second && polly_same_array(first, second))
        return true;
    }
  }
  return false;
}

static bool have_loops(struct polly_group group, uint64_t others) {
  POLLY_FOR_MEMBERS(p, group.members | others) {
    if (polly_member(group, p)->statement->depth == group.level)
      return false;
  }
  return true;
}

static bool is_worth_fusing(struct polly_group group, uint64_t others) {
  bool is_related = false;
  POLLY_FOR_MEMBERS(p, group.members) {
    POLLY_FOR_MEMBERS(q, others) {
      const struct polly_piece *a = polly_member(group, p);
      const struct polly_piece *b = polly_member(group, q);

      is_related |=
          share_an_array(a->work, b->work) ||
          polly_shared_depth(a->statement, b->statement) == a->statement->depth;
    }
  }
  /* A split is made to keep its parts apart. */
  return is_related && have_loops(group, others) && !group.graph->is_split;
}

/* The runs of members that are in one source loop, or in none. */
static int source_parts(struct polly_group group, uint64_t *parts) {
  int count = 0;
  const struct polly_statement *previous = NULL;
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_statement *statement = polly_member(group, p)->statement;
    if (!previous || polly_shared_depth(previous, statement) <= group.level)
      parts[count++] = 0;
    parts[count - 1] |= POLLY_MEMBER(p);
    previous = statement;
  }
  return count;
}

/* A group and the best order for it. */
struct stage {
  struct polly_group group;
  struct polly_choice choice;
};

static struct stage in_sequence(struct stage first, struct stage second) {
  const struct polly_planner *planner = first.group.graph->planner;
  first.group.members |= second.group.members;
  first.choice =
      polly_priced(planner, polly_then(planner->arena, first.choice.tree,
                                       second.choice.tree));
  return first;
}

static bool share_a_body(struct polly_group group, uint64_t others) {
  const struct polly_statement *a =
      polly_member(group, polly_group_main(group))->statement;
  const struct polly_statement *b =
      polly_member(group, __builtin_ctzll(others))->statement;
  return a->depth == b->depth && polly_shared_depth(a, b) == a->depth;
}

/* The most counters that an access to the program's memory moves with. */
static int largest_rank(struct polly_group group) {
  int rank = 0;
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_work *work = polly_member(group, p)->work;
    for (int i = 0; i <= work->op_count; i++) {
      const struct polly_reference *own = polly_work_reference(work, i);
      if (own && !own->temporary)
        rank = (int)fmax(rank, __builtin_popcount(own->varies));
    }
  }
  return rank;
}

/* Apart, would they keep a scalar in an array as large as the program's own? */
static bool share_a_scalar(struct polly_group group, uint64_t others) {
  if (group.level)
    return false;
  int rank = largest_rank(
      (struct polly_group){group.graph, group.members | others, 0});
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_temporary *own =
        polly_member(group, p)->work->write->temporary;
    POLLY_FOR_MEMBERS(
        q, own && __builtin_popcount(own->counters) >= rank ? others : 0) {
      if (polly_work_uses(polly_member(group, q)->work, own))
        return true;
    }
  }
  return false;
}

/* Fuses neighbours where that is no dearer. Returns how many stages are left.
 */
static int fuse(struct stage *stages, int count, bool within_bodies) {
  int kept = 1;
  for (int i = 1; i < count; i++) {
    struct stage *last = &stages[kept - 1], next = stages[i];
    if ((!within_bodies || share_a_body(last->group, next.group.members)) &&
        is_worth_fusing(last->group, next.group.members)) {
      struct stage apart = in_sequence(*last, next);
      struct stage fused = {apart.group, solve_once(apart.group, true)};
      if (fused.choice.cost <=
          apart.choice.cost * (share_a_scalar(last->group, next.group.members)
                                   ? FRESH_PAGES_TOLERANCE
                                   : FUSION_TOLERANCE)) {
        *last = fused;
        continue;
      }
    }
    stages[kept++] = next;
  }
  return kept;
}

/* The longest run of stages from the first that gains from strips, or the first
 * alone. Returns its length. */
static int next_run(const struct stage *stages, int count,
                    const struct polly_node **tree) {
  enum { MOST_STAGES = 12 };
  struct stage run = stages[0];
  int length = 1;
  *tree = run.choice.tree;
  for (int i = 1; i < count && i < MOST_STAGES && i <= length + 1 &&
                  run.group.graph->planner->settings->reschedule &&
                  have_loops(run.group, stages[i].group.members);
       i++) {
    run = in_sequence(run, stages[i]);
    struct polly_choice strips = polly_search_strips(run.group, run.choice);
    if (strips.tree) {
      *tree = strips.tree;
      length = i + 1;
    }
  }
  return length;
}

struct polly_choice polly_search(struct polly_group group) {
  const struct polly_planner *planner = group.graph->planner;
  uint64_t parts[POLLY_MAX_PIECES] = {0};
  struct stage stages[POLLY_MAX_PIECES] = {0};
  int count = planner->settings->reschedule
                  ? polly_group_distribute(group, parts)
                  : source_parts(group, parts);
  for (int i = 0; i < count; i++) {
    stages[i].group = (struct polly_group){group.graph, parts[i], group.level};
    stages[i].choice = solve_once(stages[i].group, false);
    if (!stages[i].choice.tree)
      return stages[i].choice;
  }
  /* Statements of one body share the most, so they have the first pick. */
  if (planner->settings->reschedule)
    count = fuse(stages, fuse(stages, count, true), false);
  if (count == 1)
    return stages[0].choice;
  const struct polly_node *all = NULL, *run;
  for (int i = 0; i < count;) {
    i += next_run(stages + i, count - i, &run);
    all = polly_then(planner->arena, all, run);
  }
  return polly_priced(planner, all);
}
