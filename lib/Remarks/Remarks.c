#include "polly/Remarks.h"
#include "Hints.h"
#include "Message.h"
#include "polly/Analyses.h"
#include "polly/Debug.h"
#include "polly/Marks.h"
#include "polly/Options.h"
#include "polly/Outline.h"
#include <string.h>

#define TEXT(...) polly_arena_printf(r->arena, __VA_ARGS__)

bool polly_wants_names(LLVMModuleRef module) {
  static const char *const passes[] = {"polly", "polly-detect", "polly-opt-isl",
                                       "polly-codegen"};
  for (size_t i = 0; i < POLLY_LENGTH(passes); i++)
    if (polly_host_wants_remarks(module, passes[i]))
      return true;
  return polly_options.trace || polly_options.count_runs;
}

struct polly_reporter polly_reporter(struct polly_host *host,
                                     struct polly_arena *arena) {
  LLVMValueRef function = polly_host_function(host);
  struct polly_reporter r = {
      host, arena,
      .is_expected = polly_is_annotated(function, POLLY_EXPECT_ANNOTATION)};
  if (r.is_expected || polly_wants_names(LLVMGetGlobalParent(function)))
    r.sources = polly_sources_create(arena);
  return r;
}

void polly_report_text(struct polly_host *host, struct polly_arena *arena,
                       struct polly_remark remark, LLVMValueRef at,
                       const char *text) {
  if (!polly_host_wants_remarks(LLVMGetGlobalParent(polly_host_function(host)),
                                remark.pass))
    return;
  struct polly_message m =
      polly_message(host, arena, remark,
                    LLVMIsAInstruction(at) ? LLVMGetInstructionParent(at)
                                           : LLVMValueAsBasicBlock(at),
                    at);
  polly_message_say(&m, "", "String", text);
  polly_message_send(&m);
}

static void decline(struct polly_reporter *r, const char *pass,
                    struct polly_refusal refusal, bool is_outer) {
  struct polly_message m = polly_message(
      r->host, r->arena,
      (struct polly_remark){POLLY_REMARK_MISSED, pass, .name = refusal.name},
      refusal.nest, refusal.location);
  polly_message_say(&m, "nest not optimized: ", "Reason", refusal.reason);
  if (m.is_in_library) {
    m.remark.name = "Library";
    polly_message_say(&m, "", "String", " (in library code called here)");
  } else if (is_outer && m.start) {
    polly_message_say(&m, " (only its outer loop, at line ", "Outer",
                      TEXT("%u", LLVMDILocationGetLine(m.start)));
    polly_message_say(&m, "", "String", ")");
  }
  /* Around nests that are dealt with, a loop is seldom worth changing. */
  if (!refusal.hint && !is_outer)
    refusal.hint = polly_usual_hint(r->host, &refusal);
  if (refusal.hint && !m.is_in_library)
    polly_message_say(&m, "; hint: ", "Hint", refusal.hint);
  if (!r->excuse || !(is_outer || m.is_in_library)) {
    r->excuse = polly_message_line(&m) + strlen(m.shown.at[0].value);
    r->excuse_location = m.remark.location;
  }
  polly_message_send(&m);
}

/* Do the nests inside it get remarks of their own? */
static bool is_outer(struct polly_host *host,
                     const struct polly_detection *detection,
                     LLVMBasicBlockRef nest) {
  for (int i = 0; i < detection->regions.count; i++)
    if (polly_encloses(host, nest, detection->regions.at[i].entry))
      return true;
  for (int i = 0; i < detection->refusals.count; i++)
    if (polly_encloses(host, nest, detection->refusals.at[i].nest))
      return true;
  return false;
}

void polly_report_refusals(struct polly_reporter *r,
                           const struct polly_detection *detection) {
  for (int i = 0; r->sources && i < detection->refusals.count; i++)
    decline(r, "polly-detect", detection->refusals.at[i],
            is_outer(r->host, detection, detection->refusals.at[i].nest));
}

struct nest {
  int loop; /* in the scop; POLLY_NONE for the whole region */
  LLVMBasicBlockRef header;
};
typedef POLLY_LIST(struct nest) nest_list;

/* A single loop among nests is not one, nor is a memset. */
static nest_list nests_of(const struct polly_region *region) {
  const struct polly_scop *scop = region->scop;
  nest_list nests = {0};
  for (int i = 0; i < scop->statements.count; i++) {
    const struct polly_statement *statement = &scop->statements.at[i];
    int loop = statement->loops[0];
    if (statement->depth < 2 ||
        (nests.count && nests.at[nests.count - 1].loop == loop))
      continue;
    LLVMValueRef origin =
        region->origin->values.at[scop->loops.at[loop].origin];
    if (LLVMIsATerminatorInst(origin))
      POLLY_PUSH(scop->arena, nests,
                 (struct nest){loop, LLVMGetInstructionParent(origin)});
  }
  if (!nests.count)
    POLLY_PUSH(scop->arena, nests, (struct nest){POLLY_NONE, region->entry});
  return nests;
}

void polly_report_declined(struct polly_reporter *r, const char *pass,
                           const struct polly_region *region,
                           struct polly_refusal refusal, bool is_outer) {
  nest_list nests = r->sources ? nests_of(region) : (nest_list){0};
  for (int i = 0; i < nests.count; i++) {
    refusal.nest = nests.at[i].header;
    decline(r, pass, refusal, is_outer);
  }
}

static const char *temporary_name(const struct polly_speaker *speaker,
                                  int array) {
  const struct polly_region *region = speaker->region;
  for (int i = 0; i < region->scop->statements.count; i++) {
    const struct polly_statement *statement = &region->scop->statements.at[i];
    const struct polly_op *op = &statement->ops.at[statement->value];
    const char *name =
        statement->write.array == array && op->operand_count &&
                op->origin != POLLY_NONE
            ? polly_name_variable(speaker->sources, region->entry,
                                  region->origin->values.at[op->origin])
            : NULL;
    if (name)
      return name;
  }
  return "a temporary";
}

