/* What a build's optimization records say of its loop nests. */
#ifndef POLLY_REPORT_REPORT_H
#define POLLY_REPORT_REPORT_H
#include "polly/Source.h"
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

struct file {
  const char *name; /* from the current folder, if it lies below that */
  struct polly_source source;
  bool is_missing;
  time_t changed;
};

struct code_line {
  const char *text;
  unsigned source_line; /* of a statement, or 0 */
};

/* What happens to one source loop. A number is 0 where it does not apply. */
struct axis {
  const char *name, *skew;
  unsigned tile, copies, vectors, lanes;
};

/* The fields are those of docs/remarks.md; absent ones are NULL or 0. */
struct nest {
  const char *name, *function, *copy;
  const char *plan, *reason, *hint;
  const struct file *file;
  unsigned line, column, first_line, last_line;
  bool is_outer, has_versions;
  POLLY_LIST(const char *) conditions;
  POLLY_LIST(struct code_line) code;
  POLLY_LIST(struct axis) axes;
  const char *title; /* of its group */
  time_t built;
  int repeats; /* further records that say the same */
};

/* The nests with one outcome, in order of file and line. */
struct group {
  const struct nest *nests;
  int count;
  bool has_hint; /* for some of them */
};

struct report {
  struct polly_arena *arena;
  int record_files;
  POLLY_LIST(struct nest) nests;
  POLLY_LIST(const char *) problems;
  void *files; /* a tsearch tree */

  /* Set by report_group. */
  struct group optimized;
  POLLY_LIST(struct group) declined;
};

/* Records.c: adds the nests of one file of records. */
void report_read(struct report *report, const char *path);

/* Files.c. `record` is the path of the record that names the file. */
const struct file *report_find_file(struct report *report, const char *record,
                                    const char *directory, const char *name);

/* Groups.c: drops repeats and sorts what is left. */
void report_group(struct report *report);
void report_print_table(FILE *out, const struct report *report);

/* Page.c, Card.c, Picture.c */
void report_print_page(FILE *out, const struct report *report);
void report_print_card(FILE *out, const struct nest *nest);
void report_print_picture(FILE *out, const struct nest *nest);

/* Text.c. Says `problem` on stderr, and keeps it for the page. */
void report_problem(struct report *report, const char *problem);

/* Write text that came from outside. Control characters but tabs, and bytes
 * that are not UTF-8, become U+FFFD. */
void report_put_plain(FILE *out, const char *text);
void report_put_html(FILE *out, const char *text);
/* Ends with an ellipsis after about `limit` bytes. */
void report_put_html_up_to(FILE *out, const char *text, size_t limit);

static inline const char *report_plural(int count) {
  return count == 1 ? "" : "s";
}

#endif
