/* Reads cells whose places are computed: as one vector if they are adjacent,
 * from a window if they prove to be near each other, and else one by one. */
#include "Emitter.h"

struct look_up {
  struct polly_emitter *e;
  const struct polly_cell *cell;
  LLVMValueRef start; /* the base, plus all that is the same in every lane */
  int count;          /* of the addends that are left */
  struct addend {
    LLVMValueRef places;
    long scale;
  } addends[POLLY_MAX_OPERANDS + 1];
  LLVMValueRef mask;
  int width;
};

static LLVMValueRef number_like(LLVMValueRef like, long number) {
  LLVMTypeRef type = LLVMTypeOf(like);
  int width = polly_lane_count(like);
  return polly_ramp(width > 1 ? LLVMGetElementType(type) : type, number, 0,
                    width);
}

static LLVMValueRef resized(const struct polly_emitter *e, LLVMValueRef value,
                            int bits) {
  return LLVMBuildIntCast2(e->builder, value,
                           polly_widened(LLVMIntTypeInContext(e->context, bits),
                                         polly_lane_count(value)),
                           true, "");
}

static LLVMValueRef scaled(const struct polly_emitter *e, LLVMValueRef value,
                           int bits, long scale) {
  value = resized(e, value, bits);
  return LLVMBuildMul(e->builder, value, number_like(value, scale), "");
}

static void add(struct look_up *l, LLVMValueRef places, long scale) {
  if (polly_lane_count(places) == 1)
    l->start = polly_advance(l->e, l->start, scaled(l->e, places, 64, scale));
  else
    l->addends[l->count++] = (struct addend){places, scale};
}

static LLVMValueRef one_by_one(const struct look_up *l) {
  struct polly_emitter *e = l->e;
  LLVMValueRef offsets = polly_ramp(e->i64, 0, 0, l->width);
  for (int i = 0; i < l->count; i++)
    offsets = LLVMBuildAdd(
        e->builder, offsets,
        scaled(e, l->addends[i].places, 64, l->addends[i].scale), "");
  if (l->mask)
    return polly_transfer_load_at(e, l->cell,
                                  polly_advance(e, l->start, offsets), l->width,
                                  polly_spread(e, l->mask, l->width));
  LLVMValueRef vector = NULL;
  for (int lane = 0; lane < l->width; lane++) {
    LLVMValueRef address =
        polly_advance(e, l->start, polly_lane(e, offsets, lane));
    vector = polly_insert(e, vector,
                          polly_transfer_load_at(e, l->cell, address, 1, NULL),
                          lane, l->width);
  }
  return vector;
}

/* Lane l of the result is the word that lane l of `picks` names, modulo the
 * width. The generic form of this falls apart if `picks` is hoisted. */
static LLVMValueRef permuted(const struct polly_emitter *e, LLVMValueRef words,
                             LLVMValueRef picks) {
  LLVMTypeRef type = LLVMTypeOf(picks);
  int count = polly_lane_count(picks) *
              (int)LLVMGetIntTypeWidth(LLVMGetElementType(type)) / 32;
  /* A long word is two short ones. */
  if (count > polly_lane_count(picks))
    picks = LLVMBuildAdd(e->builder, scaled(e, picks, 64, 2 + (2L << 32)),
                         number_like(picks, 1L << 32), "");
  LLVMValueRef operands[] = {
      LLVMBuildBitCast(e->builder, words, LLVMVectorType(e->i32, count), ""),
      LLVMBuildBitCast(e->builder, picks, LLVMVectorType(e->i32, count), "")};
  const char *name =
      count == 16 ? "llvm.x86.avx512.permvar.si.512" : "llvm.x86.avx2.permd";
  return LLVMBuildBitCast(e->builder, polly_intrinsic_of(e, name, operands, 2),
                          type, "");
}

/* A window is two vectors of words, each of one cell or of several small ones.
 */
static int word_bytes(const struct look_up *l) {
  return l->cell->reference->type.bytes < 4 ? 4
                                            : l->cell->reference->type.bytes;
}

/* `bytes` says where in the window each lane's cell lies, and `last` which of
 * the window's cells is the last that exists. */
