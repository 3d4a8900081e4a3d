/* One attempt to model a run of loop nests; docs/model.md has the method.
 *
 * While it lasts, every isl set has `dimensions` counters, of which a block
 * uses those of its loops. Sets that functions return are borrowed unless they
 * are marked, and NULL after isl has failed. */
#ifndef POLLY_ANALYSIS_MODEL_H
#define POLLY_ANALYSIS_MODEL_H
#include "Graph.h"
#include "Instruction.h"
#include "polly/Detect.h"

enum {
  MAX_INSTRUCTIONS = 4000,
  MAX_WRITES = 160,
  MAX_STATEMENTS = 400,
  MAX_CASES = 24,        /* of the stores in one loop */
  MAX_OPERATIONS = 1500, /* of one statement */
  MAX_PARAMETERS = 24,
  MAX_DISJUNCTS = 8,
  /* In one piece. isl's quota counts steps, and more would make each huge. */
  MAX_DIVISIONS = 4,
  MAX_RECURSION = 400,
};

/* The byte offsets of pointers that are followed one after the other. */
struct path {
  int levels;
  polly_poly at[POLLY_MAX_HOPS];
};

/* What must hold, where a value is used, for its term to be right. */
struct need {
  enum {
    NEED_BOTH,
    NEED_RANGE,
    NEED_VALUE,
    NEED_EQUAL,
    NEED_FRESH,
    NEED_LENGTH
  } kind;
  /* BOTH: either may be NULL. They matter only in `when`, if there is one, and
   * at `block` rather than at the use, if there is one. */
  struct need *left, *right;
  isl_set *when;
  struct block *block;
  /* RANGE: low <= number <= high. */
  polly_poly number;
  int64_t low, high;
  /* VALUE: the check computes `value`. EQUAL: and finds it to be `other`.
   * FRESH: `value` is still stored `number` bytes past `other`.
   * LENGTH: each row that `path` leads to from `other`, with its end `high`
   * bytes further on, has the length that is the origin `low`; `value` asks. */
  LLVMValueRef value, other;
  struct path path;
  /* BOTH, if `number` is its term's: this is enough for the low 32 bits. */
  struct need *for_low_half;
  const isl_set *met_in;
};

/* An invariant pointer plus an offset, in some iterations. */
struct choice {
  isl_set *when;
  LLVMValueRef base;
  polly_poly offset;
};

/* An integer that is congruent to `number`, modulo 2 to its width, or a pointer
 * that lies `number` bytes past `base` or one of `choices`; or past where
 * `path` leads from there. */
struct term {
  polly_poly number; /* NULL: there is no such form, because of `culprit` */
  LLVMValueRef culprit;
  bool is_signed, is_unsigned; /* read that way, it equals `number` */
  LLVMValueRef base;
  struct path path;
  POLLY_LIST(struct choice) choices;
  struct need *needs;
};

/* Where an i1 may be true and where it may be false. */
struct condition {
  isl_set *holds, *fails;
  bool exact; /* otherwise it also depends on data */
  struct need *needs;
};

/* When control gets somewhere, given that an iteration of the innermost loop
 * around it has begun. */
struct reach {
  isl_set *set;
  bool on_data; /* `set` is only a bound */
};

/* A loop of the region. */
struct nest {
  struct loop *loop;
  struct edge *entering, *back;
  POLLY_LIST(struct edge *) exits;
  int end_position;
  int id;           /* in the scop */
  int extra_depth;  /* the loops, with the next ids, that it was split into */
  int period;       /* after which addresses repeat; 0 if they do not */
  polly_poly phase; /* the counter's value where a period begins, or NULL */
  LLVMValueRef phi; /* the source's counter, if any */
  bool negated;     /* our counter is minus that */
  polly_poly only_value; /* of the counter, if the inner loop does its work */
  bool ends_early;       /* perhaps, because of its data */
  struct flags *flags;
  struct term first, last; /* of our counter */
};

/* A block of the region. */
struct place {
  struct block *block;
  /* Not the edges that are assumed away; `in` has no back edge. */
  POLLY_LIST(struct edge *) in, out;
  bool settled; /* `in` is complete */
  /* Within the loop around it, with inner loops seen as their headers. */
  struct block *dominator;
  bool follows_dominator; /* runs whenever that does */
  struct reach reach;     /* for a header, within the parent loop */
  isl_set *domain;
  struct nest *nest; /* for a header */
  int stamp;
};

