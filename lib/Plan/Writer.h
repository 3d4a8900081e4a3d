/* What Outline.c and Summary.c share. */
#ifndef POLLY_WRITER_H
#define POLLY_WRITER_H
#include "Planner.h"
#include "polly/Ast.h"
#include "polly/Outline.h"

struct writer {
  const struct polly_plan *plan;
  struct polly_arena *arena;
  int nest;
  const char *const *arrays;
  struct polly_outline outline;
};
#define TEXT(...) polly_arena_printf(w->arena, __VA_ARGS__)

typedef POLLY_LIST(struct polly_path) path_list;

/* The innermost statements of the writer's nest. */
path_list polly_notable_paths(const struct writer *w);
/* "*" for POLLY_NONE. */
const char *polly_counter_name(const struct writer *w,
                               const struct polly_piece *piece, int counter);
const char *polly_level_name(const struct writer *w,
                             const struct polly_path *path, int level);
/* The first other counter that the loop at `level` leans along, or NULL. */
const char *polly_level_skew(const struct writer *w,
                             const struct polly_path *path, int level);
/* The array of the program that a copy takes its values from. */
const char *polly_copied_array(const struct writer *w,
                               const struct polly_work *copy);

#endif
