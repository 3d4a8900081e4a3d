/* Sorting nests by their outcome, and the table of those. */
#include "Report.h"
#include <stdlib.h>
#include <string.h>

static const char optimized[] = "Optimized";

/* By the names of remarks. Some share a title, and so a group. */
static const struct {
  const char *name, *title;
} titles[] = {
    {"FuncCall", "A call in the loop"},
    {"LoopBound", "When a loop ends"},
    {"LoopHasNoExit", "When a loop ends"},
    {"NonAffineAccess", "An irregular subscript"},
    {"VariantBasePtr", "A pointer that varies"},
    {"DifferentArrayElementSize", "Elements of mixed sizes"},
    {"NonSimpleMemoryAccess", "A volatile or atomic access"},
    {"NonAffBranch", "Irregular control flow"},
    {"UnreachableInExit", "Irregular control flow"},
    {"IrreducibleRegion", "Irregular control flow"},
    {"InvalidTerminator", "Irregular control flow"},
    {"Entry", "Irregular control flow"},
    {"Alloca", "An operation with no model"},
    {"UnknownInst", "An operation with no model"},
    {"Alias", "Memory that may overlap"},
    {"Pragma", "A pragma"},
    {"TooComplex", "Too large or too complex"},
    {"Unprofitable", "Nothing to gain"},
    {"Library", "Inside a library"},
};

static const char *title_of(const struct nest *nest) {
  if (nest->plan)
    return optimized;
  for (size_t i = 0; i < POLLY_LENGTH(titles); i++)
    if (!strcmp(titles[i].name, nest->name))
      return titles[i].title;
  return nest->name;
}

static int compare_numbers(unsigned a, unsigned b) { return (a > b) - (a < b); }

static int compare_places(const struct nest *a, const struct nest *b) {
  int order = strcmp(a->file ? a->file->name : a->function,
                     b->file ? b->file->name : b->function);
  order = order ? order : compare_numbers(a->line, b->line);
  return order ? order : compare_numbers(a->column, b->column);
}

static int compare_nests(const void *left, const void *right) {
  const struct nest *a = left, *b = right;
  int order = strcmp(a->title, b->title);
  order = order ? order : compare_places(a, b);
  return order ? order
               : strcmp(a->plan ? a->plan : a->reason,
                        b->plan ? b->plan : b->reason);
}

/* First the largest of those that the user can do something about. */
static int compare_groups(const void *left, const void *right) {
  const struct group *a = left, *b = right;
  int order = b->has_hint - a->has_hint;
  order = order ? order : b->count - a->count;
  return order ? order : strcmp(a->nests->title, b->nests->title);
}

/* Each object that includes a header has a record of its nests. */
static void drop_repeats(struct report *report) {
  struct nest *all = report->nests.at;
  int kept = 0;
  for (int i = 0; i < report->nests.count; i++)
    if (kept && all[i].file && !compare_nests(&all[kept - 1], &all[i]))
      all[kept - 1].repeats++;
    else
      all[kept++] = all[i];
  report->nests.count = kept;
}

void report_group(struct report *report) {
  struct nest *all = report->nests.at;
  if (!report->nests.count)
    return;
  for (int i = 0; i < report->nests.count; i++)
    all[i].title = title_of(&all[i]);
  qsort(all, report->nests.count, sizeof *all, compare_nests);
  drop_repeats(report);
  for (int first = 0, end = 0; first < report->nests.count; first = end) {
    struct group group = {.nests = &all[first]};
    for (;
         end < report->nests.count && !strcmp(all[end].title, all[first].title);
         end++)
      group.has_hint |= all[end].hint != NULL;
    group.count = end - first;
    if (all[first].title == optimized)
      report->optimized = group;
    else
      POLLY_PUSH(report->arena, report->declined, group);
  }
  if (report->declined.count)
    qsort(report->declined.at, report->declined.count, sizeof(struct group),
          compare_groups);
}

static void print_row(FILE *out, const struct group *group) {
  enum { TITLE_WIDTH = 28 };
  const struct nest *first = group->nests;
  int padding = TITLE_WIDTH - (int)strlen(first->title);
  fprintf(out, "%6d  ", group->count);
  report_put_plain(out, first->title);
  fprintf(out, "%*s", padding > 0 ? padding : 1, "");
  report_put_plain(out, first->file ? first->file->name : first->function);
  if (first->file)
    fprintf(out, ":%u", first->line);
  fputc('\n', out);
}

void report_print_table(FILE *out, const struct report *report) {
  if (report->nests.count)
    fputs(" Nests  Outcome                     First at\n", out);
  if (report->optimized.count)
    print_row(out, &report->optimized);
  for (int i = 0; i < report->declined.count; i++)
    print_row(out, &report->declined.at[i]);
  fprintf(out, "%d of %d nest%s optimized.\n", report->optimized.count,
          report->nests.count, report_plural(report->nests.count));
}
