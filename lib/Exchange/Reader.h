/* What the parts of the JScop importer share. */
#ifndef POLLY_EXCHANGE_READER_H
#define POLLY_EXCHANGE_READER_H
#include "polly/JScop.h"
#include <jansson.h>

/* An array under the name that the file gives it. */
struct polly_file_array {
  const char *name;
  struct polly_view_array shown;
  int rank;
  /* For an array that is `shown` flat, the element of each of the file's cells.
   */
  isl_map *flatten;
  isl_set *cells; /* of a new array; else NULL */
};

struct polly_reader {
  struct polly_scop *scop;
  const struct polly_view *view;
  struct polly_imported *imported;
  /* The scop's parameters, as the file's context names them. */
  const char **parameter_names;
  POLLY_LIST(struct polly_file_array) arrays;
  const char *error;
};

/* Records the first error. Returns false. */
bool polly_reader_fail(struct polly_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Each of these returns false, or NULL, after an error. `what` names the part
 * of the file for the message. */
bool polly_read_context(struct polly_reader *reader, const char *text);

/* A relation from the shown instances of `statement`, within its domain. */
isl_map *polly_read_relation(struct polly_reader *reader, const char *text,
                             int statement, const char *what);

/* Can the generated code evaluate `map` without overflow? */
bool polly_check_numbers(struct polly_reader *reader, __isl_take isl_map *map,
                         const char *what);

bool polly_read_arrays(struct polly_reader *reader, json_t *arrays);
bool polly_read_accesses(struct polly_reader *reader, json_t *accesses,
                         int statement);

#endif
