/* The page as a whole: a summary, then the nests by outcome. */
#include "Report.h"

/* A longer list starts folded, which also spares the browser its layout. */
enum { MAX_UNFOLDED = 200 };

extern const char report_style[];

static void print_head(FILE *out) {
  fprintf(out,
          "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, "
          "initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
          "<title>Conure report</title>\n<style>\n%s</style>\n<body>\n",
          report_style);
}

static void print_outcome(FILE *out, const struct report *report,
                          const struct group *group, int number) {
  fprintf(out, "<tr class=\"%s\"><th><a href=\"#outcome-%d\">",
          number ? "declined" : "optimized", number);
  report_put_html(out, group->nests->title);
  fprintf(out,
          "</a></th><td class=\"count\">%d</td>"
          "<td><div class=\"bar\" style=\"width:%.1f%%\"></div></td></tr>\n",
          group->count, 100.0 * group->count / report->nests.count);
}

static void print_summary(FILE *out, const struct report *report) {
  fprintf(out,
          "<header>\n<p class=\"brand\">Conure report</p>\n"
          "<h1>%d of %d loop nest%s optimized</h1>\n"
          "<p class=\"aside\">From %d file%s of optimization records</p>\n"
          "<table class=\"outcomes\">\n",
          report->optimized.count, report->nests.count,
          report_plural(report->nests.count), report->record_files,
          report_plural(report->record_files));
  if (report->optimized.count)
    print_outcome(out, report, &report->optimized, 0);
  for (int i = 0; i < report->declined.count; i++)
    print_outcome(out, report, &report->declined.at[i], i + 1);
  fputs("</table>\n", out);
  if (report->optimized.count)
    fputs("<p class=\"aside\">No faster? Build with <code>-g -mllvm "
          "-polly-codegen-perf-monitoring</code> to see whether the new code "
          "runs.</p>\n",
          out);
  fputs("</header>\n", out);
}

static void print_problems(FILE *out, const struct report *report) {
  enum { FEW = 5 };
  int count = report->problems.count;
  if (!count)
    return;
  fprintf(out,
          "<details class=\"problems\"%s><summary>%d problem%s in making this "
          "report</summary>\n<ul>\n",
          count <= FEW ? " open" : "", count, report_plural(count));
  for (int i = 0; i < count; i++) {
    fputs("<li>", out);
    report_put_html(out, report->problems.at[i]);
    fputs("</li>\n", out);
  }
  fputs("</ul>\n</details>\n", out);
}

/* The nests of one file, from `first` on. Returns how many there are. */
static int print_file(FILE *out, const struct group *group, int first) {
  const struct file *file = group->nests[first].file;
  int count = 0;
  while (first + count < group->count &&
         group->nests[first + count].file == file)
    count++;
  bool folds = group->count > MAX_UNFOLDED;
  if (folds) {
    fputs("<details class=\"file\"><summary>", out);
    report_put_html(out, file ? file->name : "No source location");
    fprintf(out, " <span class=\"count\">%d</span></summary>\n", count);
  }
  for (int i = 0; i < count; i++)
    report_print_card(out, &group->nests[first + i]);
  if (folds)
    fputs("</details>\n", out);
  return count;
}

static void print_group(FILE *out, const struct group *group, int number) {
  fprintf(out, "<section id=\"outcome-%d\" class=\"%s\">\n<h2>%s", number,
          number ? "declined" : "optimized",
          number ? "<span class=\"aside\">Declined:</span> " : "");
  report_put_html(out, group->nests->title);
  fprintf(out,
          " <span class=\"count\">%d</span><a href=\"#\">Summary</a></h2>\n",
          group->count);
  for (int first = 0; first < group->count;)
    first += print_file(out, group, first);
  fputs("</section>\n", out);
}

void report_print_page(FILE *out, const struct report *report) {
  print_head(out);
  print_summary(out, report);
  print_problems(out, report);
  fputs("<main>\n", out);
  if (report->optimized.count)
    print_group(out, &report->optimized, 0);
  for (int i = 0; i < report->declined.count; i++)
    print_group(out, &report->declined.at[i], i + 1);
  fputs("</main>\n</body>\n</html>\n", out);
}
