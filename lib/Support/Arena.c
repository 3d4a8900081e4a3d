#include "polly/Arena.h"
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ASan sees an overrun only if each allocation is a block of its own. */
#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_BYTES = 0, UNIT_BYTES = 1 };
#else
enum { CHUNK_BYTES = 16 * 1024, UNIT_BYTES = alignof(max_align_t) };
#endif
enum { FIRST_CAPACITY = 4 };

struct chunk {
  struct chunk *previous;
  size_t used, capacity;
  alignas(max_align_t) char bytes[];
};

struct deferred {
  struct deferred *previous;
  void (*release)(void *);
  void *object;
};

struct polly_arena {
  struct chunk *chunk;
  struct deferred *deferred;
};

static void *zeroed(size_t bytes) {
  void *memory = calloc(1, bytes);
  if (!memory) {
    fputs("polly: out of memory\n", stderr);
    abort();
  }
  return memory;
}

struct polly_arena *polly_arena_create(void) {
  return zeroed(sizeof(struct polly_arena));
}

void polly_arena_destroy(struct polly_arena *arena) {
  if (!arena)
    return;
  for (struct deferred *d = arena->deferred; d; d = d->previous)
    d->release(d->object);
  while (arena->chunk) {
    struct chunk *previous = arena->chunk->previous;
    free(arena->chunk);
    arena->chunk = previous;
  }
  free(arena);
}

void *polly_arena_alloc(struct polly_arena *arena, size_t bytes) {
  bytes = (bytes + UNIT_BYTES - 1) / UNIT_BYTES * UNIT_BYTES;
  struct chunk *chunk = arena->chunk;
  if (!chunk || chunk->capacity - chunk->used < bytes) {
    size_t capacity = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    chunk = zeroed(sizeof *chunk + capacity);
    chunk->previous = arena->chunk;
    chunk->capacity = capacity;
    arena->chunk = chunk;
  }
  chunk->used += bytes;
  return chunk->bytes + chunk->used - bytes;
}

void *polly_arena_defer(struct polly_arena *arena, void (*release)(void *),
                        void *object) {
  struct deferred *d = POLLY_NEW(arena, struct deferred, 1);
  *d = (struct deferred){arena->deferred, release, object};
  arena->deferred = d;
  return object;
}

char *polly_arena_printf(struct polly_arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = polly_arena_alloc(arena, bytes);
  va_start(arguments, format);
  vsnprintf(text, bytes, format, arguments);
  va_end(arguments);
  return text;
}

const char *polly_arena_join(struct polly_arena *arena, const char *list,
                             const char *separator, const char *item) {
  return list && *list
             ? polly_arena_printf(arena, "%s%s%s", list, separator, item)
             : item;
}

/* Capacities are powers of two, so the count tells when a list is full. */
void *polly_arena_grow(struct polly_arena *arena, void *items, int count,
                       size_t item_bytes) {
  if (count == 0)
    return polly_arena_alloc(arena, FIRST_CAPACITY * item_bytes);
  if (count < FIRST_CAPACITY || (count & (count - 1)))
    return items;
  void *larger = polly_arena_alloc(arena, 2 * (size_t)count * item_bytes);
  return memcpy(larger, items, (size_t)count * item_bytes);
}
