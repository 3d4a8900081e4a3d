#include "polly/Outline.h"
#include "Planner.h"
#include "polly/Ast.h"
#include <isl/aff.h>
#include <isl/val.h>
#include <string.h>

enum { MAX_PARTS = 3 }; /* in a summary */

struct writer {
  const struct polly_plan *plan;
  struct polly_arena *arena;
  int nest;
  const char *const *arrays;
  struct polly_outline outline;
};
#define TEXT(...) polly_arena_printf(w->arena, __VA_ARGS__)

static const char *joined(const struct writer *w, const char *list,
                          const char *separator, const char *item) {
  return *list ? TEXT("%s%s%s", list, separator, item) : item;
}

static bool belongs(const struct writer *w, const struct polly_path *path) {
  const struct polly_statement *statement = path->leaf->piece->statement;
  return w->nest == POLLY_NONE ||
         (statement->depth && statement->loops[0] == w->nest);
}

static const char *counter_name(const struct writer *w,
                                const struct polly_piece *piece, int counter) {
  return counter == POLLY_NONE
             ? "*"
             : w->plan->scop->loops.at[piece->statement->loops[counter]].name;
}

static const char *loop_name(const struct writer *w,
                             const struct polly_path *path, int level) {
  return counter_name(w, path->leaf->piece, path->bindings[level]->counter);
}

/* The first other counter that the loop at `level` leans along, or NULL. */
static const char *skew_of(const struct writer *w,
                           const struct polly_path *path, int level) {
  const struct polly_binding *binding = path->bindings[level];
  if (!binding->row || binding->counter == POLLY_NONE)
    return NULL;
  for (int c = 0; c < path->leaf->piece->statement->depth; c++)
    if (c != binding->counter &&
        isl_aff_involves_dims(binding->row, isl_dim_in, c, 1) == isl_bool_true)
      return counter_name(w, path->leaf->piece, c);
  return NULL;
}

/* The array of the program that a copy takes its values from. */
static const char *copied_array(const struct writer *w,
                                const struct polly_work *copy) {
  for (int i = 0; i < copy->op_count; i++) {
    const struct polly_reference *read = polly_work_read(copy, i);
    if (read && read->array != POLLY_NONE)
      return w->arrays[read->array];
  }
  return "a temporary";
}

static const char *packed_arrays(const struct writer *w,
                                 const struct polly_work *user) {
  const char *names = "";
  for (int i = 0; i < w->plan->tree->leaf_count; i++) {
    const struct polly_work *copy = w->plan->paths[i].leaf->piece->work;
    const struct polly_temporary *pack = copy->write->temporary;
    if (pack && pack->is_pack && polly_work_uses(user, pack) &&
        strcmp(names, copied_array(w, copy)) != 0)
      names = joined(w, names, " and ", copied_array(w, copy));
  }
  return names;
}

