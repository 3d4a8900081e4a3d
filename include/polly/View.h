/* A scop as Polly shows it, in print and in JScop files: tuples have names,
 * counters start at zero, and scalar operands count as accesses. */
#ifndef POLLY_VIEW_H
#define POLLY_VIEW_H
#include "polly/Dependences.h"

struct polly_view_array {
  const char *name;
  const char *type; /* of an element, in LLVM's syntax */
  int bytes;        /* of an element */
  /* The scop's array, or POLLY_NONE for a scalar that is only read. */
  int array;
  /* Are all strides constant numbers of elements? If so, is the array shown
   * with one subscript that counts elements? */
  bool regular, flat;
  int rank;
  const char *sizes[POLLY_MAX_RANK]; /* "*" where there is no bound */
};

struct polly_view_access {
  int array;                   /* in the view */
  struct polly_access *access; /* NULL for a scalar */
  enum polly_access_kind { POLLY_READ, POLLY_MUST_WRITE, POLLY_MAY_WRITE } kind;
};

struct polly_view_statement {
  POLLY_LIST(struct polly_view_access) accesses; /* in the IR's order */
  POLLY_LIST(const char *) instructions;
};

/* Valid until the scop's statements or arrays change. */
struct polly_view {
  struct polly_scop *scop;
  const char *region;      /* "%entry---%exit" */
  const char *location;    /* "file.c:2-4", or NULL */
  const char **parameters; /* the value of each, in LLVM's syntax */
  POLLY_LIST(struct polly_view_array) arrays; /* by first use */
  struct polly_view_statement *statements;
};

/* Between a statement's shown instances and the scop's. */
__isl_give isl_multi_aff *polly_shown_to_model(const struct polly_scop *scop,
                                               int statement);
__isl_give isl_multi_aff *polly_model_to_shown(const struct polly_scop *scop,
                                               int statement);

__isl_give isl_set *polly_shown_domain(const struct polly_scop *scop,
                                       int statement);

/* Numbers the cells of a shape with `strides` in elements of `bytes`. */
__isl_give isl_map *polly_element_of_cell(const struct polly_scop *scop,
                                          int rank, const int64_t *strides,
                                          int bytes);

/* The shown cell of `array` for each of its cells in the scop. */
__isl_give isl_map *polly_shown_cells(const struct polly_view *view,
                                      const struct polly_view_array *array);

/* Not restricted to the statement's domain. */
__isl_give isl_map *polly_shown_access(const struct polly_view *view,
                                       int statement,
                                       const struct polly_view_access *access);

__isl_give isl_map *
polly_shown_dependence(const struct polly_scop *scop,
                       const struct polly_dependence *dependence);

/* Schedules over the shown instances. */
__isl_give isl_schedule *
polly_shown_source_order(const struct polly_scop *scop);
__isl_give isl_schedule *polly_order_to_shown(const struct polly_scop *scop,
                                              __isl_take isl_schedule *order);
/* The inverse: to the scop's counters, under the statements' names. */
__isl_give isl_schedule *polly_order_to_model(const struct polly_scop *scop,
                                              __isl_take isl_schedule *order);

/* The part of `order` for one statement, simplified within its domain. */
__isl_give isl_map *polly_shown_time(const struct polly_scop *scop,
                                     __isl_keep isl_schedule *order,
                                     int statement);

#endif
