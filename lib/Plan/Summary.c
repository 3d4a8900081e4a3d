/* A plan in one line, and the work that it needs in a clause. */
#include "Writer.h"
#include <string.h>

enum { MAX_PARTS = 3 };

static const char *packed_arrays(const struct writer *w,
                                 const struct polly_work *user) {
  const char *names = "";
  for (int i = 0; i < w->plan->tree->leaf_count; i++) {
    const struct polly_work *copy = w->plan->paths[i].leaf->piece->work;
    const struct polly_temporary *pack = copy->write->temporary;
    if (pack && pack->is_pack && polly_work_uses(user, pack) &&
        strcmp(names, polly_copied_array(w, copy)) != 0)
      names = polly_arena_join(w->arena, names, " and ",
                               polly_copied_array(w, copy));
  }
  return names;
}

static const char *path_summary(const struct writer *w,
                                const struct polly_path *path) {
  const char *order = "", *tiles = "", *registers = "", *threads = "";
  bool is_skewed = false;
  for (int l = 0; l < path->depth; l++) {
    const struct polly_node *loop = path->loops[l];
    const char *name = polly_level_name(w, path, l);
    is_skewed |= polly_level_skew(w, path, l) && !loop->origin;
    if (loop->sharing == POLLY_DEALT || loop->sharing == POLLY_STAGES)
      threads = TEXT("%s %s",
                     *threads                       ? threads
                     : loop->sharing == POLLY_DEALT ? ", threads share"
                                                    : ", threads pipeline",
                     name);
    if (loop->sharing == POLLY_DEALT || loop->sharing == POLLY_ALONE ||
        *name == '*')
      continue;
    if (loop->kind == POLLY_TILE)
      tiles = polly_arena_join(w->arena, tiles, " ", name);
    else
      order = polly_arena_join(w->arena, order, " ", name);
    if (loop->kind == POLLY_JAM)
      registers = TEXT("%s, %s jammed by %d", registers, name, loop->factor);
    if (loop->kind == POLLY_VECTOR)
      registers = TEXT("%s, %s in %d x %d lanes", registers, name, loop->factor,
                       loop->lanes);
  }
  const char *packs = packed_arrays(w, path->leaf->piece->work);
  return TEXT("order %s%s%s%s%s%s%s", order, is_skewed ? ", skewed" : "",
              *tiles ? ", tiled in " : "", tiles, registers,
              *packs ? TEXT(", %s packed", packs) : "", threads);
}

const char *polly_plan_summary(const struct polly_plan *plan, int nest,
                               const char *const *arrays) {
  const struct writer *w =
      &(struct writer){plan, plan->scop->arena, nest, .arrays = arrays};
  if (plan->given)
    return "in the order that was given";
  path_list notable = polly_notable_paths(w);
  const char *text = "";
  int parts = 0;
  for (int i = 0; i < notable.count; i++) {
    const char *own = path_summary(w, &notable.at[i]);
    /* A lone loop that stays as it is deserves no word beside others. */
    if (strstr(text, own) || (notable.count > 1 && notable.at[i].depth == 1 &&
                              notable.at[i].loops[0]->kind == POLLY_LOOP))
      continue;
    text = polly_arena_join(w->arena, text, "; ", own);
    parts++;
  }
  if (parts > MAX_PARTS)
    return TEXT("%s; and %d more parts",
                path_summary(w, polly_busiest_path(notable.at, notable.count)),
                parts - 1);
  return *text ? text : "order unchanged";
}

/* NULL unless the amount is a product of extents. */
static const char *iterations(const struct writer *w,
                              const struct polly_amount *amount) {
  if (amount->kind == POLLY_AMOUNT_EXTENT)
    return polly_counter_name(w, amount->piece, amount->counter);
  if (amount->kind == POLLY_AMOUNT_CONSTANT && amount->typical == 1)
    return "";
  if (amount->kind != POLLY_AMOUNT_PRODUCT)
    return NULL;
  const char *left = iterations(w, amount->left);
  const char *right = iterations(w, amount->right);
  if (!left || !right)
    return NULL;
  return *right ? polly_arena_join(w->arena, left, ", ", right) : left;
}

const char *polly_plan_least_work(const struct polly_plan *plan, bool in_full) {
  static const char enough[] = "there is enough work";
  const struct writer *w = &(struct writer){plan, .arena = plan->scop->arena};
  const char *text = "";
  for (int i = 0; i < plan->thresholds.count && (in_full || !i); i++) {
    const struct polly_threshold *threshold = &plan->thresholds.at[i];
    const char *loops = iterations(w, threshold->amount);
    if (!loops)
      return enough;
    text = polly_arena_join(
        w->arena, text, ", ",
        TEXT(strchr(loops, ',') ? "%ld%s of (%s)" : "%ld%s of %s",
             threshold->minimum, i ? "" : " iterations", loops));
  }
  if (!*text)
    return enough;
  return TEXT("there are at least %s%s", text,
              !in_full && plan->thresholds.count > 1 ? " with no loop too short"
                                                     : "");
}