static LLVMValueRef from_window(const struct look_up *l, LLVMValueRef window,
                                LLVMValueRef last, LLVMValueRef bytes) {
  struct polly_emitter *e = l->e;
  struct polly_type type = l->cell->reference->type;
  int word = word_bytes(l), cells = l->width * word / type.bytes;
  LLVMValueRef picks =
      LLVMBuildLShr(e->builder, bytes, number_like(bytes, word / 4 + 1), "");
  LLVMValueRef halves[2];
  last = resized(e, last, type.bits);
  for (int half = 0; half < 2; half++) {
    LLVMValueRef exists = LLVMBuildICmp(
        e->builder, LLVMIntSLE,
        polly_ramp(LLVMTypeOf(last), (long)half * cells, 1, cells),
        polly_spread(e, last, cells), "");
    LLVMValueRef own = polly_transfer_load_at(
        e, l->cell,
        polly_advance(e, window, polly_i64(e, (long)half * cells * type.bytes)),
        cells, exists);
    halves[half] = permuted(e, LLVMBuildFreeze(e->builder, own, ""), picks);
  }
  LLVMValueRef words =
      polly_select(e,
                   LLVMBuildICmp(e->builder, LLVMIntULT, picks,
                                 number_like(picks, l->width), ""),
                   halves[0], halves[1]);
  if (type.bytes < word) {
    LLVMValueRef within =
        LLVMBuildAnd(e->builder, bytes, number_like(bytes, word - 1), "");
    words =
        LLVMBuildLShr(e->builder, words, scaled(e, within, 8 * word, 8), "");
  }
  return LLVMBuildBitCast(e->builder, resized(e, words, type.bits),
                          LLVMVectorType(polly_scalar_type(e, type), l->width),
                          "");
}

/* If all lanes run and lie between the first and the last, then the cells
 * between those two exist. */
static LLVMValueRef near_each_other(const struct look_up *l) {
  struct polly_emitter *e = l->e;
  LLVMValueRef places = l->addends->places;
  long scale = l->addends->scale;
  int cell_bytes = l->cell->reference->type.bytes, word = word_bytes(l);
  if (LLVMGetIntTypeWidth(LLVMGetElementType(LLVMTypeOf(places))) < 32)
    places = resized(e, places, 32);
  places = LLVMBuildFreeze(e->builder, places, "");
  LLVMValueRef first = polly_lane(e, places, 0),
               last = polly_lane(e, places, l->width - 1);
  LLVMValueRef least = polly_intrinsic(e, "llvm.smin", first, last);
  LLVMValueRef span = LLVMBuildSub(
      e->builder, polly_intrinsic(e, "llvm.smax", first, last), least, "");
  span = polly_intrinsic(
      e, "llvm.umin", span,
      number_like(span, (2L * l->width * word - cell_bytes) / scale));
  LLVMValueRef apart =
      LLVMBuildSub(e->builder, places, polly_spread(e, least, l->width), "");
  LLVMValueRef fits =
      polly_both(e, l->mask,
                 LLVMBuildICmp(e->builder, LLVMIntULE, apart,
                               polly_spread(e, span, l->width), ""));
  struct polly_detour detour = polly_detour_begin(
      e, polly_intrinsic(e, "llvm.vector.reduce.and", fits, NULL));
  polly_expect(detour.branch, true);
  LLVMValueRef near =
      from_window(l, polly_advance(e, l->start, scaled(e, least, 64, scale)),
                  scaled(e, span, 32, scale / cell_bytes),
                  scaled(e, apart, 8 * word, scale));
  polly_detour_otherwise(e, &detour);
  struct polly_detour any = polly_detour_begin(
      e, l->mask ? polly_intrinsic(e, "llvm.vector.reduce.or",
                                   polly_spread(e, l->mask, l->width), NULL)
                 : NULL);
  return polly_detour_end(e, detour,
                          polly_detour_end(e, any, one_by_one(l), NULL), near);
}

LLVMValueRef polly_emit_look_up(struct polly_emitter *e,
                                const struct polly_step *step, int index,
                                struct polly_spot spot,
                                const LLVMValueRef *values, LLVMValueRef mask) {
  const struct polly_op *op = &step->work->ops[index];
  const struct polly_cell *cell = step->reads[index];
  struct look_up l = {e, cell, polly_base_of(e, cell), .mask = mask,
                      .width = spot.width};
  for (int i = 0; i < op->operand_count; i++)
    add(&l, values[op->operands[i]], cell->reference->access->scales[i]);
  bool is_adjacent = cell->layout == POLLY_ADJACENT && !l.count;
  if (is_adjacent)
    spot.width = 1;
  add(&l, polly_emit_formula(e, &step->indices[index], spot, e->i64), 1);
  /* An access with no lane on is slow if its page is missing. */
  if (is_adjacent && op->guard != POLLY_NONE)
    l.start =
        polly_select(e, polly_any(e, mask), l.start, polly_base_of(e, cell));
  if (is_adjacent)
    return polly_transfer_load_at(e, cell, l.start, l.width, mask);
  if (!l.count)
    return polly_transfer_load_at(e, cell, l.start, 1, polly_any(e, mask));
  struct polly_type type = cell->reference->type;
  return cell->layout == POLLY_NEAR && l.count == 1 && l.addends->scale > 0 &&
                 l.addends->scale % type.bytes == 0 &&
                 polly_can_pick(e->target, type, l.width)
             ? near_each_other(&l)
             : one_by_one(&l);
}

