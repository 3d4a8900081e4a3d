/* Reading nests from optimization records. */
#include "Report.h"
#include <errno.h>
#include <jansson.h>
#include <llvm-c/Remarks.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct reader {
  struct report *report;
  struct polly_arena *arena;
  const char *path;
  bool is_yaml;
  time_t built;
  const char *error; /* the first */
  int errors;
};

/* LLVM's YAML parser leaves double quotes and all escapes in place. */
static const char *unquoted(const struct reader *r, char *text) {
  json_t *string =
      *text == '"' ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
  if (string) {
    text = polly_arena_printf(r->arena, "%s", json_string_value(string));
    json_decref(string);
    return text;
  }
  char *to = text;
  for (const char *from = text; *from; from += 1 + !strncmp(from, "''", 2))
    *to++ = *from;
  *to = '\0';
  return text;
}

static const char *text_of(const struct reader *r, LLVMRemarkStringRef string) {
  size_t length = LLVMRemarkStringGetLen(string);
  char *text = polly_arena_alloc(r->arena, length + 1);
  if (length)
    memcpy(text, LLVMRemarkStringGetData(string), length);
  return r->is_yaml ? unquoted(r, text) : text;
}

static void take_axis_argument(struct axis *axis, const char *key,
                               const char *value) {
  unsigned number = (unsigned)strtoul(value, NULL, 10);
  if (!strcmp(key, "Skew"))
    axis->skew = value;
  else if (!strcmp(key, "Tile"))
    axis->tile = number;
  else if (!strcmp(key, "Copies"))
    axis->copies = number;
  else if (!strcmp(key, "Vectors"))
    axis->vectors = number;
  else if (!strcmp(key, "Lanes"))
    axis->lanes = number;
}

static void take_argument(const struct reader *r, struct nest *nest,
                          const char *key, const char *value) {
  unsigned number = (unsigned)strtoul(value, NULL, 10);
  if (!strcmp(key, "Plan"))
    nest->plan = value;
  else if (!strcmp(key, "Reason"))
    nest->reason = value;
  else if (!strcmp(key, "Hint"))
    nest->hint = value;
  else if (!strcmp(key, "Outer"))
    nest->is_outer = true;
  else if (!strcmp(key, "Versions"))
    nest->has_versions = true;
  else if (!strcmp(key, "In"))
    nest->function = value;
  else if (!strcmp(key, "Copy"))
    nest->copy = value;
  else if (!strcmp(key, "FirstLine"))
    nest->first_line = number;
  else if (!strcmp(key, "LastLine"))
    nest->last_line = number;
  else if (!strcmp(key, "Condition"))
    POLLY_PUSH(r->arena, nest->conditions, value);
  else if (!strcmp(key, "Code"))
    POLLY_PUSH(r->arena, nest->code, (struct code_line){.text = value});
  else if (!strcmp(key, "CodeLine") && nest->code.count)
    nest->code.at[nest->code.count - 1].source_line = number;
  else if (!strcmp(key, "Axis"))
    POLLY_PUSH(r->arena, nest->axes, (struct axis){.name = value});
  else if (nest->axes.count)
    take_axis_argument(&nest->axes.at[nest->axes.count - 1], key, value);
}

static void fail(struct reader *r, const char *error) {
  if (!r->errors++)
    r->error =
        polly_arena_printf(r->arena, "%.*s", (int)strcspn(error, "\n"), error);
}

/* Upstream Polly's remarks have the same passes, but neither plan nor reason.
 */
static void take_remark(struct reader *r, LLVMRemarkEntryRef remark) {
  LLVMRemarkStringRef pass = LLVMRemarkEntryGetPassName(remark);
  if (LLVMRemarkStringGetLen(pass) < strlen("polly") ||
      memcmp(LLVMRemarkStringGetData(pass), "polly", strlen("polly")) != 0)
    return;
  struct nest nest = {.name = text_of(r, LLVMRemarkEntryGetRemarkName(remark)),
                      .built = r->built};
  const char *directory = "";
  for (LLVMRemarkArgRef argument = LLVMRemarkEntryGetFirstArg(remark); argument;
       argument = LLVMRemarkEntryGetNextArg(argument, remark)) {
    const char *key = text_of(r, LLVMRemarkArgGetKey(argument));
    const char *value = text_of(r, LLVMRemarkArgGetValue(argument));
    if (!strcmp(key, "Directory"))
      directory = value;
    take_argument(r, &nest, key, value);
  }
  if (!nest.function || (!nest.plan && !nest.reason))
    return;
  LLVMRemarkDebugLocRef location = LLVMRemarkEntryGetDebugLoc(remark);
  if (location) {
    nest.line = LLVMRemarkDebugLocGetSourceLine(location);
    nest.column = LLVMRemarkDebugLocGetSourceColumn(location);
    nest.file = report_find_file(
        r->report, r->path, directory,
        text_of(r, LLVMRemarkDebugLocGetSourceFilePath(location)));
  }
  POLLY_PUSH(r->arena, r->report->nests, nest);
}

static void parse(struct reader *r, LLVMRemarkParserRef parser) {
  for (LLVMRemarkEntryRef remark; (remark = LLVMRemarkParserGetNext(parser));) {
    take_remark(r, remark);
    LLVMRemarkEntryDispose(remark);
  }
  if (LLVMRemarkParserHasError(parser))
    fail(r, LLVMRemarkParserGetErrorMessage(parser));
  LLVMRemarkParserDispose(parser);
}

static bool contains(const char *text, size_t length, const char *part) {
  return memmem(text, length, part, strlen(part));
}

/* Most records come from other passes, and are not worth parsing. On some
 * faults the parser gives the start of a record, and no error. */
static void parse_record(struct reader *r, const char *text, size_t length) {
  int before = r->errors + r->report->nests.count;
  if (!contains(text, length, "\n..."))
    fail(r, "a record has no end");
  else if (contains(text, length, "polly"))
    parse(r, LLVMRemarkParserCreateYAML(text, length));
  if (before == r->errors + r->report->nests.count &&
      contains(text, length, "\n  - In: "))
    fail(r, "a record is malformed");
}

/* The parser stops at its first error, so each record gets one of its own. */
static void parse_yaml(struct reader *r, const char *text, const char *end) {
  for (const char *next; text < end; text = next) {
    next = memmem(text, (size_t)(end - text), "\n--- !", strlen("\n--- !"));
    next = next ? next + 1 : end;
    parse_record(r, text, (size_t)(next - text));
  }
}

void report_read(struct report *report, const char *path) {
  struct polly_arena *scratch = polly_arena_create();
  const char *suffix = strrchr(path, '.');
  struct stat status;
  struct reader r = {report, report->arena, path,
                     .is_yaml = !suffix || strcmp(suffix, ".bitstream") != 0,
                     .built = stat(path, &status) == 0 ? status.st_mtime : 0};
  size_t length = 0;
  const char *bytes = polly_read_file(scratch, path, &length);
  report->record_files++;
  if (!bytes)
    report_problem(report, polly_arena_printf(r.arena, "cannot read '%s': %s",
                                              path, strerror(errno)));
  else if (r.is_yaml)
    parse_yaml(&r, bytes, bytes + length);
  else if (length)
    parse(&r, LLVMRemarkParserCreateBitstream(bytes, length));
  if (r.errors)
    report_problem(
        report,
        polly_arena_printf(r.arena, "skipped %d broken record%s in '%s': %s",
                           r.errors, report_plural(r.errors), path, r.error));
  polly_arena_destroy(scratch);
}
