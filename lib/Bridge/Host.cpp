// The services of Host.h, but for those that need the pass builder.
#include "Host.h"
#include "HostCompat.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/Remarks/RemarkStreamer.h"
#include "llvm/Support/GraphWriter.h"
#include "llvm/Transforms/Utils/Cloning.h"
using namespace llvm;

LLVMValueRef polly_host_function(const polly_host *Host) {
  return wrap(&Host->F);
}

void polly_host_invalidate(polly_host *Host) {
  Host->Analyses.invalidate(Host->F, PreservedAnalyses::none());
  // This one outlives any invalidation.
  if (auto *Assumptions =
          Host->Analyses.getCachedResult<AssumptionAnalysis>(Host->F))
    Assumptions->clear();
}

bool polly_host_has_loops(polly_host *Host) { return !Host->loops().empty(); }

void polly_host_split_entry(polly_host *Host) {
  BasicBlock &Entry = Host->F.getEntryBlock();
  auto First = find_if(Entry, [](auto &I) { return !isa<AllocaInst>(I); });
  BasicBlock *Rest = Entry.splitBasicBlock(First, Entry.getName() + ".split");
  for (Instruction &I : make_early_inc_range(*Rest))
    if (isa<AllocaInst>(I) && isa<Constant>(I.getOperand(0)))
      I.moveBefore(Entry, Entry.getTerminator()->getIterator());
}

LLVMModuleRef polly_host_extract(polly_host *Host) {
  auto IsCalledHere = [&](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    return Call && Call->getFunction() == &Host->F;
  };
  auto Keep = [&](const GlobalValue *Global) {
    const auto *F = dyn_cast<Function>(Global);
    return isa<GlobalVariable>(Global) || F == &Host->F ||
           (F && F->hasFnAttribute("polly.skip.fn") &&
            any_of(F->users(), IsCalledHere));
  };
  ValueToValueMapTy Copies;
  return wrap(CloneModule(*Host->F.getParent(), Copies, Keep).release());
}

template <typename Kind>
static void emit(polly_host &Host, const polly_remark &Remark) {
  Kind Message(Remark.pass, Remark.name,
               DebugLoc(cast_or_null<DILocation>(unwrap(Remark.location))),
               unwrap(Remark.block));
  auto Add = [&](polly_arguments List) {
    for (const auto &Each : make_range(List.at, List.at + List.count))
      Message << ore::NV(Each.key, StringRef(Each.value));
  };
  Add(Remark.shown);
  Message << ore::setExtraArgs();
  Add(Remark.recorded);
  OptimizationRemarkEmitter(&Host.F).emit(Message);
}

void polly_host_remark(polly_host *Host, const polly_remark *Remark) {
  switch (Remark->kind) {
  case polly_remark::POLLY_REMARK_PASSED:
    return emit<OptimizationRemark>(*Host, *Remark);
  case polly_remark::POLLY_REMARK_MISSED:
    return emit<OptimizationRemarkMissed>(*Host, *Remark);
  case polly_remark::POLLY_REMARK_ANALYSIS:
    return emit<OptimizationRemarkAnalysis>(*Host, *Remark);
  case polly_remark::POLLY_REMARK_WARNING:
    return emit<DiagnosticInfoOptimizationFailure>(*Host, *Remark);
  }
}

bool polly_host_wants_remarks(LLVMModuleRef Module, const char *Pass) {
  LLVMContext &Context = unwrap(Module)->getContext();
  remarks::RemarkStreamer *Record = Context.getMainRemarkStreamer();
  return (Record && Record->matchesFilter(Pass)) ||
         Context.getDiagHandlerPtr()->isAnyRemarkEnabled(Pass);
}

// The context keeps each uniqued node, even one that nothing refers to.
bool polly_host_first_time(polly_host *Host, const char *Key) {
  LLVMContext &Context = Host->F.getContext();
  Metadata *Words[] = {MDString::get(Context, "polly.said"),
                       MDString::get(Context, Key)};
  return !MDTuple::getIfExists(Context, Words) && MDTuple::get(Context, Words);
}

namespace {
struct Failure final : DiagnosticInfo {
  const char *Text;

  explicit Failure(const char *Text)
      : DiagnosticInfo(DK_FirstPluginKind, DS_Error), Text(Text) {}
  void print(DiagnosticPrinter &Printer) const override { Printer << Text; }
};
} // namespace

void polly_host_error(polly_host *Host, const char *Text) {
  Host->F.getContext().diagnose(Failure(Text));
}

char *polly_host_operand(LLVMValueRef Value) {
  std::string Text;
  raw_string_ostream Out(Text);
  unwrap(Value)->printAsOperand(Out, /*PrintType=*/false);
  return LLVMCreateMessage(Out.str().c_str());
}

void polly_host_print(const char *Text, bool Errors) {
  raw_ostream &Out = Errors ? errs() : outs();
  Out << Text;
  Out.flush();
}

void polly_host_show_graph(const char *Graph) {
  int Descriptor = -1;
  std::string File = createGraphFilename("scops", Descriptor);
  if (File.empty())
    return;
  raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Graph;
  DisplayGraph(File, /*wait=*/false);
}

polly_machine polly_host_machine(polly_host *Host) {
  TargetTransformInfo &TTI = Host->target();
  LLVMContext &Context = Host->F.getContext();
  auto Masks = [&](unsigned Bits) {
    Type *Element = Type::getIntNTy(Context, Bits);
    return conure::canMask(TTI, FixedVectorType::get(Element, 256 / Bits));
  };
  // Without the instruction, llvm.fma costs a call to the library.
  Type *Double = Type::getDoubleTy(Context);
  InstructionCost Fma = TTI.getIntrinsicInstrCost(
      IntrinsicCostAttributes(Intrinsic::fma, Double, {Double, Double, Double}),
      TargetTransformInfo::TCK_RecipThroughput);

  polly_machine Machine{};
  Machine.vector_bits =
      TTI.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)
          .getKnownMinValue();
  Machine.vector_registers =
      TTI.getNumberOfRegisters(TTI.getRegisterClassForType(true));
  Machine.scalar_registers =
      TTI.getNumberOfRegisters(TTI.getRegisterClassForType(false));
  Machine.masks_bytes = Masks(8);
  Machine.masks_words = Masks(32);
  Machine.has_fma = Fma <= TargetTransformInfo::TCC_Expensive;
  Machine.orders_reductions = TTI.enableOrderedReductions();
  Machine.has_allocator =
      Host->library().has(LibFunc_malloc) && Host->library().has(LibFunc_free);
  Machine.is_gpu = TTI.hasBranchDivergence();
  return Machine;
}
