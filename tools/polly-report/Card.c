/* One nest on the page. */
#include "Report.h"
#include <string.h>

enum { MAX_LINE_BYTES = 400, MAX_CODE_LINES = 60 };
/* Of a long nest, these many lines from its start and around the culprit. */
enum { OPTIMIZED_LINES = 40, DECLINED_LINES = 8, CONTEXT_LINES = 2 };

static void print_element(FILE *out, const char *open, const char *text,
                          const char *close) {
  fputs(open, out);
  report_put_html(out, text);
  fputs(close, out);
}

/* Without the mark that some editors put at the start of a file. */
static const char *source_line(const struct nest *nest, unsigned number) {
  static const char mark[] = "\uFEFF";
  const char *line =
      nest->file ? polly_source_line(&nest->file->source, number) : NULL;
  return line && !strncmp(line, mark, strlen(mark)) ? line + strlen(mark)
                                                    : line;
}

static size_t indentation(const char *line) { return strspn(line, " \t"); }

static void print_title(FILE *out, const struct nest *nest) {
  fputs("<h3>", out);
  if (nest->file) {
    print_element(out, "<span class=\"place\">", nest->file->name, "");
    fprintf(out, ":%u</span> ", nest->line);
  }
  print_element(out, "<span class=\"function\">", nest->function, "</span>");
  if (nest->copy)
    print_element(out, " <span class=\"tag\">the copy in ", nest->copy,
                  "</span>");
  if (nest->is_outer)
    fputs(" <span class=\"tag\">only the outer loop</span>", out);
  if (nest->has_versions)
    fputs(" <span class=\"tag\">other strides get versions too</span>", out);
  if (nest->repeats)
    fprintf(out, " <span class=\"tag\">in %d objects</span>",
            nest->repeats + 1);
  if (nest->file && nest->file->changed > nest->built)
    fputs(" <span class=\"tag\">the source is newer than the build</span>",
          out);
  fputs("</h3>\n", out);
}

static void print_source_lines(FILE *out, const struct nest *nest,
                               unsigned first, unsigned last,
                               const char *margin) {
  for (unsigned number = first; number <= last && source_line(nest, number);
       number++) {
    const char *line = source_line(nest, number);
    if (!strncmp(line, margin, indentation(margin)))
      line += indentation(margin);
    fprintf(out, "<span%s data-line=\"%u\">",
            nest->reason && number == nest->line ? " class=\"culprit\"" : "",
            number);
    report_put_html_up_to(out, line, MAX_LINE_BYTES);
    fputs("\n</span>", out);
  }
}

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

static void print_source(FILE *out, const struct nest *nest) {
  static const char gap[] =
      "<span class=\"aside\" data-line=\"\">\u2026\n</span>";
  bool has_span = nest->first_line && nest->first_line <= nest->line &&
                  nest->line <= nest->last_line;
  unsigned first = has_span ? nest->first_line : nest->line;
  unsigned last = has_span ? nest->last_line : nest->line;
  const char *margin = source_line(nest, first);
  if (!margin || !source_line(nest, nest->line)) {
    fputs("<p class=\"aside\">The source is not at hand.</p>\n", out);
    return;
  }
  unsigned shown =
      least(last, first + (nest->plan ? OPTIMIZED_LINES : DECLINED_LINES) - 1);
  fputs("<pre class=\"source\"><code>", out);
  if (shown + CONTEXT_LINES + 2 < nest->line) {
    print_source_lines(out, nest, first, shown, margin);
    fputs(gap, out);
    first = nest->line - CONTEXT_LINES;
  }
  if (shown < nest->line + CONTEXT_LINES)
    shown = least(last, nest->line + CONTEXT_LINES);
  print_source_lines(out, nest, first, shown, margin);
  fprintf(out, "%s</code></pre>\n", shown < last ? gap : "");
}

static bool goes_on(const char *line) {
  return *line && strchr("+-*/=,(&|?:", line[strlen(line) - 1]) &&
         !strchr(line, ';');
}

/* A statement shows as its line of source, once for all its pieces. */
static void print_loops(FILE *out, const struct nest *nest) {
  fputs("<pre class=\"loops\"><code>", out);
  for (int i = 0; i < nest->code.count && i < MAX_CODE_LINES; i++) {
    const struct code_line *line = &nest->code.at[i];
    const char *statement = source_line(nest, line->source_line);
    int indent = (int)indentation(line->text);
    if (i && line->source_line == line[-1].source_line &&
        (statement ? indentation(line[-1].text) == (size_t)indent
                   : !strcmp(line->text, line[-1].text)))
      continue;
    fprintf(out, "%*s<span%s>", indent, "", statement ? "" : " class=\"step\"");
    report_put_html_up_to(out,
                          statement ? statement + indentation(statement)
                                    : line->text + indent,
                          MAX_LINE_BYTES);
    fputs(statement && goes_on(statement) ? " \u2026</span>\n" : "</span>\n",
          out);
  }
  fprintf(out, "%s</code></pre>\n",
          nest->code.count > MAX_CODE_LINES ? "\u2026\n" : "");
}

static void print_conditions(FILE *out, const struct nest *nest) {
  fputs("<div><h4>The new code runs if</h4>\n<ul>\n", out);
  for (int i = 0; i < nest->conditions.count; i++)
    print_element(out, "<li>", nest->conditions.at[i], "</li>\n");
  fputs(nest->conditions.count ? "</ul></div>\n"
                               : "<li>the nest is reached</li></ul></div>\n",
        out);
}

static void print_optimized(FILE *out, const struct nest *nest) {
  print_element(out, "<p class=\"verdict\">", nest->plan, "</p>\n");
  fputs("<div class=\"pair\">\n<div><h4>Source</h4>\n", out);
  print_source(out, nest);
  fputs("</div>\n<div><h4>New loops</h4>\n", out);
  print_loops(out, nest);
  fputs("</div>\n", out);
  print_conditions(out, nest);
  report_print_picture(out, nest);
  fputs("</div>\n", out);
}

static void print_declined(FILE *out, const struct nest *nest) {
  print_element(out, "<div class=\"pair\">\n<div><p class=\"verdict\">",
                nest->reason, "</p>\n");
  if (nest->hint)
    print_element(out, "<p class=\"hint\"><b>Hint:</b> ", nest->hint, "</p>\n");
  fputs("</div>\n<div>", out);
  print_source(out, nest);
  fputs("</div>\n</div>\n", out);
}

void report_print_card(FILE *out, const struct nest *nest) {
  fputs("<article>\n", out);
  print_title(out, nest);
  if (nest->plan)
    print_optimized(out, nest);
  else
    print_declined(out, nest);
  fputs("</article>\n", out);
}
