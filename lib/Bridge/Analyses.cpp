#include "polly/Analyses.h"
#include "AnalysesCompat.h"
#include "Host.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
using namespace llvm;

static LLVMBasicBlockRef headerOf(const Loop *L) {
  return L ? wrap(L->getHeader()) : nullptr;
}

static Loop *loopOf(polly_host *Host, LLVMBasicBlockRef Block) {
  return Host->Analyses.getResult<LoopAnalysis>(*unwrap(Block)->getParent())
      .getLoopFor(unwrap(Block));
}

LLVMBasicBlockRef polly_ir_loop_of(polly_host *Host, LLVMBasicBlockRef Block) {
  return headerOf(loopOf(Host, Block));
}

LLVMBasicBlockRef polly_ir_parent_loop(polly_host *Host,
                                       LLVMBasicBlockRef Header) {
  return headerOf(loopOf(Host, Header)->getParentLoop());
}

// The host's own analysis would remember our questions, and might then give
// other answers to the passes that follow.
void polly_ir_most_steps(polly_host *Host, const LLVMBasicBlockRef *Blocks,
                         int Count, unsigned *Steps) {
  Function &F = *unwrap(Blocks[0])->getParent();
  polly_host Own{F, Host->Analyses};
  ScalarEvolution Evolution(F, Own.library(), Own.get<AssumptionAnalysis>(),
                            Own.dominators(), Own.loops());
  for (int I = 0; I < Count; I++) {
    Loop *L = loopOf(Host, Blocks[I]);
    Steps[I] = headerOf(L) == Blocks[I]
                   ? Evolution.getSmallConstantMaxTripCount(L)
                   : 0;
  }
}

bool polly_ir_dominates(polly_host *Host, LLVMBasicBlockRef A,
                        LLVMBasicBlockRef B) {
  return Host->dominators().dominates(unwrap(A), unwrap(B));
}

polly_flags polly_ir_flags(LLVMValueRef InstructionRef) {
  const auto *I = unwrap<Instruction>(InstructionRef);
  bool MayWrap = isa<OverflowingBinaryOperator>(I),
       IsFloat = isa<FPMathOperator>(I);
  return {MayWrap && I->hasNoSignedWrap(),
          MayWrap && I->hasNoUnsignedWrap(),
          compat::isNonNegative(I),
          compat::isDisjoint(I),
          IsFloat && I->hasAllowReassoc(),
          IsFloat && I->hasNoNaNs() && I->hasNoSignedZeros(),
          IsFloat && I->hasAllowContract()};
}

bool polly_ir_do_the_same(LLVMValueRef a, LLVMValueRef b) {
  const auto *first = unwrap<Instruction>(a), *second = unwrap<Instruction>(b);
  const auto *call = dyn_cast<CallBase>(first);
  return first->isSameOperationAs(second) &&
         first->hasSameSubclassOptionalData(second) &&
         (!call || call->getCalledOperand() ==
                       cast<CallBase>(second)->getCalledOperand());
}

int polly_ir_alignment(LLVMValueRef Access, int Operand) {
  const auto *Call = dyn_cast<CallBase>(unwrap(Access));
  Align Known = Call ? Call->getParamAlign(Operand).valueOrOne()
                     : getLoadStoreAlignment(unwrap(Access));
  return static_cast<int>(std::min<uint64_t>(Known.value(), 4096));
}

bool polly_ir_is_speculatable(LLVMValueRef InstructionRef) {
  return isSafeToSpeculativelyExecute(unwrap<Instruction>(InstructionRef));
}

bool polly_ir_is_pure_call(LLVMValueRef CallRef) {
  const auto *Call = unwrap<CallBase>(CallRef);
  return Call->doesNotAccessMemory() && Call->doesNotThrow() &&
         Call->willReturn() && !Call->isConvergent() &&
         !Call->cannotDuplicate() && !Call->hasOperandBundles();
}

bool polly_ir_is_library_call(polly_host *Host, LLVMValueRef Call) {
  LibFunc Function;
  return Host->library().getLibFunc(*unwrap<CallBase>(Call), Function) &&
         Host->library().has(Function) &&
         unwrap<CallBase>(Call)->getCalledFunction()->isDeclarationForLinker();
}

bool polly_ir_has_vector_routine(polly_host *Host, LLVMValueRef Call) {
  const Function *Callee = unwrap<CallBase>(Call)->getCalledFunction();
  return Callee && Host->library().isFunctionVectorizable(Callee->getName());
}

bool polly_ir_objects_differ(polly_host *Host, LLVMValueRef A, LLVMValueRef B) {
  return Host->aliases().isNoAlias(MemoryLocation::getBeforeOrAfter(unwrap(A)),
                                   MemoryLocation::getBeforeOrAfter(unwrap(B)));
}

// Alias scopes are left out: they may hold within one iteration only.
bool polly_ir_types_differ(polly_host *Host, LLVMValueRef Load,
                           LLVMValueRef Store) {
  Value *Pointer = getLoadStorePointerOperand(unwrap(Load));
  auto TypeOf = [&](LLVMValueRef Access) {
    AAMDNodes Tags;
    Tags.TBAA = unwrap<Instruction>(Access)->getMetadata(LLVMContext::MD_tbaa);
    return MemoryLocation::getBeforeOrAfter(Pointer, Tags);
  };
  AAResults Types(Host->library());
  Types.addAAResult(Host->get<TypeBasedAA>());
  return Types.isNoAlias(TypeOf(Load), TypeOf(Store));
}

