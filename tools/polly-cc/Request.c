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

polly_request polly_request_read(polly_words words) {
  polly_request request = {0};
  link_facts link = {0};
  for (int i = 0; i < words.count; i++) {
    const char *word = words.at[i];
    bool more = i + 1 < words.count;
    if (!strcmp(word, "-mllvm") && more && is_polly_flag(words.at[i + 1])) {
      polly_words_add(&request.polly_flags, words.at[++i]);
    } else if (matches(word, "-mllvm=*") &&
               is_polly_flag(word + strlen("-mllvm="))) {
      polly_words_add(&request.polly_flags, word + strlen("-mllvm="));
    } else {
      polly_words_add(&request.others, word);
      if (more && takes_value(word))
        polly_words_add(&request.others, words.at[++i]);
      note(&link, word);
      request.asks_version |= !strcmp(word, "--version");
    }
  }
  request.optimizes_in_lld = link.lto && link.lld && link.input && !link.doubt;
  return request;
}
