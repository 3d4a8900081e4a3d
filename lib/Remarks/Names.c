/* A name comes from a variable of the nest's own function if one holds the
 * value, and else from the text that a location points at. */
#include "../Analysis/Instruction.h"
#include "Spelling.h"
#include "polly/Debug.h"
#include <inttypes.h>
#include <string.h>

enum { MAX_VARIABLES = 32, MAX_USERS = 64, MAX_DEPTH = 3 };

struct namer {
  struct polly_sources *sources;
  struct polly_arena *arena;
  LLVMValueRef function;
  LLVMTargetDataRef layout;
  LLVMMetadataRef start; /* of the nest */
};

static struct namer namer_for(struct polly_sources *sources,
                              LLVMBasicBlockRef nest) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(nest));
  return (struct namer){sources, sources->arena, LLVMGetBasicBlockParent(nest),
                        LLVMGetModuleDataLayout(module),
                        polly_outside_library(polly_loop_ends(nest).start)};
}

enum fit { ANY_FUNCTION, A_MEMBER, EXACT };

static enum fit fit_of(const struct namer *n, const struct polly_variable *v) {
  if (!polly_share_frame(n->start, v->location))
    return ANY_FUNCTION;
  return v->is_part ? A_MEMBER : EXACT;
}

/* After `int j = i` a value has two names, and the first is its own. A
 * global would bring those of every function that points at it. */
static const char *variable(const struct namer *n, LLVMValueRef value,
                            enum fit least) {
  struct polly_variable all[MAX_VARIABLES];
  const struct polly_variable *best = NULL;
  int count = LLVMIsAConstant(value)
                  ? 0
                  : polly_debug_variables(value, all, MAX_VARIABLES);
  for (const struct polly_variable *v = all; v < all + count; v++)
    if (fit_of(n, v) >= least && !polly_is_in_library(v->location) &&
        (!best || fit_of(n, v) > fit_of(n, best) ||
         (fit_of(n, v) == fit_of(n, best) && v->line < best->line)))
      best = v;
  if (!best || strcmp(best->name, "this") != 0)
    return best ? best->name : NULL;
  return least == ANY_FUNCTION ? "*this" : NULL;
}

/* Passes append their own words after a dot, and clang puts a function's name
 * before those of its statics. */
static const char *symbol(const struct namer *n, LLVMValueRef value) {
  size_t length = 0;
  const char *name = LLVMGetValueName2(value, &length);

  if (!length || !strncmp(name, "indvars", strlen("indvars")) ||
      (LLVMIsAInstruction(value) && !LLVMIsAPHINode(value) &&
       !LLVMIsAAllocaInst(value)))
    return NULL;
  const char *dot = strchr(name, '.');
  if (dot && LLVMIsAGlobalVariable(value) && dot[1] > '9')
    name = dot + 1;
  name = polly_demangled(
      n->arena,
      polly_arena_printf(n->arena, "%.*s", (int)strcspn(name, "."), name));
  return *name ? name : NULL;
}

static const char *either(const char *a, const char *b) { return a ? a : b; }

static const char *any_name(const struct namer *n, LLVMValueRef value) {
  return either(variable(n, value, ANY_FUNCTION), symbol(n, value));
}

static const char *position(const struct namer *n, LLVMValueRef value) {
  int number = 0;
  for (; LLVMIsAArgument(value); value = LLVMGetPreviousParam(value))
    number++;
  return number ? polly_arena_printf(n->arena, "argument %d", number) : NULL;
}

const char *polly_name_variable(struct polly_sources *sources,
                                LLVMBasicBlockRef nest, LLVMValueRef value) {
  if (!sources)
    return NULL;
  struct namer n = namer_for(sources, nest);
  return any_name(&n, value);
}

static bool takes_steps(LLVMValueRef phi) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef next = LLVMGetIncomingValue(phi, i);
    if ((polly_opcode_of(next) == LLVMAdd || LLVMIsAGetElementPtrInst(next)) &&
        LLVMGetOperand(next, 0) == phi &&
        LLVMIsAConstantInt(LLVMGetOperand(next, 1)))
      return true;
  }
  return false;
}

