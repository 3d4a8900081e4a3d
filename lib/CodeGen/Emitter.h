/* What the files that emit a plan share. */
#ifndef POLLY_EMITTER_H
#define POLLY_EMITTER_H
#include "CommitFunction.h"
#include "polly/Ast.h"
#include "polly/Bundle.h"
#include "polly/Emit.h"

enum { POLLY_MAX_LANES = 64, POLLY_MEMO_WORDS = 8 };

/* Some instances of a register tile: `width` lanes of one copy, or, in a row,
 * `width` copies of one lane. */
struct polly_spot {
  int copy, lane, width;
  int row_step; /* in a row, 1 or -1: from one copy to the next */
};

struct polly_key {
  uintptr_t words[POLLY_MEMO_WORDS];
};
#define POLLY_WORD(thing) ((uintptr_t)(thing))

struct polly_computed {
  const struct polly_amount *amount;
  LLVMValueRef value;
};

struct polly_slot {
  const struct polly_storage *storage;
  struct polly_spot spot;
  LLVMValueRef address;
};

/* What some cells hold, in the lanes of `mask`. */
struct polly_known {
  const struct polly_cell *cell; /* NULL once forgotten */
  struct polly_spot spot;
  LLVMValueRef value, mask;
  bool is_pending; /* not stored yet */
};

/* A value is a scalar if it is the same in all lanes, else a vector. A mask is
 * such a value of i1, or NULL for one that is always true. */
struct polly_emitter {
  const struct polly_site *site;
  struct polly_arena *arena;
  LLVMBuilderRef builder;
  LLVMContextRef context;
  LLVMModuleRef module;
  LLVMValueRef function;
  LLVMTypeRef i8, i32, i64, byte_pointer;
  LLVMValueRef variables[POLLY_MAX_VARIABLES];

  const struct polly_plan *plan;
  const struct polly_target *target;
  struct polly_team *team; /* in the function that each thread runs */
  /* If set, amounts are computed before this, ahead of every loop. */
  LLVMValueRef setup;
  POLLY_LIST(struct polly_computed) amounts;
  LLVMValueRef *scratch;  /* by storage */
  LLVMValueRef all_ones;  /* which LLVM cannot see */
  LLVMValueRef nowhere;   /* an address for accesses with no lane on */
  LLVMValueRef stack;     /* the buffer for small scratch */
  LLVMValueRef heap;      /* to be freed */
  LLVMValueRef *scopes;   /* alias scopes, by array and then by storage */
  LLVMValueRef *unscopes; /* and all the others */
  POLLY_LIST(struct polly_slot) slots;

  /* These describe the block being emitted. */
  const struct polly_ast *block;
  struct polly_memo_entry *memo;
  int memo_capacity, memo_count;
  POLLY_LIST(struct polly_known) known;
};

/* Values.c: small pieces of IR. */
struct polly_emitter polly_emitter_at(const struct polly_site *site);
LLVMTypeRef polly_scalar_type(const struct polly_emitter *e,
                              struct polly_type type);
LLVMTypeRef polly_widened(LLVMTypeRef type, int width);
int polly_lane_count(LLVMValueRef value);
LLVMValueRef polly_i64(const struct polly_emitter *e, long value);
/* The vector first, first + step, ... */
LLVMValueRef polly_ramp(LLVMTypeRef type, long first, long step, int width);
LLVMValueRef polly_spread(const struct polly_emitter *e, LLVMValueRef value,
                          int width);
LLVMValueRef polly_lane(const struct polly_emitter *e, LLVMValueRef value,
                        int lane);
/* A NULL `vector` is a new one of that width. */
LLVMValueRef polly_insert(const struct polly_emitter *e, LLVMValueRef vector,
                          LLVMValueRef value, int lane, int width);
/* In these two, `second` may be NULL. */
LLVMValueRef polly_slice(const struct polly_emitter *e, LLVMValueRef first,
                         LLVMValueRef second, int start, int width);
LLVMValueRef polly_shuffle(const struct polly_emitter *e, LLVMValueRef first,
                           LLVMValueRef second, const int *lanes, int width);
LLVMValueRef polly_concatenate(const struct polly_emitter *e,
                               const LLVMValueRef *vectors, int count);
LLVMValueRef polly_select(const struct polly_emitter *e, LLVMValueRef mask,
                          LLVMValueRef then, LLVMValueRef otherwise);
