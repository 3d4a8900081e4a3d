/* Polly's JSON files of a scop. Schedules are over the shown instances of
 * View.h. A function that returns text returns NULL if all is well, and else a
 * clause that says what is wrong. */
#ifndef POLLY_JSCOP_H
#define POLLY_JSCOP_H
#include "polly/View.h"
#include <stdio.h>

/* `text`, which may hold any symbol, made unable to name a folder. */
const char *polly_file_name(struct polly_arena *arena, const char *text);

/* FOLDER/FUNCTION___REGION.jscop, and then .POSTFIX if there is one. */
const char *polly_jscop_path(const struct polly_view *view, const char *folder,
                             const char *postfix);

const char *polly_jscop_write(const struct polly_view *view,
                              __isl_keep isl_schedule *order, const char *path);

/* An array that a file adds to the scop. Its base is still to be supplied. */
struct polly_new_array {
  int array;
  int64_t bytes;
  bool heap;
};

struct polly_imported {
  isl_schedule *order; /* not yet checked against the dependences */
  POLLY_LIST(struct polly_new_array) arrays;
};

/* Changes the scop's context, domains, accesses and arrays as `file` says.
 * After an error the scop is unusable. */
const char *polly_jscop_read(const struct polly_view *view, FILE *file,
                             struct polly_imported *imported);

/* Narrows the scop's context to `text`, a set of as many parameters. */
const char *polly_narrow_context(struct polly_scop *scop, const char *text);

/* Does `order` run the source of every dependence before its sink? */
const char *polly_check_order(const struct polly_view *view,
                              const struct polly_dependences *dependences,
                              __isl_keep isl_schedule *order);

#endif
