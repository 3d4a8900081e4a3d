/* Values that statements hand to each other, and the building of statements. */
#ifndef POLLY_ANALYSIS_VARIABLE_H
#define POLLY_ANALYSIS_VARIABLE_H
#include "Model.h"

/* Where a statement stands. A copy on an edge that leaves a loop has a `block`
 * inside that loop, and a `loop` and `position` outside. */
struct point {
  int position;
  struct block *block;
  struct loop *loop;
};

/* An instruction that computes `value`, or a copy of it along `edge`. */
struct assignment {
  struct point point;
  LLVMValueRef value;
  const struct edge *edge;
};

/* Connected phis, with the values that feed them, as one temporary; or the
 * "snapshot" of a single value, taken where it is computed. */
struct variable {
  POLLY_LIST(LLVMValueRef) members;
  POLLY_LIST(struct assignment) assignments;
  bool is_snapshot;
  int array; /* POLLY_NONE until it is read */
};

/* Variable.c. */
struct variable *polly_new_variable(struct model *m, LLVMValueRef member);
void polly_find_variables(struct model *m);
struct variable *polly_snapshot(struct model *m, LLVMValueRef value);
/* The variable's temporary. Asking for it has its assignments modelled. */
int polly_temporary(struct model *m, struct variable *variable);
struct point polly_point_of(struct model *m, LLVMValueRef instruction);
/* May something at `write` run after `value` was last computed and before a
 * statement at `use` reads it? */
bool polly_intervenes(struct model *m, LLVMValueRef value, struct point write,
                      struct point use);
/* Is there a way between the two that does not pass `avoided` on the way? */
bool polly_leads_to(struct model *m, const struct block *from,
                    const struct block *to, const struct block *avoided);
/* Is an integer a function of the counters that operations can compute? */
bool polly_is_index(struct model *m, LLVMValueRef value,
                    const struct block *user);

/* What a statement is to do. */
struct task {
  struct point point;
  isl_set *domain;
  const struct edge *edge; /* on which it runs, if not in a block */
  LLVMValueRef value;      /* NULL for a memcpy */
  enum { OBTAIN, COMPUTE, COPY_VARIABLE, TEST_EDGE, TEST_BRANCH } method;
  const struct edge *tested;  /* is it taken, or would its branch take it? */
  const struct access *store; /* or else: */
  struct polly_access write;
  /* For calls that must set errno in order: a read that is only a dependence.
   */
  const struct polly_access *after;
  bool unconditional;
};

/* Statement.c. */
bool polly_add_statement(struct model *m, struct task task);

/* Results.c. */
bool polly_add_results(struct model *m);

/* One statement under construction. */
struct builder {
  struct model *m;
  struct point point;
  struct polly_statement statement;
  struct polly_table values, predicates; /* to operations */
  /* An access that has several functions in the domain; it must be split. */
  const struct access *divided;
};

/* Operation.c. Each returns an operation. `polly_compute` repeats an
 * instruction, where `polly_obtain` may read a temporary instead. */
int polly_obtain(struct builder *b, LLVMValueRef value);
int polly_compute(struct builder *b, LLVMValueRef instruction);
/* Is `value` best taken from the check? */
bool polly_is_hoistable(struct model *m, LLVMValueRef value);
int polly_read_variable(struct builder *b, struct variable *variable);
int polly_read_memory(struct builder *b, const struct access *access);
int polly_op_add(struct builder *b, enum polly_opcode opcode, LLVMTypeRef type,
                 int origin, int count, const int *operands);
struct polly_access polly_memory_access(struct builder *b,
                                        const struct access *access);
struct polly_access polly_variable_access(struct model *m,
                                          struct variable *variable);

bool polly_share_array(const struct access *a, const struct access *b);

/* Number.c. The first is for a value of which `polly_is_index` holds. */
int polly_index_number(struct builder *b, LLVMValueRef value, LLVMTypeRef type);
/* The operation, still without its access. Fills in the scales of `read`. */
int polly_look_up(struct builder *b, const struct access *lookup,
                  struct polly_access *read);

/* EarlyExit.c. The i1 temporaries of a loop that may end early. */
struct flags {
  struct variable *alive;
  POLLY_LIST(struct variable *) taken; /* by exit */
};
bool polly_add_flags(struct model *m, struct nest *nest);
int polly_read_alive(struct builder *b, struct nest *nest);
int polly_read_taken(struct builder *b, const struct edge *exit);

/* Arms.c. */
bool polly_is_in_all_arms(struct model *m, const struct access *load);
void polly_merge_arms(struct model *m);
int polly_value_of_arms(struct builder *b, const struct access *last);

/* Width.c. As in `struct polly_op`. */
int polly_value_bits(struct model *m, LLVMValueRef value);
struct bounds polly_value_range(struct model *m, LLVMValueRef value);

/* Contraction.c: the operation for a product or a sum that may be fused, else
 * POLLY_NONE. */
int polly_contraction(struct builder *b, LLVMValueRef instruction);
/* Magnitude.c: see `polly_op.magnitudes`. */
unsigned polly_maximized_magnitudes(LLVMValueRef value);

/* Predicate.c. Each returns an i1 operation, or POLLY_NONE for true. */
int polly_block_predicate(struct builder *b, const struct block *block);
int polly_edge_predicate(struct builder *b, const struct edge *edge);
/* Given that the branch is reached. */
int polly_branch_predicate(struct builder *b, const struct edge *edge);
int polly_test(struct builder *b, isl_set *set);
/* An operation for a predicate, even if it is true. */
int polly_truth(struct builder *b, int predicate);
bool polly_edge_is_guarded(struct model *m, const struct edge *edge);

#endif