const char *polly_name_loop(struct polly_sources *sources,
                            LLVMBasicBlockRef loop) {
  if (!sources)
    return NULL;
  struct namer n = namer_for(sources, loop);
  struct polly_spelling call = {0};
  const char *name = NULL;
  if (n.start != polly_loop_ends(loop).start)
    call = polly_spelling_at(sources, n.start);
  else if (!polly_is_in_library(n.start))
    name = polly_counter_at(sources, n.start);
  POLLY_EACH_PHI(phi, loop) {
    if (!name && takes_steps(phi))
      name = any_name(&n, phi);
  }
  if (name || !call.name || call.next != '(')
    return name;
  return polly_arena_printf(n.arena, "%s()", call.name);
}

/* Is it in `m(i, j)` or `m.at(i, j)`, rather than in some `f(m, i, j)`? */
static bool is_in_accessor(const struct namer *n, LLVMMetadataRef location,
                           struct polly_spelling text) {
  while (location &&
         !polly_share_frame(n->start, LLVMDILocationGetInlinedAt(location)))
    location = LLVMDILocationGetInlinedAt(location);
  return location && text.next == '(' &&
         (text.owner || !strcmp(polly_debug_function(location), "operator()"));
}

static bool leads_on(const struct namer *n, LLVMValueRef root,
                     LLVMValueRef from, LLVMValueRef user) {
  if (!LLVMIsAInstruction(user) ||
      LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) != n->function)
    return false;
  if (LLVMIsALoadInst(from) && from != root &&
      !(LLVMIsALoadInst(root) && polly_is_pointer(from)))
    return false;
  return LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user) ||
         LLVMIsALoadInst(user) || (from == root && LLVMIsAPHINode(user));
}

/* What the nest's function writes before a subscript of the array at `root`. */
static const char *subscripted(const struct namer *n, LLVMValueRef root) {
  LLVMValueRef users[MAX_USERS] = {root};
  for (int i = 0, count = 1; i < count; i++) {
    LLVMMetadataRef own = polly_location_of(users[i]);
    struct polly_spelling text =
        polly_spelling_at(n->sources, polly_seen_from(n->start, own));
    if (text.next == '[' && !LLVMIsACallInst(users[i]))
      return text.whole;
    if (i && is_in_accessor(n, own, text))
      return either(text.owner, text.whole);
    for (LLVMUseRef use = LLVMGetFirstUse(users[i]); use && count < MAX_USERS;
         use = LLVMGetNextUse(use))
      if (leads_on(n, root, users[i], LLVMGetUser(use)))
        users[count++] = LLVMGetUser(use);
  }
  return NULL;
}

static LLVMValueRef holder(const struct namer *n, LLVMValueRef load) {
  return polly_root(n->layout, LLVMGetOperand(load, 0)).pointer;
}

/* The variable that `value` is, or is loaded through. */
static const char *owner(const struct namer *n, LLVMValueRef value,
                         enum fit least) {
  const char *name =
      least == ANY_FUNCTION ? any_name(n, value) : variable(n, value, least);
  if (name || !LLVMIsALoadInst(value))
    return name || least != ANY_FUNCTION ? name : position(n, value);
  return owner(n, holder(n, value), least);
}

const char *polly_name_array(struct polly_sources *sources,
                             LLVMBasicBlockRef nest, LLVMValueRef pointer) {
  if (!sources)
    return NULL;
  struct namer n = namer_for(sources, nest);
  LLVMValueRef root = polly_root(n.layout, pointer).pointer;
  const char *name = variable(&n, root, EXACT);
  name = name ? name : subscripted(&n, root);
  name = name ? name : owner(&n, root, A_MEMBER);
  return name ? name : owner(&n, root, ANY_FUNCTION);
}

static const char *number(const struct namer *n, LLVMValueRef value, int depth);