static const char *path_summary(const struct writer *w,
                                const struct polly_path *path) {
  const char *order = "", *tiles = "", *registers = "", *threads = "";
  bool is_skewed = false;
  for (int l = 0; l < path->depth; l++) {
    const struct polly_node *loop = path->loops[l];
    const char *name = loop_name(w, path, l);
    is_skewed |= skew_of(w, path, l) && !loop->origin;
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
      tiles = joined(w, tiles, " ", name);
    else
      order = joined(w, order, " ", name);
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

/* Is it in an innermost loop, and among the deepest of its neighbours? */
static bool is_notable(const struct writer *w, const struct polly_path *path) {
  const struct polly_piece *piece = path->leaf->piece;
  for (int i = 0; i < w->plan->tree->leaf_count; i++) {
    const struct polly_path *other = &w->plan->paths[i];
    if (other->leaf->piece->statement->depth > piece->statement->depth &&
        belongs(w, other) && polly_shared_levels(path, other))
      return false;
  }
  return piece->index != POLLY_NONE && piece->statement->depth &&
         belongs(w, path);
}

typedef POLLY_LIST(struct polly_path) path_list;

static path_list notable_paths(const struct writer *w) {
  path_list notable = {0};
  for (int i = 0; i < w->plan->tree->leaf_count; i++)
    if (is_notable(w, &w->plan->paths[i]))
      POLLY_PUSH(w->arena, notable, w->plan->paths[i]);
  return notable;
}

const char *polly_plan_summary(const struct polly_plan *plan, int nest,
                               const char *const *arrays) {
  const struct writer *w =
      &(struct writer){plan, plan->scop->arena, nest, .arrays = arrays};
  if (plan->given)
    return "in the order that was given";
  path_list notable = notable_paths(w);
  const char *text = "";
  int parts = 0;
  for (int i = 0; i < notable.count; i++) {
    const char *own = path_summary(w, &notable.at[i]);
    /* A lone loop that stays as it is deserves no word beside others. */
    if (strstr(text, own) || (notable.count > 1 && notable.at[i].depth == 1 &&
                              notable.at[i].loops[0]->kind == POLLY_LOOP))
      continue;
    text = joined(w, text, "; ", own);
    parts++;
  }
  if (parts > MAX_PARTS)
    return TEXT("%s; and %d more parts",
                path_summary(w, polly_busiest_path(notable.at, notable.count)),
                parts - 1);
  return *text ? text : "order unchanged";
}

static const char *loop_text(const struct writer *w,
                             const struct polly_path *path, int level) {
  static const char *const sharing[] = {
      [POLLY_OWN] = "",
      [POLLY_TOGETHER] = "",
      [POLLY_ALONE] = "on one thread",
      [POLLY_DEALT] = ", shared among threads",
      [POLLY_STAGES] = ", in a pipeline of threads",
      [POLLY_PROGRESS] = ", behind the thread before"};
  const struct polly_node *loop = path->loops[level];
  const char *name = loop_name(w, path, level), *skew = skew_of(w, path, level);
  if (loop->sharing == POLLY_ALONE)
    return sharing[POLLY_ALONE];
  const char *notes = TEXT("%s%s", skew ? TEXT(", skewed by %s", skew) : "",
                           sharing[loop->sharing]);
  if (loop->kind == POLLY_TILE && loop->sharing == POLLY_DEALT)
    return TEXT("for each part of %s%s", name, notes);
  if (loop->kind == POLLY_TILE)
    return TEXT("for each tile of %s%.0f in %s%s",
                loop->size->kind == POLLY_AMOUNT_CONSTANT ? "" : "about ",
                loop->size->typical, name, notes);
  if (loop->kind == POLLY_JAM)
    return TEXT("for %s, %d at a time%s", name, loop->factor, notes);
  if (loop->kind == POLLY_VECTOR)
    return TEXT("for %s, in %d x %d vector lanes%s", name, loop->factor,
                loop->lanes, notes);
  return TEXT("for %s%s", name, notes);
}

static void add_leaf(struct writer *w, const struct polly_piece *piece,
                     int indent) {
  const struct polly_reference *write = piece->work->write;
  struct polly_outline_line line = {.indent = indent};
  if (piece->index != POLLY_NONE) {
    line.statement = piece->statement;
    line.text = TEXT("compute %s", w->arrays[piece->statement->write.array]);
  } else if (write->temporary) {
    line.text = TEXT(write->temporary->is_pack ? "pack %s" : "load %s",
                     copied_array(w, piece->work));
  } else {
    line.text = TEXT("store %s", w->arrays[write->array]);
  }
  POLLY_PUSH(w->arena, w->outline.lines, line);
}

static bool any_belongs(const struct writer *w, const struct polly_path *paths,
                        int count) {
  return count && (belongs(w, paths) || any_belongs(w, paths + 1, count - 1));
}

/* The one of `paths` that knows the loop at `level` best. */
static const struct polly_path *speaker(const struct polly_path *paths,
                                        int count, int level) {
  for (int i = 0; i < count; i++)
    if (paths[i].leaf->piece->index != POLLY_NONE &&
        paths[i].bindings[level]->counter != POLLY_NONE)
      return &paths[i];
  return paths;
}

/* The loops of a lone copy are of no interest. */
static void add_lines(struct writer *w, const struct polly_path *paths,
                      int count, int level) {
  for (int length; count; paths += length, count -= length) {
    length = polly_next_child(paths, count, level);
    if (!level && !any_belongs(w, paths, length))
      continue;
    if (paths->depth == level ||
        (length == 1 && paths->leaf->piece->index == POLLY_NONE)) {
      for (int i = 0; i < length; i++)
        add_leaf(w, paths[i].leaf->piece, level);
      continue;
    }
    struct polly_outline_line line = {
        level, .text = loop_text(w, speaker(paths, length, level), level)};
    POLLY_PUSH(w->arena, w->outline.lines, line);
    add_lines(w, paths, length, level + 1);
  }
}

static void add_axes(struct writer *w, const struct polly_path *path) {
  const struct polly_piece *piece = path->leaf->piece;
  for (int c = 0; c < piece->statement->depth; c++) {
    struct polly_outline_axis axis = {.name = counter_name(w, piece, c)};
    for (int l = 0; l < path->depth; l++) {
      const struct polly_node *loop = path->loops[l];
      if (path->bindings[l]->counter != c)
        continue;
      if (!axis.skew && !loop->origin)
        axis.skew = skew_of(w, path, l);
      if (loop->kind == POLLY_TILE && !axis.tile &&
          loop->sharing != POLLY_DEALT && loop->sharing != POLLY_ALONE)
        axis.tile = (long)loop->size->typical;
      if (loop->kind == POLLY_JAM)
        axis.copies = loop->factor;
      if (loop->kind == POLLY_VECTOR) {
        axis.vectors = loop->factor;
        axis.lanes = loop->lanes;
      }
    }
    POLLY_PUSH(w->arena, w->outline.axes, axis);
  }
}

struct polly_outline polly_plan_outline(const struct polly_plan *plan, int nest,
                                        const char *const *arrays) {
  struct writer w = {plan, plan->scop->arena, nest, .arrays = arrays};
  path_list notable = notable_paths(&w);
  add_lines(&w, plan->paths, plan->tree->leaf_count, 0);
  if (notable.count)
    add_axes(&w, polly_busiest_path(notable.at, notable.count));
  return w.outline;
}

/* NULL unless the amount is a product of extents. */
static const char *iterations(const struct writer *w,
                              const struct polly_amount *amount) {
  if (amount->kind == POLLY_AMOUNT_EXTENT)
    return counter_name(w, amount->piece, amount->counter);
  if (amount->kind == POLLY_AMOUNT_CONSTANT && amount->typical == 1)
    return "";
  if (amount->kind != POLLY_AMOUNT_PRODUCT)
    return NULL;
  const char *left = iterations(w, amount->left);
  const char *right = iterations(w, amount->right);
  if (!left || !right)
    return NULL;
  return *right ? joined(w, left, ", ", right) : left;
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
    text = joined(w, text, ", ",
                  TEXT(strchr(loops, ',') ? "%ld%s of (%s)" : "%ld%s of %s",
                       threshold->minimum, i ? "" : " iterations", loops));
  }
  if (!*text)
    return enough;
  return TEXT("there are at least %s%s", text,
              !in_full && plan->thresholds.count > 1 ? " with no loop too short"
                                                     : "");
}
