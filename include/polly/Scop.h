/* The model of one region: what it computes, with no word of LLVM.
 *
 * Running every instance of every statement in source order has the region's
 * effect, provided that the run-time check passed. All memory, isl objects
 * included, belongs to the scop's arena. An `origin` field is an index into
 * the table of Origin.h, or POLLY_NONE. */
#ifndef POLLY_SCOP_H
#define POLLY_SCOP_H
#include "polly/Isl.h"
#include <stdint.h>

enum {
  POLLY_NONE = -1,
  POLLY_MAX_DEPTH = 10,
  POLLY_MAX_RANK = 10,
  POLLY_MAX_HOPS = 3, /* pointers that are followed to a row */
  POLLY_MAX_OPERANDS = 4,
  /* Statements. With more, isl is not asked about pairs of them. */
  POLLY_MAX_NORMALISED = 128,
  POLLY_MAX_PIECES = 64,
  /* The check keeps parameters below 2^40 in magnitude, and the model keeps
   * coefficients below 2^20, so affine forms are exact in 64 bits. */
  POLLY_PARAMETER_BITS = 40,
  POLLY_COEFFICIENT_BITS = 20,
};

struct polly_type {
  enum polly_type_kind {
    POLLY_TYPE_INTEGER,
    POLLY_TYPE_FLOAT,
    POLLY_TYPE_OTHER, /* never put in a vector: pointers, pairs, long double */
  } kind;
  int bits;
  int bytes;  /* from one array element to the next */
  int origin; /* some value of this type; POLLY_NONE will do for integers */
};
bool polly_same_type(struct polly_type a, struct polly_type b);

/* Parameter i of `polly_scop.context` is `polly_scop.parameters.at[i]`. */
struct polly_parameter {
  const char *name;
  int origin; /* an invariant, which the check delivers as an i64 */
};

/* A number of bytes: `factor`, times an i64 invariant if there is one. */
struct polly_stride {
  int64_t factor;
  int origin;
};

/* base + s0 * strides[0] + fields[0] holds a pointer, which nothing in the
 * region writes, and from which the next level goes on likewise. With `growth`
 * there is one level and no pointer: the rows of a triangle follow each other,
 * each at base + s0 * strides[0] + growth * s0 * (s0 - 1) / 2. */
struct polly_rows {
  int levels;
  int64_t fields[POLLY_MAX_HOPS];
  int64_t growth;
};

/* Of a local array that holds nothing at the start or the end of an iteration:
 * how many loops lie around it, and its size from `base` on. Otherwise 0. */
struct polly_lifetime {
  int depth, bytes;
};

/* Cell [s0, s1, ...] lies at base + s0 * strides[0] + s1 * strides[1] + ...
 * A cell of an array that is written shares no byte with any other accessed
 * cell, of this array or another. Arrays that are only read may overlap each
 * other and themselves. */
struct polly_array {
  const char *name;
  enum polly_array_kind {
    /* The program's memory; also the slot of a value live after the region. */
    POLLY_ARRAY_MEMORY,
    /* The first subscripts pick a row, as `rows` says; the others index it. */
    POLLY_ARRAY_ROWS,
    /* An expanded scalar, for which the plan finds storage. It has no base or
     * strides, is dead outside the region, and every access to it is
     * subscripted by the statement's first `rank` counters. */
    POLLY_ARRAY_TEMPORARY,
  } kind;
  int base; /* origin of an invariant pointer */
  int rank;
  struct polly_rows rows;
  struct polly_lifetime lifetime;
  struct polly_stride strides[POLLY_MAX_RANK]; /* largest first */
};

struct polly_access {
  int array;
  struct polly_type type;
  int alignment; /* in bytes */
  /* From the statement's counters to the array's cell; may have divisions.
   * Tuples are unnamed. NULL for a look-up, which may read any cell. */
  isl_multi_aff *subscripts;
  int origin;                         /* the load or store, if there was one */
  int64_t scales[POLLY_MAX_OPERANDS]; /* of a look-up, in bytes */
};

enum polly_opcode {
  POLLY_OP_INVARIANT, /* `origin` is fixed during the region */
  POLLY_OP_INDEX,     /* `index`, truncated to the integer type */
  POLLY_OP_TEST,      /* i1: do the counters lie in `test`? */
  POLLY_OP_LOAD,      /* reads `access` */
  /* Reads `access` at the array's base, plus `index` bytes, plus each operand
   * as a signed number times its scale. The region never writes that array. */
  POLLY_OP_LOOKUP,

  /* The rest repeat the instruction `origin` on new operands, given in that
   * instruction's order; the opcode tells planning what kind it is. The first
   * five need no origin, and then wrap around. Nor do FMA, and MUL and NOT on
   * floating-point numbers, where NOT negates. */
  POLLY_OP_SELECT,
  POLLY_OP_ADD,
  POLLY_OP_MUL,
  POLLY_OP_NOT,
  POLLY_OP_RESIZE, /* between integers; without an origin, signed */
  POLLY_OP_SIMPLE, /* subtraction, logic, shifts, negation, abs, freeze */
  POLLY_OP_COMPARE,
  POLLY_OP_MINMAX,
  POLLY_OP_CONVERT, /* any other cast */
  POLLY_OP_FMA,
  POLLY_OP_DIVIDE,    /* also remainders; traps on integers */
  POLLY_OP_SQRT,      /* the intrinsic, or the libm call that sets errno */
  POLLY_OP_INTRINSIC, /* lane-wise and exact; one type throughout */
  /* Has no vector form. Writes no memory but perhaps errno, and then gives
   * the same errno in any order that keeps the dependences. */
  POLLY_OP_SCALAR,
};