static const char *const *array_names(const struct polly_speaker *speaker) {
  const struct polly_scop *scop = speaker->region->scop;
  const char **names = POLLY_NEW(scop->arena, const char *, scop->arrays.count);
  for (int i = 0; i < scop->arrays.count; i++)
    names[i] = scop->arrays.at[i].kind == POLLY_ARRAY_TEMPORARY
                   ? temporary_name(speaker, i)
                   : polly_base_name(speaker, scop->arrays.at[i].base);
  return names;
}

/* That of the operation that gives its value, or else of its store. */
static unsigned line_of(const struct polly_message *m,
                        const struct polly_origin *origin,
                        const struct polly_statement *statement) {
  int origins[] = {statement->ops.at[statement->value].operand_count
                       ? statement->ops.at[statement->value].origin
                       : POLLY_NONE,
                   statement->write.origin};
  for (int i = 0; i < 2; i++) {
    LLVMMetadataRef at =
        origins[i] == POLLY_NONE
            ? NULL
            : polly_seen_from(m->start,
                              polly_location_of(origin->values.at[origins[i]]));
    if (at)
      return LLVMDILocationGetLine(at);
  }
  return 0;
}

static void record_outline(struct polly_message *m,
                           const struct polly_origin *origin,
                           struct polly_outline outline) {
  for (int i = 0; i < outline.lines.count; i++) {
    struct polly_outline_line line = outline.lines.at[i];
    polly_message_record(
        m, "Code",
        polly_arena_printf(m->arena, "%*s%s", 2 * line.indent, "", line.text));
    if (line.statement)
      polly_message_count(m, "CodeLine", line_of(m, origin, line.statement));
  }
  for (int i = 0; i < outline.axes.count; i++) {
    struct polly_outline_axis axis = outline.axes.at[i];
    polly_message_record(m, "Axis", axis.name);
    polly_message_record(m, "Skew", axis.skew);
    polly_message_count(m, "Tile", axis.tile);
    polly_message_count(m, "Copies", axis.copies);
    polly_message_count(m, "Vectors", axis.vectors);
    polly_message_count(m, "Lanes", axis.lanes);
  }
}

static const char *as_with(const struct polly_reporter *r, struct nest first) {
  LLVMMetadataRef start =
      polly_outside_library(polly_loop_ends(first.header).start);
  return start ? TEXT("the nest at line %u does", LLVMDILocationGetLine(start))
               : "the nest before it does";
}

void polly_report_optimized(struct polly_reporter *r,
                            const struct polly_region *region,
                            const struct polly_plan *plan,
                            polly_topic_list topics) {
  if (!polly_host_wants_remarks(
          LLVMGetGlobalParent(polly_host_function(r->host)), "polly"))
    return;
  struct polly_speaker speaker = {r->sources, region, plan};
  const char *const *arrays = array_names(&speaker);
  const char *conditions = polly_topics_summary(&speaker, topics);
  polly_text_list in_full = polly_topics_in_full(&speaker, topics);
  nest_list nests = nests_of(region);
  for (int i = 0; i < nests.count; i++) {
    struct polly_message m =
        polly_message(r->host, r->arena,
                      (struct polly_remark){POLLY_REMARK_PASSED, "polly",
                                            .name = "Optimized"},
                      nests.at[i].header, NULL);
    polly_message_say(&m, "nest optimized: ", "Plan",
                      polly_plan_summary(plan, nests.at[i].loop, arrays));
    if (m.is_in_library)
      polly_message_say(&m, "", "String", " (in library code called here)");
    if (conditions)
      polly_message_say(&m, ". Runs if ", "RunsIf",
                        i ? as_with(r, nests.at[0]) : conditions);
    if (region->versions.count)
      polly_message_say(&m, ". ", "Versions",
                        "Other strides get versions of their own");
    for (int j = 0; j < in_full.count; j++)
      polly_message_record(&m, "Condition", in_full.at[j]);
    record_outline(&m, region->origin,
                   polly_plan_outline(plan, nests.at[i].loop, arrays));
    polly_message_send(&m);
  }
}

void polly_report_disappointment(const struct polly_reporter *r) {
  LLVMValueRef function = polly_host_function(r->host);
  struct polly_argument text = {
      "String", TEXT("'%s' is marked " POLLY_EXPECT_ANNOTATION
                     " but is not optimized: %s",
                     polly_function_title(r->arena, function),
                     r->excuse ? r->excuse : "no loop nest is left in it")};
  polly_host_remark(
      r->host, &(struct polly_remark){POLLY_REMARK_WARNING, "polly", "Expected",
                                      LLVMGetEntryBasicBlock(function),
                                      r->excuse_location, .shown = {&text, 1}});
}

const char *polly_region_title(const struct polly_region *region, int number) {
  struct polly_arena *arena = region->scop->arena;
  LLVMValueRef function = LLVMGetBasicBlockParent(region->entry);
  LLVMMetadataRef at = polly_users_location(
      arena, function, polly_loop_ends(nests_of(region).at[0].header).start);
  if (at)
    return polly_arena_printf(arena, "%s:%u: %s", polly_file_of(at).name,
                              LLVMDILocationGetLine(at),
                              polly_debug_function(at));
  size_t length = 0;
  return polly_arena_printf(
      arena, "%s: %s, region %d",
      LLVMGetSourceFileName(LLVMGetGlobalParent(function), &length),
      polly_function_title(arena, function), number);
}
