/* A hash table of the values that the current block has already computed.
 * Outside a block it holds nothing, as they might not dominate a later use. */
#include "Emitter.h"
#include <string.h>

struct polly_memo_entry {
  struct polly_key key;
  LLVMValueRef value;
};

static struct polly_memo_entry *find(const struct polly_emitter *e,
                                     const struct polly_key *key) {
  uint64_t hash = 0;
  for (int i = 0; i < POLLY_MEMO_WORDS; i++)
    hash = (hash ^ key->words[i] ^ (hash >> 29)) * 0x9E3779B97F4A7C15U;
  for (hash >>= 32;; hash++) {
    struct polly_memo_entry *entry = &e->memo[hash % e->memo_capacity];
    if (!entry->value || !memcmp(&entry->key, key, sizeof *key))
      return entry;
  }
}

LLVMValueRef polly_recall(const struct polly_emitter *e, struct polly_key key) {
  return e->memo_count ? find(e, &key)->value : NULL;
}

static void grow(struct polly_emitter *e) {
  const struct polly_memo_entry *old = e->memo;
  int old_capacity = e->memo_capacity;
  e->memo_capacity = old_capacity ? 2 * old_capacity : 256;
  e->memo = POLLY_NEW(e->arena, struct polly_memo_entry, e->memo_capacity);
  for (int i = 0; i < old_capacity; i++)
    if (old[i].value)
      *find(e, &old[i].key) = old[i];
}

LLVMValueRef polly_remember(struct polly_emitter *e, struct polly_key key,
                            LLVMValueRef value) {
  if (!e->block)
    return value;
  if (2 * ++e->memo_count > e->memo_capacity)
    grow(e);
  *find(e, &key) = (struct polly_memo_entry){key, value};
  return value;
}

void polly_forget_all(struct polly_emitter *e) {
  if (e->memo_count)
    memset(e->memo, 0, sizeof *e->memo * (size_t)e->memo_capacity);
  e->memo_count = 0;
}