/* One affine function of an access, for the iterations in `when`. */
struct piece {
  isl_set *when;
  int array;
  isl_multi_aff *subscripts; /* NULL for a look-up */
};

struct access {
  LLVMValueRef instruction, pointer;
  struct block *block;
  bool is_write;
  LLVMTypeRef type;
  int alignment;
  struct term address;
  /* A memset or memcpy gets loops of its own, from `first_loop` on. */
  int extra_depth, first_loop;
  isl_set *domain;
  bool grouped;
  /* Of stores to one cell in all arms of the test that ends `fork`, the last
   * stands for the others. */
  struct block *fork;
  const struct access *merged_into;
  POLLY_LIST(struct piece) pieces;
};

/* A write, or one of the choices of its address. */
struct store {
  const struct access *access;
  const struct polly_stored *stored;
  int array;
  isl_set *when, *domain; /* as in a reference */
  const polly_poly *subscripts;
};

struct atom {
  isl_pw_aff *function;
  int divisions;
};

struct placed {
  int position;
  const struct block *block;
  struct polly_statement statement;
};

struct bounds {
  bool has_low, has_high;
  int64_t low, high;
};

/* An invariant that is likely to equal `likely`. Without that, it is likely to
 * be small: a stride, or else a dilation. */
struct guess {
  LLVMValueRef value, likely;
  int64_t factor; /* of `likely` */
  bool is_stride;
};

enum progress { UNSEEN, UNDER_WAY, KNOWN };

/* What is known of a value. */
struct fact {
  int position; /* even, and growing in the order of the blocks */
  enum progress term_progress, invariant_progress;
  struct term term;
  struct condition condition;
  LLVMValueRef invariant;
  struct bounds range;
  bool hoisted; /* the check has been told to compute it */
  /* Origin indices, plus one. A switch has an `equality` to test its cases. */
  int pattern, leaf, equality;
  struct access *read, *write;
  struct variable *variable, *snapshot;
};

struct model {
  struct polly_arena *arena;
  isl_ctx *ctx;
  struct graph *graph;
  const struct polly_detect_settings *settings;
  LLVMTargetDataRef layout;
  LLVMContextRef llvm;
  struct polly_scop *scop;
  struct polly_origin *origin;
  struct polly_refusal refusal; /* the first one */
  bool takes_hint;              /* it is also the latest */
  int recursion, stamp;

  /* Guess.c */
  POLLY_LIST(struct guess) steps;

  struct polly_table guesses; /* from invariants to their guess */
  bool is_version; /* other values of `steps` get a model of their own */

  /* Region.c */
  struct loop *start;
  struct block *exit;
  POLLY_LIST(struct block *) blocks;
  POLLY_LIST(struct loop *) nests; /* the outermost loops */
  struct polly_table places, facts;
  POLLY_LIST(LLVMValueRef) loads, stores; /* for Invariant.c */
  int outside_loads;
  POLLY_LIST(LLVMValueRef) cells; /* loads whose cells no store may reach */

  /* Affine.c */
  int dimensions;
  isl_space *space;
  isl_set *universe;
  POLLY_LIST(struct atom) atoms;
  int halves[POLLY_MAX_DEPTH]; /* for Packed.c */
  POLLY_LIST(struct polly_span *) spans;
  POLLY_LIST(const char *) names;

  isl_set *context;
  POLLY_LIST(struct access *) accesses;

  POLLY_LIST(struct store) written;
  struct polly_table bound_needs;          /* for Lookup.c */
  struct polly_table occasions;            /* from a domain to its parameters */
  POLLY_LIST(struct variable *) variables; /* those that are read */
  POLLY_LIST(struct placed) statements;
};

