/* driver REFERENCE.so SUBJECT.so KERNEL...
 *
 * Runs both builds of each kernel on the same inputs at the same addresses, and
 * prints one line for it: "KERNEL: agrees", or what went wrong. */
#define _GNU_SOURCE
#include "kernel.h"
#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GUARD_BYTES = 1 << 20, CPU_SECONDS = 20, MOST_ROWS = 1 << 20 };
/* A multiple of every element's size. */
enum { WHOLE_ELEMENTS = 48 };

/* Whole pages between two guards, which hold one array or two that overlap. */
struct block {
  char *pages;
  size_t bytes;
  char *initial, *expected;
};

enum data { DATA_PLAIN, DATA_ZEROS, DATA_INFINITIES };

/* Shared with the child, so that the parent can say where it died. */
struct position {
  int trial;
  bool in_subject;
};

static void *allocate(size_t bytes) {
  void *memory = malloc(bytes + 1);
  if (!memory)
    err(2, "malloc");
  return memory;
}

static char *map(size_t bytes, int protection, int sharing) {
  char *pages = mmap(NULL, bytes, protection, sharing | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    err(2, "mmap");
  return pages;
}

static void protect(const struct block *block, int protection) {
  if (mprotect(block->pages, block->bytes, protection))
    err(2, "mprotect");
}

static uint64_t next_random(uint64_t *state) {
  uint64_t x = *state += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 31) * 0xd6e8feb86659fd93;
  return x ^ x >> 32;
}

/* Small enough that a factorization of a few hundred rows stays finite. */
static double random_real(uint64_t bits, enum data data) {
  double x = (double)(int64_t)bits * 0x1p-67;
  if (data == DATA_ZEROS && bits % 16)
    return -0.0;
  if (data == DATA_INFINITIES && bits % 512 == 1)
    return x * INFINITY;
  return bits % 64 ? x : x * 0;
}

static void fill(char *to, size_t bytes, const struct array *array,
                 enum data data, uint64_t *state) {
  for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
    union {
      uint64_t bits;
      double wide;
      float narrow[2];
    } word = {next_random(state)};
    if (array->is_float && array->scalar_bytes == sizeof(double)) {
      word.wide = random_real(word.bits, data);
    } else if (array->is_float) {
      word.narrow[0] = (float)random_real(word.bits, data);
      word.narrow[1] = (float)random_real(next_random(state), data);
    }
    memcpy(to + at, &word, sizeof word);
  }
}

static struct block new_block(size_t used) {
  size_t page = (size_t)getpagesize();
  struct block block = {.bytes = (used + page - 1) / page * page};
  block.pages =
      map(block.bytes + 2L * GUARD_BYTES, PROT_NONE, MAP_PRIVATE) + GUARD_BYTES;
  protect(&block, PROT_READ | PROT_WRITE);
  return block;
}

static void free_block(const struct block *block) {
  if (block->pages)
    munmap(block->pages - GUARD_BYTES, block->bytes + 2L * GUARD_BYTES);
  free(block->initial);
  free(block->expected);
}

static char *copy_of(const struct block *block) {
  return memcpy(allocate(block->bytes), block->pages, block->bytes);
}

/* Puts an array, and the one that overlaps it, against one of the guards. */
static struct block place(const struct description *kernel, int number,
                          int array, struct call *call) {
  const struct trial *trial = &kernel->trials[number];
  bool shared = array == trial->first && array != trial->second;
  size_t offset = trial->distance * kernel->arrays[array].scalar_bytes;
  size_t used = call->bytes[array];
  if (shared && offset + call->bytes[trial->second] > used)
    used = offset + call->bytes[trial->second];
  used += -used % kernel->arrays[array].scalar_bytes;

  struct block block = new_block(used);
  uint64_t state = (uint64_t)number * MOST_OPERANDS + array;
  bool at_end = next_random(&state) % 3;
  char *start = block.pages + (at_end ? block.bytes - used : 0);
  call->arrays[array] = start;
  if (shared)
    call->arrays[trial->second] = start + offset;

  enum data data = number == 4   ? DATA_ZEROS
                   : number == 5 ? DATA_INFINITIES
                                 : DATA_PLAIN;
  fill(block.pages, block.bytes, &kernel->arrays[array], data, &state);
  if (shared || kernel->arrays[array].written)
    block.initial = copy_of(&block);
  else
    protect(&block, PROT_READ);
  return block;
}

static size_t row_offset(const struct call *call, long row, long rows,
                         size_t row_bytes) {
  long position = row;
  if (call->row_order == ROWS_BACKWARD)
    position = rows - 1 - row;
  if (call->row_order == ROWS_SHUFFLED)
    position = row % 2 ? row / 2 : rows - 1 - row / 2;
  if (call->row_fault == ROW_REPEATED && row == rows - 2)
    position /= 2;
  bool early = call->row_fault == ROW_EARLY && row == rows / 3 &&
               position * row_bytes >= WHOLE_ELEMENTS;
  return position * row_bytes - (early ? WHOLE_ELEMENTS : 0);
}

void *row_table(const struct call *call, int array, long rows,
                size_t row_bytes) {
  static void *tables[MOST_OPERANDS][MOST_ROWS];
  if (rows > MOST_ROWS)
    errx(2, "an array has more than %d rows", MOST_ROWS);
  for (long row = 0; row < rows; row++)
    tables[array][row] =
        (char *)call->arrays[array] + row_offset(call, row, rows, row_bytes);
  return (void *)tables[array];
}

