/* Keeping text from outside from acting on a page or a terminal. */
#include "Report.h"
#include <stdint.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

static const char *entity(char c) {
  return c == '&'   ? "&amp;"
         : c == '<' ? "&lt;"
         : c == '>' ? "&gt;"
         : c == '"' ? "&quot;"
                    : NULL;
}

static void put(FILE *out, const char *text, size_t limit, bool is_html) {
  size_t length = strlen(text), at = 0;
  while (at < length && at < limit) {
    wchar_t letter = (unsigned char)text[at];
    size_t bytes = letter < 128 ? 1
                                : mbrtowc(&letter, text + at, length - at,
                                          &(mbstate_t){0});
    bool is_valid = bytes <= length - at;
    if (!is_valid || (iswcntrl(letter) && letter != '\t'))
      fputs("\uFFFD", out);
    else if (is_html && entity(text[at]))
      fputs(entity(text[at]), out);
    else
      fwrite_unlocked(text + at, 1, bytes, out);
    at += is_valid ? bytes : 1;
  }
  if (at < length)
    fputs("\u2026", out);
}

void report_put_plain(FILE *out, const char *text) {
  put(out, text, SIZE_MAX, false);
}

void report_put_html(FILE *out, const char *text) {
  put(out, text, SIZE_MAX, true);
}

void report_put_html_up_to(FILE *out, const char *text, size_t limit) {
  put(out, text, limit, true);
}

void report_problem(struct report *report, const char *problem) {
  fputs("polly-report: warning: ", stderr);
  report_put_plain(stderr, problem);
  fputc('\n', stderr);
  POLLY_PUSH(report->arena, report->problems, problem);
}
