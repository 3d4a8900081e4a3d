#include "polly/Table.h"
#include <stdint.h>

enum { FIRST_CAPACITY = 32 };

struct polly_table_slot {
  const void *key;
  void *value;
};

static struct polly_table_slot *slot_of(const struct polly_table *table,
                                        const void *key) {
  size_t mask = table->capacity - 1;
  size_t at = (size_t)((uintptr_t)key * 0x9E3779B97F4A7C15ULL >> 32) & mask;
  while (table->slots[at].key && table->slots[at].key != key)
    at = (at + 1) & mask;
  return &table->slots[at];
}

static void grow(struct polly_arena *arena, struct polly_table *table) {
  struct polly_table old = *table;
  table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
  table->slots = POLLY_NEW(arena, struct polly_table_slot, table->capacity);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.slots[i].key)
      *slot_of(table, old.slots[i].key) = old.slots[i];
}

void *polly_table_get(const struct polly_table *table, const void *key) {
  return table->capacity ? slot_of(table, key)->value : NULL;
}

void polly_table_put(struct polly_arena *arena, struct polly_table *table,
                     const void *key, void *value) {
  if (2 * table->count >= table->capacity)
    grow(arena, table);
  struct polly_table_slot *slot = slot_of(table, key);
  table->count += !slot->key;
  *slot = (struct polly_table_slot){key, value};
}