/* Operands are indices of earlier operations of the same statement. */
struct polly_op {
  enum polly_opcode opcode;
  struct polly_type type;
  int operand_count;
  int operands[POLLY_MAX_OPERANDS];
  /* An i1 operation, or POLLY_NONE. Where it is false, the operation must not
   * read, trap or set errno, and its value is arbitrary. */
  int guard;
  int origin;
  int access; /* LOAD and LOOKUP: index into the statement's `reads` */
  isl_aff *index;
  isl_set *test;
  bool is_number;       /* an INVARIANT that the compiler knows */
  bool was_guarded;     /* in the source, where LLVM would need a mask */
  bool sets_errno;      /* so it must run even if its value is not used */
  bool may_reassociate; /* fast-math lets LLVM reorder a sum through it */
  /* How many bits hold an integer as a signed number; 0 if unknown. */
  int value_bits;
  /* Equal for the same one of the four integer minima and maxima; else 0. */
  int extremum;
  /* Of a floating-point maximum: a bit for each operand through which terms can
   * come in any order. A select compares its two choices and nothing else. */
  unsigned magnitudes;
};

struct polly_loop {
  const char *name; /* the counter's, in the user's source if known */
  /* The counter's value in the first iteration, from the outer counters.
   * Counters go up by one. A source counter that steps by 1 from an affine
   * start is kept as it is, one that steps by -1 is negated, and any other
   * loop counts from zero. Of a start such as max(0, i - k), one piece. */
  isl_aff *first;
  int origin;      /* the header's terminator */
  bool is_guarded; /* a test that is not affine may skip all of it */
  /* In the original, as when it loads a size or pointer in each iteration. */
  bool stays_scalar;
  /* Then `alive` is an i1 temporary that the loop's last statement updates and
   * that guards the others. Once false it stays so, and the loop may be left:
   * its bound may be far beyond what the program ever comes to. */
  bool ends_early;
  int alive;
};

/* Does all its reads, then one write: write = ops[value], if ops[guard]. */
struct polly_statement {
  const char *name;
  int depth;
  int loops[POLLY_MAX_DEPTH]; /* outermost first */
  isl_set *domain;            /* bounded; its tuple is unnamed */
  POLLY_LIST(struct polly_op) ops;
  POLLY_LIST(struct polly_access) reads;
  struct polly_access write;
  int value;
  int guard; /* an i1 operation, or POLLY_NONE */
  /* Statements with the same identity, unless it is 0, write the same value in
   * the same iteration of the loops that they share. */
  int identity;
  /* Its accesses keep calls that set errno in order, so they must all stay,
   * even reads that no operation uses. */
  bool pinned;
};

/* Source order: instances of two statements are ordered by the counters of
 * the loops that they share, and then by position in `statements`. The
 * statements of a loop are adjacent there. Every isl object has exactly the
 * parameters of `context`, in its order. */
struct polly_scop {
  struct polly_arena *arena;
  const char *function;
  const char *entry, *exit; /* names of the first block and the one after */
  POLLY_LIST(struct polly_parameter) parameters;
  /* A few plain facts that hold whenever the new code runs, such as n >= 1.
   * The check enforces them; domains are simplified under them. */
  isl_set *context;
  POLLY_LIST(struct polly_array) arrays;
  POLLY_LIST(struct polly_loop) loops;
  POLLY_LIST(struct polly_statement) statements;
  /* Without our check, LLVM cannot move some loads ahead of stores. */
  bool fears_overlap;
};

/* Is `array` the `alive` of a loop that ends early? */
bool polly_is_exit_flag(const struct polly_scop *scop, int array);

/* Must it run even if what it writes is never read? */
bool polly_has_effect(const struct polly_statement *statement);

/* How many loops enclose both statements? */
int polly_shared_depth(const struct polly_statement *a,
                       const struct polly_statement *b);

/* A statement's reads, and then its write as number `reads.count`. */
static inline struct polly_access *polly_access_at(struct polly_statement *s,
                                                   int i) {
  return i < s->reads.count ? &s->reads.at[i] : &s->write;
}

/* The first `count` counters of `statement`: the subscripts of a temporary. */
isl_multi_aff *polly_leading_counters(const struct polly_scop *scop,
                                      const struct polly_statement *statement,
                                      int count);

/* A copy of `statement`, with lists of its own, in which `counters` gives the
 * old counters from the new. The subscripts of temporaries stay as they are.
 * Its domain is NULL if isl has failed. */
struct polly_statement
polly_statement_recount(const struct polly_scop *scop,
                        const struct polly_statement *statement,
                        isl_multi_aff *counters);

/* Removes the arrays that nothing accesses, and renumbers the others. */
int polly_scop_drop_unused_arrays(struct polly_scop *scop);

/* Instances of `statement` to the cells that `access` may touch. */
__isl_give isl_map *
polly_access_relation(const struct polly_scop *scop,
                      const struct polly_statement *statement,
                      const struct polly_access *access);

/* The pairs a -> b of instances, within the domains or not, for which a comes
 * first in source order. Both are indices into `scop->statements`. */
__isl_give isl_map *polly_source_before(const struct polly_scop *scop, int a,
                                        int b);

#endif