/* `second` may be poison where `first` is false. */
LLVMValueRef polly_both(struct polly_emitter *e, LLVMValueRef first,
                        LLVMValueRef second);
LLVMValueRef polly_any(struct polly_emitter *e, LLVMValueRef mask);
LLVMValueRef polly_intrinsic_of(const struct polly_emitter *e, const char *name,
                                LLVMValueRef *operands, int count);
LLVMValueRef polly_intrinsic(const struct polly_emitter *e, const char *name,
                             LLVMValueRef first, LLVMValueRef second);
/* x86 code that may touch any memory. `address` is its $0, and may be NULL. */
void polly_assembly(const struct polly_emitter *e, const char *code,
                    LLVMValueRef address);
LLVMValueRef polly_stack_slot(const struct polly_emitter *e, LLVMTypeRef type);
/* An integer with every bit set, which LLVM cannot fold. */
LLVMValueRef polly_hidden_ones(struct polly_emitter *e, LLVMTypeRef type);
LLVMBasicBlockRef polly_new_block(const struct polly_emitter *e,
                                  const char *name);
void polly_expect(LLVMValueRef branch, bool taken);
LLVMMetadataRef polly_metadata_node(const struct polly_emitter *e,
                                    const char *name, LLVMValueRef operand);

/* Code between these two runs only if the scalar mask is true. The result is
 * `value` if it ran and `otherwise` if not; both may be NULL. */
struct polly_detour {
  LLVMBasicBlockRef from, join;
  LLVMValueRef branch;
};
struct polly_detour polly_detour_begin(const struct polly_emitter *e,
                                       LLVMValueRef mask);
/* What follows runs only if the mask is false, and so `value` and `otherwise`
 * change roles. */
void polly_detour_otherwise(const struct polly_emitter *e,
                            struct polly_detour *detour);
LLVMValueRef polly_detour_end(const struct polly_emitter *e,
                              struct polly_detour detour, LLVMValueRef value,
                              LLVMValueRef otherwise);

/* Code between these two runs for `first`, `first + step`, ... up to `last`,
 * and at least once. Returns the counter, and the branch back. */
LLVMValueRef polly_count_begin(const struct polly_emitter *e,
                               LLVMValueRef first);
LLVMValueRef polly_count_end(const struct polly_emitter *e,
                             LLVMValueRef counter, LLVMValueRef step,
                             LLVMValueRef last, bool is_finished);

/* Memo.c: values already computed in this block. */
LLVMValueRef polly_recall(const struct polly_emitter *e, struct polly_key key);
LLVMValueRef polly_remember(struct polly_emitter *e, struct polly_key key,
                            LLVMValueRef value);
void polly_forget_all(struct polly_emitter *e);

/* Formulas.c. None of these adds a block. */
LLVMValueRef polly_emit_formula(struct polly_emitter *e,
                                const struct polly_formula *formula,
                                struct polly_spot spot, LLVMTypeRef type);
LLVMValueRef polly_emit_mask(struct polly_emitter *e,
                             const struct polly_condition *condition,
                             struct polly_spot spot);
/* `first` is above `last` if the range is empty. */
void polly_emit_range(struct polly_emitter *e, const struct polly_range *range,
                      LLVMValueRef *first, LLVMValueRef *last);
LLVMValueRef polly_emit_amount(struct polly_emitter *e,
                               const struct polly_amount *amount);
/* Has anything gone wrong since this was last asked? */
bool polly_formulas_have_failed(const struct polly_site *site);
static const struct polly_spot POLLY_ORIGIN = {.width = 1};

/* Scratch.c */
struct polly_scratch {
  LLVMValueRef memory;   /* NULL if there is no need for any */
  LLVMValueRef *offsets; /* by storage, for the first thread */
  LLVMValueRef stride;   /* from one thread's storage to the next one's */
};
/* The memory begins with `spare` bytes. Without threads, both are NULL. */
struct polly_scratch polly_scratch_acquire(struct polly_emitter *e,
                                           LLVMValueRef threads,
                                           LLVMValueRef spare,
                                           LLVMBasicBlockRef give_up);
void polly_scratch_assign(struct polly_emitter *e,
                          const struct polly_scratch *scratch,
                          LLVMValueRef thread);
