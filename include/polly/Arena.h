/* Memory that is freed all at once, and the isl objects that go with it. */
#ifndef POLLY_ARENA_H
#define POLLY_ARENA_H
#include <stddef.h>

struct polly_arena;

struct polly_arena *polly_arena_create(void);
/* Runs the deferred calls, last first, then frees the memory. */
void polly_arena_destroy(struct polly_arena *arena);

/* Zeroed memory. Like LLVM's own allocators, aborts when there is none. */
void *polly_arena_alloc(struct polly_arena *arena, size_t bytes);
#define POLLY_NEW(arena, type, count)                                          \
  ((type *)polly_arena_alloc(arena, sizeof(type) * (size_t)(count)))

/* Calls `release(object)` when the arena is destroyed. Returns `object`. */
void *polly_arena_defer(struct polly_arena *arena, void (*release)(void *),
                        void *object);

char *polly_arena_printf(struct polly_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* `list`, then `separator` unless the list is empty or NULL, then `item`. */
const char *polly_arena_join(struct polly_arena *arena, const char *list,
                             const char *separator, const char *item);

#define POLLY_LENGTH(array) (sizeof(array) / sizeof *(array))

/* A growing array. Zeroed means empty. Pushing may move the items. */
#define POLLY_LIST(type)                                                       \
  struct {                                                                     \
    type *at;                                                                  \
    int count;                                                                 \
  }
#define POLLY_PUSH(arena, list, ...)                                           \
  ((list).at = polly_arena_grow(arena, (list).at, (list).count,                \
                                sizeof(__typeof__(*(list).at))),               \
   (list).at[(list).count] = (__VA_ARGS__), (list).count++)
/* Room for one more item in a list that only POLLY_PUSH has lengthened. */
void *polly_arena_grow(struct polly_arena *arena, void *items, int count,
                       size_t item_bytes);

#endif