void *plane_table(const struct call *call, int array, long planes, long rows,
                  size_t row_bytes) {
  static void *tables[MOST_OPERANDS][MOST_ROWS];
  void **all = (void **)row_table(call, array, planes * rows, row_bytes);
  for (long plane = 0; plane < planes; plane++)
    tables[array][plane] = (void *)(all + plane * rows);
  return (void *)tables[array];
}

static double real_at(const char *scalar, const struct array *array) {
  return array->scalar_bytes == sizeof(float) ? *(const float *)scalar
                                              : *(const double *)scalar;
}

/* LLVM promises neither the sign nor the payload of a NaN. */
static bool same_scalar(const char *a, const char *b,
                        const struct array *array) {
  return memcmp(a, b, array->scalar_bytes) == 0 ||
         (array->is_float && isnan(real_at(a, array)) &&
          isnan(real_at(b, array)));
}

static void print_scalar(const char *scalar, const struct array *array) {
  uint64_t bits = 0;
  memcpy(&bits, scalar, array->scalar_bytes);
  if (array->is_float)
    printf("%.17g", real_at(scalar, array));
  else
    printf("%#llx", (unsigned long long)bits);
}

static bool block_agrees(const struct block *block, const struct array *array,
                         const char *start) {
  if (!block->expected || !memcmp(block->pages, block->expected, block->bytes))
    return true;
  for (size_t at = 0; at < block->bytes; at += array->scalar_bytes) {
    if (same_scalar(block->pages + at, block->expected + at, array))
      continue;
    printf("%s[%td] is ", array->name,
           (block->pages + at - start) / array->scalar_bytes);
    print_scalar(block->pages + at, array);
    printf(", not ");
    print_scalar(block->expected + at, array);
    return false;
  }
  return true;
}

static int errno_after(const struct description *kernel,
                       const struct call *call) {
  errno = EINTR;
  kernel->enter(call);
  return errno;
}

static bool trial_agrees(const struct description *reference,
                         const struct description *subject,
                         struct position *position) {
  int number = position->trial, count = reference->array_count;
  const struct trial *trial = &reference->trials[number];
  struct call call = {.sizes = trial->sizes};
  call.row_order = (enum row_order)(number % ROW_ORDERS);
  call.row_fault = number % 7 == 6   ? ROW_REPEATED
                   : number % 5 == 2 ? ROW_EARLY
                                     : ROWS_APART;
  struct block blocks[MOST_OPERANDS] = {0};
  for (int a = 0; a < count; a++)
    call.bytes[a] = trial->counts[a] * reference->arrays[a].scalar_bytes;
  for (int a = 0; a < count; a++)
    if (a != trial->second || a == trial->first)
      blocks[a] = place(reference, number, a, &call);

  position->in_subject = false;
  int expected_errno = errno_after(reference, &call);
  for (int a = 0; a < count; a++)
    if (blocks[a].initial) {
      blocks[a].expected = copy_of(&blocks[a]);
      memcpy(blocks[a].pages, blocks[a].initial, blocks[a].bytes);
    }
  position->in_subject = true;
  int actual_errno = errno_after(subject, &call);

  bool agrees = actual_errno == expected_errno;
  if (!agrees)
    printf("errno is %d, not %d", actual_errno, expected_errno);
  for (int a = 0; a < count; a++) {
    agrees = agrees &&
             block_agrees(&blocks[a], &reference->arrays[a], call.arrays[a]);
    free_block(&blocks[a]);
  }
  return agrees;
}

static int run_trials(const struct description *reference,
                      const struct description *subject,
                      struct position *position) {
  setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS + 1});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  for (; position->trial < reference->trial_count; position->trial++)
    if (!trial_agrees(reference, subject, position))
      return 1;
  return 0;
}

static const struct description *describe(void *library, const char *name) {
  char *symbol;
  if (asprintf(&symbol, "%s_description", name) < 0)
    err(2, "asprintf");
  const struct description *description = dlsym(library, symbol);
  if (!description)
    errx(2, "%s", dlerror());
  free(symbol);
  return description;
}

static void print_trial(const struct description *kernel, int number) {
  const struct trial *trial = &kernel->trials[number];
  printf(" in trial %d, sizes", number);
  for (int size = 0; size < kernel->size_count; size++)
    printf(" %ld", trial->sizes[size]);
  if (trial->first != trial->second)
    printf(", %s at %s + %ld", kernel->arrays[trial->second].name,
           kernel->arrays[trial->first].name, trial->distance);
}

/* In a child, so that a crash costs only this kernel. */
static void test_kernel(void *libraries[2], const char *name,
                        struct position *position) {
  const struct description *reference = describe(libraries[0], name);
  const struct description *subject = describe(libraries[1], name);
  *position = (struct position){0};
  printf("%s: ", name);
  fflush(stdout);
  pid_t child = fork();
  if (child == 0)
    exit(run_trials(reference, subject, position));
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    err(2, "cannot run %s", name);
  if (WIFSIGNALED(status))
    printf("%s%s", strsignal(WTERMSIG(status)),
           position->in_subject ? "" : " without the plugin");
  if (status)
    print_trial(reference, position->trial);
  puts(status ? "" : "agrees");
}

int main(int argc, char **argv) {
  if (argc < 4)
    errx(2, "usage: driver REFERENCE.so SUBJECT.so KERNEL...");
  void *libraries[2];
  for (int i = 0; i < 2; i++) {
    libraries[i] = dlopen(argv[1 + i], RTLD_NOW | RTLD_LOCAL);
    if (!libraries[i])
      errx(2, "%s", dlerror());
  }
  struct position *position = (struct position *)map(
      sizeof *position, PROT_READ | PROT_WRITE, MAP_SHARED);
  for (int i = 3; i < argc; i++)
    test_kernel(libraries, argv[i], position);
  return 0;
}