LLVMValueRef polly_scratch_obtain(struct polly_emitter *e, LLVMValueRef bytes,
                                  LLVMBasicBlockRef give_up);
void polly_scratch_release(struct polly_emitter *e);
void polly_give_up_unless(const struct polly_emitter *e, LLVMValueRef condition,
                          LLVMBasicBlockRef give_up);

/* Scopes.c. A NULL cell stands for memory that nothing writes. */
void polly_scopes_prepare(struct polly_emitter *e);
LLVMValueRef polly_in_scope(const struct polly_emitter *e,
                            const struct polly_cell *cell, LLVMValueRef access);

/* Address.c */
/* The constant in one of a cell's subscripts, for the first lane of `spot`. */
long polly_cell_position(const struct polly_cell *cell, struct polly_spot spot,
                         int term);
LLVMValueRef polly_advance(const struct polly_emitter *e, LLVMValueRef pointer,
                           LLVMValueRef bytes);
LLVMValueRef polly_base_of(const struct polly_emitter *e,
                           const struct polly_cell *cell);
/* In one lane, and in all. Only where `mask` holds is it sure to exist. */
LLVMValueRef polly_address_of(struct polly_emitter *e,
                              const struct polly_cell *cell, int copy, int lane,
                              LLVMValueRef mask);
LLVMValueRef polly_addresses_of(struct polly_emitter *e,
                                const struct polly_cell *cell,
                                struct polly_spot spot, LLVMValueRef mask);
/* For the first instance. Null for a row, whose pointer may not exist. */
LLVMValueRef polly_first_address(struct polly_emitter *e,
                                 const struct polly_cell *cell);
bool polly_cell_has_rows(const struct polly_emitter *e,
                         const struct polly_cell *cell);
/* The part of a packed row's place that is not linear; see polly_rows. */
LLVMValueRef polly_packed_offset(const struct polly_emitter *e,
                                 LLVMValueRef row, long growth);
/* Bytes from one lane or copy to the next, or POLLY_FAR. */
long polly_cell_step(const struct polly_cell *cell, int offset);

/* Transfer.c: loads and stores, just as they are asked for. */
LLVMValueRef polly_transfer_load_pointer(struct polly_emitter *e,
                                         LLVMValueRef address,
                                         LLVMValueRef mask);
LLVMValueRef polly_transfer_load(struct polly_emitter *e,
                                 const struct polly_cell *cell,
                                 struct polly_spot spot, LLVMValueRef mask);
void polly_transfer_store(struct polly_emitter *e,
                          const struct polly_cell *cell, struct polly_spot spot,
                          LLVMValueRef value, LLVMValueRef mask);
/* `width` cells like `cell`: adjacent ones, or one at each of several
 * addresses. */
LLVMValueRef polly_transfer_load_at(struct polly_emitter *e,
                                    const struct polly_cell *cell,
                                    LLVMValueRef address, int width,
                                    LLVMValueRef mask);
/* `fields` are the cells from one lane up to the next, with NULL for a gap. */
void polly_transfer_load_span(struct polly_emitter *e,
                              const struct polly_cell *const *fields,
                              struct polly_spot spot, LLVMValueRef mask,
                              LLVMValueRef *values);
void polly_transfer_store_span(struct polly_emitter *e,
                               const struct polly_cell *const *fields,
                               struct polly_spot spot,
                               const LLVMValueRef *values, LLVMValueRef mask);
/* `row.width` adjacent cells of one lane, from `cell` on. */
LLVMValueRef polly_transfer_load_row(struct polly_emitter *e,
                                     const struct polly_cell *cell,
                                     struct polly_spot row, LLVMValueRef mask);
void polly_transfer_store_row(struct polly_emitter *e,
                              const struct polly_cell *cell,
                              struct polly_spot row, LLVMValueRef values,
                              LLVMValueRef mask);

/* LookUp.c: operation `index`, given the values of those before it. */
LLVMValueRef polly_emit_look_up(struct polly_emitter *e,
                                const struct polly_step *step, int index,
                                struct polly_spot spot,
                                const LLVMValueRef *values, LLVMValueRef mask);

/* For a cell of which `polly_is_stretched` holds. */
LLVMValueRef polly_load_stretched(struct polly_emitter *e,
                                  const struct polly_cell *cell,
                                  struct polly_spot spot, LLVMValueRef mask);

