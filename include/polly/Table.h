/* A hash table from pointers to pointers. Zeroed means empty. */
#ifndef POLLY_TABLE_H
#define POLLY_TABLE_H
#include "polly/Arena.h"

struct polly_table {
  struct polly_table_slot *slots;
  size_t count, capacity;
};

/* NULL if `key` is absent. */
void *polly_table_get(const struct polly_table *table, const void *key);
void polly_table_put(struct polly_arena *arena, struct polly_table *table,
                     const void *key, void *value);

#endif