/* Model.c. Records the first refusal, and returns false. */
bool polly_refuse(struct model *m, LLVMValueRef location, const char *name,
                  const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Adds to the refusal just made what would help, and returns false. */
bool polly_hint(struct model *m, const char *hint);
bool polly_model_build(struct model *m);
struct fact *polly_fact(struct model *m, LLVMValueRef value);
enum errno_effect polly_errno_effect(struct model *m, LLVMValueRef value);
int polly_origin_add(struct model *m, LLVMValueRef value,
                     enum polly_recipe_kind kind, polly_poly number);
/* The origin of an invariant, and that of a value that is only a pattern. */
int polly_leaf(struct model *m, LLVMValueRef value);
int polly_pattern(struct model *m, LLVMValueRef value);
int polly_number(struct model *m, polly_poly number);
/* A new invariant. The check fails if the division leaves a remainder. */
polly_poly polly_exact_quotient(struct model *m, polly_poly dividend,
                                polly_poly divisor);
/* If `origin` is such a quotient of a loaded stride by a constant: that stride.
 * Else POLLY_NONE. */
int polly_divided_stride(struct model *m, int origin, int64_t *divisor);
/* Rounded down. For either, the check fails if the divisor is not positive. */
polly_poly polly_floor_quotient(struct model *m, polly_poly dividend,
                                polly_poly divisor);
polly_poly polly_power_of_two(struct model *m, polly_poly exponent);
struct polly_type polly_type_of(struct model *m, LLVMTypeRef type);
/* `prefix` and the IR's name if that is wanted, else `prefix` and `number`. */
const char *polly_unique_name(struct model *m, const char *prefix,
                              LLVMValueRef value, int number);

/* Region.c. Finds at most `limit` nests from `m->start` on. */
bool polly_region_select(struct model *m, int limit);
/* NULL outside the region. The block after it has a place if it has phis. */
struct place *polly_place(const struct model *m, const struct block *block);
struct nest *polly_nest(const struct model *m, const struct loop *loop);
bool polly_is_inside(const struct model *m, LLVMValueRef value);
/* How many loops of the region lie around `loop`'s blocks? */
int polly_depth(const struct model *m, const struct loop *loop);
/* `value` without phis that have only one way in. */
LLVMValueRef polly_resolve(const struct model *m, LLVMValueRef value);
/* Where a value for `phi` is copied, on its way along `edge`. */
int polly_edge_position(struct model *m, const struct edge *edge,
                        LLVMValueRef phi);

/* Screen.c. Refuses what no model can hold; neither needs isl. */
bool polly_screen_block(struct model *m, const struct block *block);
bool polly_screen_loop(struct model *m, struct nest *nest);
/* Says why `term` has no form, as the end of a sentence about it. */
const char *polly_explain(struct model *m, LLVMValueRef culprit);
const char *polly_array_name(struct model *m, LLVMValueRef pointer);

/* Invariant.c. If `value` is fixed during the region, provided that the check
 * passes: the one value that stands for it and its equals. Otherwise NULL. */
LLVMValueRef polly_invariant(struct model *m, LLVMValueRef value);
void polly_find_earlier_loads(struct model *m);
bool polly_same_cell(struct model *m, LLVMValueRef a, LLVMValueRef b);
/* Has the check compute an invariant; or what `load` would read at the start
 * of the region. */
bool polly_hoist(struct model *m, LLVMValueRef value);
/* Is `value` invariant with no load or trap of the region in it? */
bool polly_is_free_invariant(struct model *m, LLVMValueRef value);
bool polly_can_hoist(struct model *m, LLVMValueRef value);

/* Affine.c. The varying variables of polynomials are counters, and "atoms":
 * piecewise quasi-affine functions of them. */
void polly_affine_begin(struct model *m);
polly_poly polly_counter(struct model *m, int depth);
polly_poly polly_atom(struct model *m, __isl_take isl_pw_aff *function);
int polly_add_atom(struct model *m, struct atom atom); /* gives its variable */
__isl_give isl_pw_aff *polly_affine(struct model *m, polly_poly p);
__isl_give isl_aff *polly_first_piece(__isl_take isl_pw_aff *function);
/* Has it few enough pieces, each with few enough divisions? */
bool polly_is_tractable(isl_set *set, int pieces);
bool polly_fits_isl(polly_poly p);
/* Is `set` bounded by the parameter of the first monomial of `p`? */
bool polly_involves(struct model *m, isl_set *set, polly_poly p);
/* The deepest loop whose counter `p` involves, through atoms or at all. */
int polly_atom_depth(struct model *m, polly_poly p);
int polly_poly_depth(struct model *m, polly_poly p);
/* The fixed variables of the first monomial that is not affine, or NULL. */
polly_poly polly_first_cofactor(polly_poly p);
/* Takes out of `p` an affine function times a fixed factor, such that no
 * counter is in both that and the rest. An affine `p` goes whole. */
polly_poly polly_take_product(polly_poly *p, polly_poly *factor);
polly_poly polly_choose(struct model *m, isl_set *when, polly_poly a,
                        polly_poly b);
__isl_give isl_set *polly_non_negative(struct model *m, polly_poly p);
/* Where the counter at `depth` is from 0 to below `count`. */
__isl_give isl_set *polly_counting_to(struct model *m, int depth,
                                      polly_poly count);
struct polly_stretch polly_interval(struct model *m, isl_set *domain,
                                    polly_poly p);
/* The bounds of `p` in `domain` that are plain numbers. */
struct bounds polly_bounds(struct model *m, isl_set *domain, polly_poly p);

/* Term.c. The value as `user` sees it, after any loops that it has left. */
struct term polly_term(struct model *m, LLVMValueRef value,
                       const struct block *user);
struct term polly_no_term(LLVMValueRef culprit);
struct term polly_leaf_term(struct model *m, LLVMValueRef value);
/* `t`, provided that the invariant `value` is `number`. */
struct term polly_given(struct model *m, LLVMValueRef value, int64_t number,
                        struct term t);
struct term polly_as_signed(struct model *m, struct term t, unsigned bits);
struct term polly_as_unsigned(struct model *m, struct term t, unsigned bits);
/* LLVM widens counters that may be negative by zero extension if it will use
 * only their low half. That half needs less than the whole. */
struct need *polly_low_needs(struct term t);
struct term polly_with_low_needs(struct model *m, struct term t,
                                 struct need *low);
/* Do the two differ only in `number`? True of any two integers. */
bool polly_same_object(struct term a, struct term b);
/* `a` plus `factor` times the integer `b`. */
struct term polly_term_add(struct model *m, struct term a, struct term b,
                           int64_t factor);
struct term polly_term_choose(struct model *m, isl_set *when, struct term a,
                              struct term b);
struct term polly_displace(struct model *m, struct term pointer,
                           LLVMValueRef gep);

/* Arithmetic.c. Terms of integer instructions. */
struct term polly_integer_term(struct model *m, LLVMValueRef instruction);

/* Induction.c. */
struct term polly_header_term(struct model *m, LLVMValueRef phi);
/* A counter of a loop around the region, in terms of another of that loop. */
struct term polly_outer_counter_term(struct model *m, LLVMValueRef phi);
struct term polly_first(struct model *m, struct nest *nest);
bool polly_choices_vary(struct model *m, struct term t, int depth);
struct term polly_leave_loops(struct model *m, struct term t,
                              struct block *from, const struct block *to);

/* Packed.c. The sum 0 + 1 + ... + (c - 1) for the counter c at `depth`. */
polly_poly polly_triangle(struct model *m, int depth);
/* Takes a multiple of such a sum out of `p`, and gives its depth; or 0. */
int polly_take_triangle(struct model *m, polly_poly *p, int64_t *factor);
/* Is `p` linear but for one such multiple? */
bool polly_is_packed(struct model *m, polly_poly p);
polly_poly polly_without_squares(struct model *m, polly_poly p);
/* Half of what is taken to be even; NULL if its varying part may be odd. */
polly_poly polly_halve(struct model *m, polly_poly p);

/* Table.c. */
bool polly_same_path(struct path a, struct path b);
/* Of the entries that `offset` steps through: their size, as a divisor of
 * `others`; where in one it points; and to which. */
int64_t polly_entry_size(polly_poly offset, int64_t others);
int64_t polly_entry_field(polly_poly offset, int64_t size);
polly_poly polly_entry_index(polly_poly offset, int64_t size);
/* Can the check go through just those entries with a loop for each level? */
bool polly_picks_box(struct model *m, isl_set *domain,
                     const polly_poly *subscripts, int levels);
/* Does `load`, or one like it in another arm, run throughout its domain? */
bool polly_surely_runs(struct model *m, const struct access *load);
/* If the invariant `pointer` was loaded from the table at `base`: that row. */
struct term polly_as_row(struct model *m, struct term pointer,
                         LLVMValueRef base);

/* RowLength.c. If two pointers are the ends of a row of a table: its length in
 * bytes, which is taken to be the same for all rows, and not 0. */
struct term polly_row_length(struct model *m, LLVMValueRef end,
                             LLVMValueRef begin, LLVMValueRef user);
bool polly_meet_length(struct model *m, const struct need *need);

/* Rotation.c. A header phi or a load that goes round a few pointers. */
struct term polly_rotating_term(struct model *m, LLVMValueRef value);
/* A header phi that goes round a few numbers, as in `plane = 1 - plane`. */
struct term polly_cycling_term(struct model *m, LLVMValueRef phi);

/* Condition.c. */
struct condition polly_condition(struct model *m, LLVMValueRef value,
                                 const struct block *user);
struct condition polly_edge_condition(struct model *m, const struct edge *edge);
/* Has the check make sure that `edge` is not taken. */
bool polly_rule_out(struct model *m, const struct edge *edge);

/* Domain.c. */
bool polly_find_domains(struct model *m);
/* For an edge that leaves a loop, within the parent loop. */
struct reach polly_passage(struct model *m, const struct edge *edge);
/* The loop in which `polly_passage` holds, and its iterations that take it. */
struct loop *polly_edge_loop(const struct edge *edge);
isl_set *polly_edge_domain(struct model *m, const struct edge *edge);

bool polly_is_guarded(struct model *m, const struct block *block);
/* The last value of a loop's counter. */
struct term polly_last(struct model *m, struct nest *nest);
/* Parameters for which the first pass through its loops comes to `block`. */
isl_set *polly_first_pass(struct model *m, const struct block *block);

/* Premise.c. */
struct need *polly_need(struct model *m, struct need need);
struct need *polly_need_both(struct model *m, struct need *a, struct need *b);
struct need *polly_need_when(struct model *m, struct need *need, isl_set *when);
struct need *polly_need_at(struct model *m, struct need *need,
                           struct block *block);
struct need *polly_need_range(struct model *m, polly_poly number, int64_t low,
                              int64_t high);
struct need *polly_need_equal(struct model *m, LLVMValueRef value,
                              int64_t number);
/* `p` in `domain`, as the check can bound it. */
bool polly_sum_of(struct model *m, isl_set *domain, polly_poly p,
                  polly_sum *sum);
/* Turns `needs` into premises, for their use by `user` in `domain`. */
bool polly_meet(struct model *m, struct need *needs, isl_set *domain,
                LLVMValueRef user);
/* Assumes that the parameters leave `bad` empty; false if they cannot. */
bool polly_assume_empty(struct model *m, __isl_take isl_set *bad,
                        LLVMValueRef user, bool simplifies);
void polly_premise_add(struct model *m, struct polly_premise premise,
                       LLVMValueRef user);

/* Access.c, Shape.c, Footprint.c. */
bool polly_find_accesses(struct model *m);
bool polly_is_written(struct model *m, LLVMValueRef base);
/* The parameters for which `domain` is not empty; NULL if that is all. */
isl_set *polly_occasion(struct model *m, isl_set *domain);

struct polly_footprint polly_cell_footprint(struct model *m, LLVMValueRef load);

/* Rivals.c. */
bool polly_may_overlap(struct model *m, const struct polly_footprint *a,
                       const struct polly_footprint *b);
bool polly_find_rivals(struct model *m);
bool polly_fears_overlap(struct model *m);

/* Allocation.c. */
bool polly_is_work_array(struct model *m, LLVMValueRef pointer);
/* Does `call` allocate or free one? */
bool polly_manages_work_array(struct model *m, LLVMValueRef call);
bool polly_add_work_array(struct model *m, LLVMValueRef allocation);

/* Likely.c. Does the check rule out `edge`, so that the region omits it? */
bool polly_is_assumed_away(struct model *m, const struct edge *edge);
/* Is the other operand of `maximum` likely to be at least `floor`? */
bool polly_is_idle_maximum(struct model *m, LLVMValueRef maximum,
                           int64_t floor);
/* Of an invariant test whether a size is zero: what the check is to find. */
bool polly_likely_outcome(struct model *m, LLVMValueRef test, bool *outcome);

/* EarlyExit.c. */
bool polly_may_end_early(struct model *m, const struct loop *loop);

/* Guess.c. */
void polly_find_steps(struct model *m);
/* Asks for a version in which the sizes with these origins are equal. */
void polly_propose_equal(struct model *m, int x, int y);
void polly_adopt_guess(struct model *m, struct guess guess);
/* Makes `m` that version of `general`; false if only the general one is left.
 */
bool polly_guess(struct model *m, const struct model *general, int version);

/* Hazard.c. */
bool polly_find_hazards(struct model *m);

/* Turns.c. Returns a store for which it finds no turn, or NULL. */
const struct store *polly_find_turns(struct model *m);

/* Statement.c. */
bool polly_find_statements(struct model *m);

/* Unroll.c. Unrolls each loop by its period. */
void polly_unroll_periods(struct model *m);
void polly_drop_collapsed_loops(struct model *m);

/* Finish.c. */
void polly_rank_temporaries(struct model *m);
bool polly_finish(struct model *m);

#endif
