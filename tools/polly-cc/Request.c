#include "Request.h"
#include <fnmatch.h>
#include <string.h>

/* `pattern` is a shell pattern, in which @(a|b) stands for a or b. */
static bool matches(const char *word, const char *pattern) {
  return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

static bool is_polly_flag(const char *word) {
  return matches(word, "-?(-)?(enable-|disable-)polly?([-=]*)");
}

/* Is the next word a value, whatever it looks like? */
static bool takes_value(const char *word) {
  return matches(word, "-@(o|mllvm|include|MF|MT|MQ|X*)");
}

typedef struct {
  bool lto, lld, input, doubt;
} link_facts;

static void note(link_facts *link, const char *word) {
  if (word[0] != '-' || !word[1])
    link->input = true;
  if (matches(word, "-flto?(=*)") || !strcmp(word, "-fno-lto"))
    link->lto = strcmp(word, "-fno-lto") != 0;
  if (matches(word, "-fuse-ld=*"))
    link->lld = matches(word, "*=lld?(-" POLLY_LLVM_MAJOR ")");
  /* The first of these may lead to another lld. A flag for the linker would
   * turn the precompilation of a header into a link. */
  if (matches(word, "@(--ld-path=*|-B*|--target=*|-target|*-header|*.h?(h|pp|"
                    "xx))"))
    link->doubt = true;
}

/* The FLAG of `-mllvm FLAG` or `-mllvm=FLAG` at `words`, or NULL. */
static const char *llvm_flag(const char **words) {
  if (matches(words[0], "-mllvm=*"))
    return words[0] + strlen("-mllvm=");
  return strcmp(words[0], "-mllvm") ? NULL : words[1];
}

polly_request polly_request_read(polly_words words) {
  polly_request request = {0};
  link_facts link = {0};
  bool ours = false;
  for (int i = 0, count; i < words.count; i += count) {
    const char *word = words.at[i], *flag = llvm_flag(words.at + i);
    count = i + 1 < words.count && takes_value(word) ? 2 : 1;
    /* With no dash, it is the value of the flag before. */
    ours = flag && (flag[0] == '-' ? is_polly_flag(flag) : ours);
    if (ours) {
      polly_words_add(&request.polly_flags, flag);
      continue;
    }
    polly_words_add_all(&request.others, (polly_words){words.at + i, count});
    note(&link, word);
    request.asks_version |= !strcmp(word, "--version");
  }
  request.optimizes_in_lld = link.lto && link.lld && link.input && !link.doubt;
  return request;
}