/* How many lanes are off at one end of the mask. */
static LLVMValueRef lanes_off(const struct look_up *l,
                              const char *count_zeros) {
  struct polly_emitter *e = l->e;
  LLVMValueRef bits =
      LLVMBuildBitCast(e->builder, polly_spread(e, l->mask, l->width),
                       LLVMIntTypeInContext(e->context, l->width), "");
  return resized(
      e,
      polly_intrinsic(e, count_zeros, bits,
                      LLVMConstNull(LLVMInt1TypeInContext(e->context))),
      32);
}

/* As in in[x / 2], one vector holds the cells of all lanes. Places are counted
 * in parts of a cell: the first lane is at `phase`, the next `slope` further.
 */
static LLVMValueRef repeated(const struct look_up *l,
                             const struct polly_formula *quotient,
                             struct polly_spot spot) {
  struct polly_emitter *e = l->e;
  LLVMBuilderRef builder = e->builder;
  struct polly_formula dividend = *quotient;
  long parts = quotient->divisor,
       slope = polly_formula_coefficient(quotient, POLLY_LANE);
  dividend.divisor = spot.width = 1;
  LLVMValueRef phase = LLVMBuildSub(
      builder, polly_emit_formula(e, &dividend, spot, e->i32),
      scaled(e, polly_emit_formula(e, quotient, spot, e->i32), 32, parts), "");
  LLVMValueRef last = LLVMBuildAdd(
      builder, phase, number_like(phase, slope * (l->width - 1)), "");
  LLVMValueRef exists = NULL;
  if (l->mask) {
    LLVMValueRef first = LLVMBuildAdd(
        builder, phase, scaled(e, lanes_off(l, "llvm.cttz"), 32, slope), "");
    last = LLVMBuildSub(builder, last,
                        scaled(e, lanes_off(l, "llvm.ctlz"), 32, slope), "");
    exists =
        polly_both(e, polly_any(e, l->mask),
                   LLVMBuildICmp(builder, LLVMIntSGE,
                                 polly_ramp(e->i32, parts - 1, parts, l->width),
                                 polly_spread(e, first, l->width), ""));
  }
  exists = polly_both(e, exists,
                      LLVMBuildICmp(builder, LLVMIntSLE,
                                    polly_ramp(e->i32, 0, parts, l->width),
                                    polly_spread(e, last, l->width), ""));
  LLVMValueRef cells = LLVMBuildFreeze(
      builder, polly_transfer_load_at(e, l->cell, l->start, l->width, exists),
      "");
  LLVMValueRef places =
      LLVMBuildAdd(builder, polly_spread(e, phase, l->width),
                   polly_ramp(e->i32, 0, slope, l->width), "");
  LLVMValueRef picks =
      resized(e, LLVMBuildUDiv(builder, places, number_like(places, parts), ""),
              8 * word_bytes(l));
  int bits = l->cell->reference->type.bits;
  LLVMValueRef words = resized(
      e,
      LLVMBuildBitCast(
          builder, cells,
          LLVMVectorType(LLVMIntTypeInContext(e->context, bits), l->width), ""),
      8 * word_bytes(l));
  return LLVMBuildBitCast(builder, resized(e, permuted(e, words, picks), bits),
                          LLVMTypeOf(cells), "");
}

LLVMValueRef polly_load_stretched(struct polly_emitter *e,
                                  const struct polly_cell *cell,
                                  struct polly_spot spot, LLVMValueRef mask) {
  const struct polly_formula *index = &cell->terms[cell->rank - 1].index;
  struct look_up l = {e, cell,
                      polly_address_of(e, cell, spot.copy, spot.lane, mask),
                      .mask = mask, .width = spot.width};
  const struct polly_formula *quotient =
      polly_formula_slow_quotient(index, POLLY_LANE);
  if (quotient)
    return repeated(&l, quotient, spot);
  LLVMValueRef columns = polly_emit_formula(e, index, spot, e->i64);
  columns =
      LLVMBuildSub(e->builder, columns,
                   polly_spread(e, polly_lane(e, columns, 0), spot.width), "");
  l.addends[l.count++] = (struct addend){columns, cell->reference->type.bytes};
  return near_each_other(&l);
}
