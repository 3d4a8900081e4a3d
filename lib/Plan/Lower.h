/* What the files that lower a tree share. Sets are simplified under what the
 * loops and tests around them have established. */
#ifndef POLLY_LOWER_H
#define POLLY_LOWER_H
#include "polly/Ast.h"

struct scope {
  const struct polly_plan *plan;
  struct polly_arena *arena;
  const struct polly_placement *leaves; /* those of the current node */
  int level;
  isl_set *context;
  struct polly_shape shape;
  bool is_edge; /* in the narrow version of a vector loop */
  bool in_kernel;
};

static inline struct polly_ast *create(const struct scope *scope,
                                       enum polly_ast_kind kind) {
  struct polly_ast *ast = POLLY_NEW(scope->arena, struct polly_ast, 1);
  ast->kind = kind;
  return ast;
}

static inline struct polly_ast *chain(struct polly_ast *first,
                                      struct polly_ast *second) {
  struct polly_ast **end = &first;
  while (*end)
    end = &(*end)->next;
  *end = second;
  return first;
}

static inline struct scope knowing(struct scope scope,
                                   __isl_take isl_set *facts) {
  isl_set *context = isl_set_intersect(isl_set_copy(scope.context), facts);
  scope.context = POLLY_KEEP(scope.arena, context);
  return scope;
}

static inline bool is_empty(isl_set *set) {
  return isl_set_plain_is_empty(set) != isl_bool_false;
}

/* LowerBlocks.c */
isl_set *polly_in_register_tile(const struct scope *scope, isl_set *set);
/* Where the whole register tile lies in one convex part of `set`, leaving its
 * divisions aside. */
isl_set *polly_for_whole_tile(const struct scope *scope, isl_set *set);
/* Adjacent leaves. Masks cost time, so there is a version without them. */
struct polly_ast *polly_lower_run(struct scope scope, int count);

#endif
