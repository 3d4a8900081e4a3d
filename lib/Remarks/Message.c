#include "Message.h"
#include "../Analysis/Instruction.h"
#include "polly/Debug.h"

#define TEXT(...) polly_arena_printf(m->arena, __VA_ARGS__)

const char *polly_function_title(struct polly_arena *arena,
                                 LLVMValueRef function) {
  size_t length = 0;
  return polly_demangled(arena, LLVMGetValueName2(function, &length));
}

struct polly_message polly_message(struct polly_host *host,
                                   struct polly_arena *arena,
                                   struct polly_remark remark,
                                   LLVMBasicBlockRef nest,
                                   LLVMValueRef culprit) {
  struct polly_loop_ends ends = polly_loop_ends(nest);
  struct polly_message m = {host, arena, remark,
                            .is_in_library = polly_is_in_library(ends.start)};
  LLVMMetadataRef at = polly_outside_library(polly_location_of(culprit));
  if (ends.start && !m.is_in_library) {
    m.start = ends.start;
    m.end = ends.end;
    at = polly_seen_from(m.start, at);
  } else if (polly_is_in_library(at)) {
    at = NULL;
  }
  m.remark.block = nest;
  m.remark.location =
      at ? at
         : polly_users_location(arena, polly_host_function(host), ends.start);
  return m;
}

void polly_message_say(struct polly_message *m, const char *lead,
                       const char *key, const char *value) {
  if (*lead)
    POLLY_PUSH(m->arena, m->shown, (struct polly_argument){"String", lead});
  POLLY_PUSH(m->arena, m->shown, (struct polly_argument){key, value});
}

void polly_message_record(struct polly_message *m, const char *key,
                          const char *value) {
  if (value)
    POLLY_PUSH(m->arena, m->recorded, (struct polly_argument){key, value});
}

void polly_message_count(struct polly_message *m, const char *key, long value) {
  polly_message_record(m, key, value ? TEXT("%ld", value) : NULL);
}

const char *polly_message_line(const struct polly_message *m) {
  const char *text = "";
  for (int i = 0; i < m->shown.count; i++)
    text = polly_arena_join(m->arena, text, "", m->shown.at[i].value);
  return text;
}

static bool is_first(const struct polly_message *m, const char *nest,
                     const char *aspect) {
  return polly_host_first_time(m->host, TEXT("%s %s", nest, aspect));
}

/* Inlining and unswitching make copies of a nest, which share its scope and are
 * news only if their outcome differs. An instance of a template is news if its
 * text does. One call of a library may hold many nests. */
static bool is_news(struct polly_message *m) {
  LLVMMetadataRef at = m->start ? m->start : m->remark.location;
  if (!at || m->remark.kind == POLLY_REMARK_ANALYSIS)
    return !m->is_in_library;
  const char *nest =
      TEXT("%s:%u:%u", polly_file_of(at).name, LLVMDILocationGetLine(at),
           LLVMDILocationGetColumn(at));
  const char *function =
      polly_function_title(m->arena, polly_host_function(m->host));
  bool is_new_here = is_first(m, nest, function);
  bool is_new_outcome = is_first(
      m, nest,
      TEXT("%p %s", (void *)LLVMDILocationGetScope(at), m->remark.name));
  /* A macro puts several nests in one place. */
  bool is_sibling = !is_new_here && m->start && m->start == m->end &&
                    !LLVMDILocationGetInlinedAt(at);
  if (!(is_new_outcome || is_sibling) ||
      !is_first(m, nest, polly_message_line(m)))
    return false;
  if (!is_first(m, nest, "") &&
      (is_new_here || LLVMDILocationGetInlinedAt(at)) && !m->is_in_library) {
    polly_message_say(m, " (in the copy in '", "Copy", function);
    polly_message_say(m, "", "String", "')");
  }
  return true;
}

bool polly_encloses(struct polly_host *host, LLVMBasicBlockRef outer,
                    LLVMBasicBlockRef loop) {
  while ((loop = polly_ir_parent_loop(host, loop)))
    if (loop == outer)
      return true;
  return false;
}

static bool is_in_nest(const struct polly_message *m, LLVMBasicBlockRef block) {
  LLVMBasicBlockRef loop = polly_ir_loop_of(m->host, block);
  return loop && (loop == m->remark.block ||
                  polly_encloses(m->host, m->remark.block, loop));
}

/* Where the front end does not say, that of the nest's last instruction. */
static unsigned last_line(const struct polly_message *m) {
  unsigned last = m->end ? LLVMDILocationGetLine(m->end) : 0;
  if (m->start != m->end)
    return last;
  for (LLVMBasicBlockRef block = m->remark.block; last && block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = is_in_nest(m, block) ? LLVMGetFirstInstruction(block)
                                                : NULL;
         at; at = LLVMGetNextInstruction(at))
      if (polly_share_frame(m->start, polly_location_of(at)) &&
          LLVMGetDebugLocLine(at) > last)
        last = LLVMGetDebugLocLine(at);
  return last;
}

void polly_message_send(struct polly_message *m) {
  if (!polly_host_wants_remarks(
          LLVMGetGlobalParent(polly_host_function(m->host)), m->remark.pass) ||
      !is_news(m))
    return;
  LLVMMetadataRef at = m->remark.location;
  if (m->remark.kind != POLLY_REMARK_ANALYSIS) {
    polly_message_record(
        m, "In",
        at ? polly_debug_function(at)
           : polly_function_title(m->arena, polly_host_function(m->host)));
    polly_message_record(m, "Directory",
                         at ? polly_file_of(at).directory : NULL);
    polly_message_count(m, "FirstLine",
                        m->start ? LLVMDILocationGetLine(m->start) : 0);
    polly_message_count(m, "LastLine", last_line(m));
  }
  m->remark.shown = (struct polly_arguments){m->shown.at, m->shown.count};
  m->remark.recorded =
      (struct polly_arguments){m->recorded.at, m->recorded.count};
  polly_host_remark(m->host, &m->remark);
}