void polly_ir_demangle(const char *Symbol, char *Name, size_t Size) {
  snprintf(Name, Size, "%s", demangle(Symbol).c_str());
}

LLVMValueRef polly_ir_fold(LLVMValueRef InstructionRef,
                           LLVMValueRef *Operands) {
  auto *I = unwrap<Instruction>(InstructionRef);
  ArrayRef<Constant *> Constants(
      unwrap<Constant>(Operands, I->getNumOperands()), I->getNumOperands());
  const DataLayout &Layout = I->getModule()->getDataLayout();
  if (const auto *Compare = dyn_cast<CmpInst>(I))
    return wrap(ConstantFoldCompareInstOperands(
        Compare->getPredicate(), Constants[0], Constants[1], Layout));
  return wrap(ConstantFoldInstOperands(I, Constants, Layout));
}

LLVMValueRef polly_ir_case(LLVMValueRef Branch, unsigned Successor) {
  auto Case = unwrap<SwitchInst>(Branch)->case_begin() + (Successor - 1);
  return wrap(Case->getCaseValue());
}

LLVMValueRef polly_ir_create_equality(LLVMTypeRef Type) {
  Value *Nothing = UndefValue::get(unwrap(Type));
  return wrap(new ICmpInst(ICmpInst::ICMP_EQ, Nothing, Nothing));
}

void polly_ir_delete(void *Instruction) {
  unwrap(static_cast<LLVMValueRef>(Instruction))->deleteValue();
}

LLVMValueRef polly_ir_copy_bare(LLVMValueRef InstructionRef) {
  Instruction *Copy = unwrap<Instruction>(InstructionRef)->clone();
  compat::dropPromises(Copy);
  return wrap(Copy);
}

LLVMMetadataRef polly_ir_location_near(LLVMBasicBlockRef Block) {
  for (const Instruction &I : reverse(*unwrap(Block)))
    if (I.getDebugLoc())
      return wrap(I.getDebugLoc().get());
  DISubprogram *Scope = unwrap(Block)->getParent()->getSubprogram();
  return Scope ? wrap(DILocation::get(Scope->getContext(), 0, 0, Scope))
               : nullptr;
}

void polly_ir_add_loop_option(LLVMBasicBlockRef Latch, const char *Option) {
  Instruction *Branch = unwrap(Latch)->getTerminator();
  LLVMContext &Context = Branch->getContext();
  Branch->setMetadata(
      LLVMContext::MD_loop,
      makePostTransformationMetadata(
          Context, Branch->getMetadata(LLVMContext::MD_loop), {},
          MDNode::get(Context, MDString::get(Context, Option))));
}

LLVMBasicBlockRef polly_ir_split_edge(LLVMBasicBlockRef FromRef,
                                      LLVMBasicBlockRef ToRef,
                                      const char *Name) {
  BasicBlock *From = unwrap(FromRef), *To = unwrap(ToRef);
  auto *Middle = unwrap(
      LLVMInsertBasicBlockInContext(wrap(&To->getContext()), ToRef, Name));
  IRBuilder<> Builder(Middle);
  Builder.SetCurrentDebugLocation(From->getTerminator()->getDebugLoc());
  Builder.CreateBr(To);
  From->getTerminator()->replaceSuccessorWith(To, Middle);
  for (PHINode &Phi : To->phis()) {
    Phi.addIncoming(Phi.getIncomingValueForBlock(From), Middle);
    while (Phi.getBasicBlockIndex(From) >= 0)
      Phi.removeIncomingValue(From);
  }
  return wrap(Middle);
}

void polly_ir_merge_value(LLVMValueRef ValueRef, LLVMBasicBlockRef Block,
                          LLVMValueRef Replacement) {
  auto *I = unwrap<Instruction>(ValueRef);
  SSAUpdater Updater;
  Updater.Initialize(I->getType(), I->getName());
  Updater.AddAvailableValue(I->getParent(), I);
  Updater.AddAvailableValue(unwrap(Block), unwrap(Replacement));
  for (Use *U : to_vector(make_pointer_range(I->uses())))
    Updater.RewriteUseAfterInsertions(*U);
}

void polly_ir_adopt_locations(LLVMValueRef OutlinedRef,
                              LLVMValueRef FunctionRef) {
  Function *Outlined = unwrap<Function>(OutlinedRef);
  DISubprogram *Old = unwrap<Function>(FunctionRef)->getSubprogram();
  if (!Old)
    return;
  DIBuilder Builder(*Outlined->getParent(), false, Old->getUnit());
  DISubprogram *Scope = Builder.createFunction(
      Old->getFile(), Outlined->getName(), "", Old->getFile(), Old->getLine(),
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({})),
      Old->getLine(), DINode::FlagArtificial,
      DISubprogram::toSPFlags(true, true, true));
  Builder.finalizeSubprogram(Scope);
  Outlined->setSubprogram(Scope);
  for (Instruction &I : instructions(Outlined)) {
    const DILocation *At = I.getDebugLoc();
    while (At && At->getInlinedAt())
      At = At->getInlinedAt();
    bool Known = At && At->getFile() == Old->getFile();
    I.setDebugLoc(DILocation::get(I.getContext(), Known ? At->getLine() : 0,
                                  Known ? At->getColumn() : 0, Scope));
  }
}