static const char *sign_of(LLVMValueRef value) {
  static const char *const operators[] = {
      [LLVMAdd] = "+",  [LLVMSub] = "-",  [LLVMMul] = "*",   [LLVMUDiv] = "/",
      [LLVMSDiv] = "/", [LLVMURem] = "%", [LLVMSRem] = "%",  [LLVMShl] = "<<",
      [LLVMAnd] = "&",  [LLVMOr] = "|",   [LLVMLShr] = ">>", [LLVMAShr] = ">>"};
  static const char *const integers[] = {"==", "!=", ">",  ">=", "<",
                                         "<=", ">",  ">=", "<",  "<="};
  static const char *const reals[] = {
      NULL, "==", ">", ">=", "<", "<=", "!=", NULL};
  size_t opcode = polly_opcode_of(value);
  if (LLVMIsAICmpInst(value))
    return integers[LLVMGetICmpPredicate(value) - LLVMIntEQ];
  if (LLVMIsAFCmpInst(value)) /* ordered or not */
    return reals[LLVMGetFCmpPredicate(value) % LLVMRealUNO];
  return opcode < POLLY_LENGTH(operators) ? operators[opcode] : NULL;
}

static const char *arithmetic(const struct namer *n, LLVMValueRef value,
                              int depth) {
  const char *sign = depth ? sign_of(value) : NULL;
  if (!sign)
    return NULL;
  const char *left = number(n, LLVMGetOperand(value, 0), depth - 1);
  const char *right = number(n, LLVMGetOperand(value, 1), depth - 1);
  bool subtracts = *sign == '+' && right && *right == '-';
  return left && right
             ? polly_arena_printf(n->arena, "(%s %s %s)", left,
                                  subtracts ? "-" : sign, right + subtracts)
             : NULL;
}

static const char *number(const struct namer *n, LLVMValueRef value,
                          int depth) {
  int64_t constant = 0;
  if (polly_is_number(value, &constant))
    return polly_arena_printf(n->arena, "%" PRId64, constant);
  LLVMBool is_inexact = false;
  if (LLVMIsAConstantFP(value))
    return polly_arena_printf(n->arena, "%g",
                              LLVMConstRealGetDouble(value, &is_inexact));
  const char *name = variable(n, value, EXACT);
  if (name)
    return name;
  struct polly_spelling text = polly_spelling_at(
      n->sources, polly_seen_from(n->start, polly_location_of(value)));
  if (text.next == '(' && LLVMIsACallInst(value) &&
      !LLVMIsAIntrinsicInst(value))
    return polly_arena_printf(n->arena, "%s()", text.whole);
  if (text.whole && text.next != '(' && LLVMIsALoadInst(value))
    return polly_arena_printf(n->arena, "%s%s", text.whole,
                              text.next == '[' ? "[]" : "");
  if (LLVMIsACastInst(value) || LLVMIsAFreezeInst(value))
    return number(n, LLVMGetOperand(value, 0), depth);
  if ((name = arithmetic(n, value, depth)) || (name = any_name(n, value)))
    return name;
  /* LLVM may have shifted the counter that it kept. */
  if (LLVMIsAPHINode(value) && takes_steps(value) &&
      (name = polly_name_loop(n->sources, LLVMGetInstructionParent(value))))
    return polly_arena_printf(n->arena, "about %s", name);
  if (!LLVMIsALoadInst(value))
    return position(n, value);
  name = owner(n, holder(n, value), ANY_FUNCTION);
  return name && !LLVMIsAGlobalVariable(LLVMGetOperand(value, 0)) &&
                 !LLVMIsAAllocaInst(LLVMGetOperand(value, 0))
             ? polly_arena_printf(n->arena, "a part of %s", name)
             : name;
}

const char *polly_name_number(struct polly_sources *sources,
                              LLVMBasicBlockRef nest, LLVMValueRef value) {
  if (!sources)
    return NULL;
  if (polly_is_pointer(value))
    return polly_name_array(sources, nest, value);
  struct namer n = namer_for(sources, nest);
  return number(&n, value, MAX_DEPTH);
}
