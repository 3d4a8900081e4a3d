/* A plan as lines of pseudo-code, and what happens to each loop. */
#include "Writer.h"
#include <isl/aff.h>

static bool belongs(const struct writer *w, const struct polly_path *path) {
  const struct polly_statement *statement = path->leaf->piece->statement;
  return w->nest == POLLY_NONE ||
         (statement->depth && statement->loops[0] == w->nest);
}

const char *polly_counter_name(const struct writer *w,
                               const struct polly_piece *piece, int counter) {
  return counter == POLLY_NONE
             ? "*"
             : w->plan->scop->loops.at[piece->statement->loops[counter]].name;
}

const char *polly_level_name(const struct writer *w,
                             const struct polly_path *path, int level) {
  return polly_counter_name(w, path->leaf->piece,
                            path->bindings[level]->counter);
}

const char *polly_level_skew(const struct writer *w,
                             const struct polly_path *path, int level) {
  const struct polly_binding *binding = path->bindings[level];
  if (!binding->row || binding->counter == POLLY_NONE)
    return NULL;
  for (int c = 0; c < path->leaf->piece->statement->depth; c++)
    if (c != binding->counter &&
        isl_aff_involves_dims(binding->row, isl_dim_in, c, 1) == isl_bool_true)
      return polly_counter_name(w, path->leaf->piece, c);
  return NULL;
}

const char *polly_copied_array(const struct writer *w,
                               const struct polly_work *copy) {
  for (int i = 0; i < copy->op_count; i++) {
    const struct polly_reference *read = polly_work_read(copy, i);
    if (read && read->array != POLLY_NONE)
      return w->arrays[read->array];
  }
  return "a temporary";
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

path_list polly_notable_paths(const struct writer *w) {
  path_list notable = {0};
  for (int i = 0; i < w->plan->tree->leaf_count; i++)
    if (is_notable(w, &w->plan->paths[i]))
      POLLY_PUSH(w->arena, notable, w->plan->paths[i]);
  return notable;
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
  const char *name = polly_level_name(w, path, level),
             *skew = polly_level_skew(w, path, level);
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
                     polly_copied_array(w, piece->work));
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
    struct polly_outline_axis axis = {.name = polly_counter_name(w, piece, c)};
    for (int l = 0; l < path->depth; l++) {
      const struct polly_node *loop = path->loops[l];
      if (path->bindings[l]->counter != c)
        continue;
      if (!axis.skew && !loop->origin)
        axis.skew = polly_level_skew(w, path, l);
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
  path_list notable = polly_notable_paths(&w);
  add_lines(&w, plan->paths, plan->tree->leaf_count, 0);
  if (notable.count)
    add_axes(&w, polly_busiest_path(notable.at, notable.count));
  return w.outline;
}