/* Prefetch.c: for an access of `bytes` at `address`, which is the cell's at
 * `spot`. They are negative if later iterations go down in memory. */
void polly_prefetch(struct polly_emitter *e, const struct polly_cell *cell,
                    struct polly_spot spot, LLVMValueRef address, long bytes);

/* Transpose.c: cells that are far apart by lane, and form a row in each. */
struct polly_matrix {
  const struct polly_cell *cell;
  struct polly_spot spot; /* of that cell's vector, which is the first column */
  int count;
  /* The columns are copies, each under the cell's guard. Otherwise they are the
   * cells that follow in memory, all under `mask`. */
  bool are_copies;
  LLVMValueRef mask;
};
/* How many copies move together; 0 if they form no row. */
int polly_transpose_count(const struct polly_emitter *e,
                          const struct polly_cell *cell);
void polly_transpose_load(struct polly_emitter *e, struct polly_matrix rows,
                          LLVMValueRef *columns);
void polly_transpose_store(struct polly_emitter *e, struct polly_matrix rows,
                           LLVMValueRef *columns);

/* Fields.c: the cells that move together with one, in the order of memory. */
struct polly_moved {
  int count; /* 0 if it moves alone */
  bool is_interleaved;
  const struct polly_cell *cells[POLLY_MAX_LANES]; /* NULL for a gap */
  LLVMValueRef values[POLLY_MAX_LANES];
};
/* Might others move with it? */
bool polly_is_field(const struct polly_emitter *e,
                    const struct polly_known *access);
/* Those that the block reads under the same conditions. */
struct polly_moved polly_fields_to_read(const struct polly_emitter *e,
                                        const struct polly_known *read);
void polly_fields_load(struct polly_emitter *e, const struct polly_known *read,
                       struct polly_moved *moved);
/* Stores it with those that are pending under the same mask, if there are any.
 */
void polly_fields_store(struct polly_emitter *e,
                        const struct polly_known *write);

/* Memory.c: reads and writes, with no cell moved more often than needed. */
LLVMValueRef polly_memory_read(struct polly_emitter *e,
                               const struct polly_cell *cell,
                               struct polly_spot spot, LLVMValueRef mask);
void polly_memory_write(struct polly_emitter *e, const struct polly_cell *cell,
                        struct polly_spot spot, LLVMValueRef value,
                        LLVMValueRef mask);
/* Stores what no later copy will replace or join; and all that is left. */
void polly_memory_end_copy(struct polly_emitter *e);
void polly_memory_flush(struct polly_emitter *e);

/* Registers.c: temporaries that never see memory. */
void polly_registers_declare(struct polly_emitter *e,
                             const struct polly_ast *declaration);
/* Is the loop's `storage` true for any instance? */
LLVMValueRef polly_registers_any(struct polly_emitter *e,
                                 const struct polly_ast *loop);
LLVMValueRef polly_registers_read(struct polly_emitter *e,
                                  const struct polly_storage *storage,
                                  struct polly_spot spot);
void polly_registers_write(struct polly_emitter *e,
                           const struct polly_storage *storage,
                           struct polly_spot spot, LLVMValueRef value,
                           LLVMValueRef mask);

/* Operation.c: operation `index`, given the values of those before it. */
LLVMValueRef polly_emit_operation(struct polly_emitter *e,
                                  const struct polly_work *work, int index,
                                  const LLVMValueRef *values,
                                  LLVMValueRef guard);

/* Ties.c: `source` on these operands, if it is a minnum or maxnum that might
 * now choose the other of two zeros. Else NULL. */
LLVMValueRef polly_emit_tie_keeping(const struct polly_emitter *e,
                                    LLVMValueRef source,
                                    const LLVMValueRef *operands);

/* RowSum.c: what all copies of the block's one step add to the cell that
 * operation `old` reads. NULL if the block is not of that form. */
LLVMValueRef polly_emit_row_sum(struct polly_emitter *e, int *old);

/* Pace.c: should the block's copies take each operation together? */
bool polly_goes_in_step(const struct polly_emitter *e);
/* If so, by how many operations each stays behind the one before. */
int polly_lag_of(const struct polly_step *step);

/* Body.c */
void polly_emit_block(struct polly_emitter *e, const struct polly_ast *block);

#endif
