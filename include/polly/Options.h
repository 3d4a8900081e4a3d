/* The -polly* flags. One table gives their names, values and documentation. */
#ifndef POLLY_OPTIONS_H
#define POLLY_OPTIONS_H
#include <llvm-c/ExternC.h>
#include <stdbool.h>
#include <stdio.h>

LLVM_C_EXTERN_C_BEGIN

/* The items of every occurrence of a list flag, in order. */
struct polly_words {
  char **at;
  int count;
};

/* A choice holds its index in the flag's list of choices. */
enum { POLLY_EARLY, POLLY_BEFORE_VECTORIZER, POLLY_AFTER_LOOPOPT };
enum { POLLY_OPTIMIZER_NONE, POLLY_OPTIMIZER_ISL };
enum { POLLY_GENERATE_FULL, POLLY_GENERATE_AST, POLLY_GENERATE_NONE };
enum { POLLY_VECTORIZER_NONE };
enum { POLLY_BACKEND_GNU, POLLY_BACKEND_LLVM };
enum { POLLY_STATIC, POLLY_DYNAMIC, POLLY_GUIDED, POLLY_RUNTIME };

struct polly_options {
  /* What runs, and on what. */
  bool enabled, force, only_detect;
  int position, optimizer, generate;
  bool simplify, optree, delicm, dce, prune;
  struct polly_words only_functions, ignored_functions;
  char *only_region;

  /* The model. */
  bool use_llvm_names, ignore_aliasing, check_overlap;
  char *context;
  int model_quota, dependence_quota, plan_quota;

  /* The plan. */
  bool reschedule, postopts, tile, register_tile;
  int vectorizer, default_tile_size, default_inner_tile_size,
      default_register_tile_size;
  struct polly_words tile_sizes, inner_tile_sizes, register_tile_sizes;
  int l1_bytes, l2_bytes, line_bytes, fma_latency, fma_ports, vector_bits;
  bool verify, trace, count_runs;

  /* Threads. */
  bool parallel, parallel_force;
  int backend, threads, scheduling, chunk;

  /* JScop. */
  bool import_jscop, export_jscop, trust_schedule;
  char *jscop_folder, *jscop_postfix;

  /* Output for people. */
  bool print_detect, print_scops, print_dependences, print_import;
  bool print_schedule, print_ast, print_optimized, print_flags;
  bool print_instructions, print_accesses, print_parallel, report;
  bool dot, dot_only, show, show_only, view_all;
  char *view_only;
  bool dump_before, dump_after;
  struct polly_words dump_before_files, dump_after_files;
};

/* Written only while the host parses its command line. */
extern struct polly_options polly_options;

enum polly_flag_kind {
  POLLY_FLAG_BOOL,
  POLLY_FLAG_INTEGER,
  POLLY_FLAG_COUNT, /* not negative */
  POLLY_FLAG_SIZE,  /* positive */
  POLLY_FLAG_CHOICE,
  POLLY_FLAG_TEXT,
  POLLY_FLAG_SET, /* of parameters, in isl's syntax */
  POLLY_FLAG_TEXTS,
  POLLY_FLAG_SIZES,
  POLLY_FLAG_PATTERNS,
};

struct polly_flag {
  const char *name;
  enum polly_flag_kind kind;
  void *field;         /* in polly_options; NULL if the flag has no effect */
  const char *initial; /* NULL: the field stays zero */
  const char *help;    /* NULL for an internal switch of upstream Polly */
  const char *choices; /* separated by commas */
};

/* Ends with an entry that has no name. */
extern const struct polly_flag polly_flags[];

/* Returns NULL, or what is wrong with `value` in memory from malloc. */
char *polly_flag_set(const struct polly_flag *flag, const char *value);

/* What to call the flag's value in a help text. */
const char *polly_flag_value_name(const struct polly_flag *flag);

/* The reference of all flags, in Markdown. */
void polly_flags_document(FILE *out);

/* Does one of the extended regular expressions match within `text`? */
bool polly_patterns_match(const struct polly_words *patterns, const char *text);

LLVM_C_EXTERN_C_END
#endif
