/* The model, its dependences and its order, in the formats of Polly. Schedules
 * are over the shown instances of View.h. */
#ifndef POLLY_PRINT_H
#define POLLY_PRINT_H
#include "polly/View.h"
#include <stdio.h>

/* Text that isl printed, handed to `arena`; "n/a" if there is none. */
const char *polly_isl_text(struct polly_arena *arena, char *text);
const char *polly_set_text(struct polly_arena *arena, __isl_take isl_set *set);
const char *polly_map_text(struct polly_arena *arena, __isl_take isl_map *map);

void polly_print_model(FILE *out, const struct polly_view *view,
                       __isl_keep isl_schedule *order, bool instructions);

/* `dependences` and `order` may be NULL, which prints as n/a. */
void polly_print_dependences(FILE *out, const struct polly_scop *scop,
                             const struct polly_dependences *dependences);
void polly_print_schedule(FILE *out, const struct polly_scop *scop,
                          __isl_keep isl_schedule *order);

struct polly_ast_notes {
  bool accesses;
  /* If not NULL, each loop is marked as parallel or not. */
  const struct polly_dependences *dependences;
};

/* The loops that run in `order`, as C indented by four. */
const char *polly_ast_text(const struct polly_view *view,
                           __isl_keep isl_schedule *order,
                           const struct polly_ast_notes *notes);

/* Puts `loops` between the run-time check and the original code. */
void polly_print_ast(FILE *out, const struct polly_view *view,
                     const char *loops);

#endif
