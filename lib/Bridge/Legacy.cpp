// Joins the legacy pass manager: passes by flag, -analyze, and places in -O3.
#include "HostCompat.h"
#if POLLY_HAS_LEGACY_FLAGS
#include "Host.h"
#include "Passes.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Passes/PassBuilder.h"
#if POLLY_HAS_LEGACY_PIPELINE
#include "llvm/Transforms/IPO/PassManagerBuilder.h"
#endif
using namespace llvm;

namespace {
// Analyses in the style of the new pass manager, kept until the IR changes.
struct Managers final : FunctionPass {
  static inline char ID;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  TargetTransformInfoWrapperPass *Target = nullptr;

  Managers() : FunctionPass(ID) {
    Functions.registerPass([] { return conure::History(); });
    Functions.registerPass([this] {
      return TargetIRAnalysis([this](const Function &F) {
        TargetTransformInfo Info = std::move(Target->getTTI(F));
        Target->getTTI(F); // refills the wrapper, to which others point
        return Info;
      });
    });
    PassBuilder PB;
    PB.registerLoopAnalyses(Loops);
    PB.registerFunctionAnalyses(Functions);
    PB.registerModuleAnalyses(Modules);
    PB.crossRegisterProxies(Loops, Functions, Components, Modules);
  }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<TargetTransformInfoWrapperPass>();
    Usage.setPreservesAll();
  }
  bool runOnFunction(Function &) override {
    Target = &getAnalysis<TargetTransformInfoWrapperPass>();
    return false;
  }
  void releaseMemory() override { Functions.clear(); }
};
const RegisterPass<Managers> RegisterManagers("polly-conure-analyses",
                                              "Conure - Analyses", false, true);

class LegacyPass final : public FunctionPass {
public:
  LegacyPass(char &ID, const polly_pipeline &Steps, polly_step Analyze)
      : FunctionPass(ID), Steps(Steps), Printer{} {
    polly_pipeline_add(&Printer, Analyze);
  }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequiredTransitive<Managers>();
    if (!polly_pipeline_changes_ir(&Steps))
      Usage.setPreservesAll();
  }
  bool runOnFunction(Function &F) override {
    Current = &F;
    return !skipFunction(F) && run(Steps);
  }
  void print(raw_ostream &, const Module *) const override { run(Printer); }

private:
  polly_pipeline Steps, Printer;
  Function *Current = nullptr;

  bool run(const polly_pipeline &Pipeline) const {
    polly_host Host{*Current, getAnalysis<Managers>().Functions};
    return polly_pipeline_run(&Pipeline, &Host);
  }
};

template <size_t Index> Pass *createByFlag() {
  const polly_legacy_pass &Entry = polly_legacy_passes[Index];
  polly_pipeline Steps{};
  for (polly_step Step : Entry.steps)
    polly_pipeline_add(&Steps, Step);
  const void *ID = PassRegistry::getPassRegistry()
                       ->getPassInfo(StringRef(Entry.flag))
                       ->getTypeInfo();
  return new LegacyPass(*static_cast<char *>(const_cast<void *>(ID)), Steps,
                        Entry.analyze);
}

// A flag cannot be registered twice, so a built-in Polly's is made to create
// our pass instead.
void registerFlag(const char *Flag, PassInfo::NormalCtor_t Create) {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  if (const PassInfo *Theirs = Registry.getPassInfo(StringRef(Flag)))
    const_cast<PassInfo *>(Theirs)->setNormalCtor(Create);
  else if (!StringRef(Flag).contains("print")) // those are options of ours
    Registry.registerPass(*new PassInfo(Flag, Flag, Flag, Create, false, false),
                          /*ShouldFree=*/true);
}

template <size_t... Index> bool registerFlags(std::index_sequence<Index...>) {
  (registerFlag(polly_legacy_passes[Index].flag, createByFlag<Index>), ...);
  return true;
}
[[maybe_unused]] const bool FlagsRegistered =
    registerFlags(std::make_index_sequence<POLLY_LEGACY_PASSES>());

#if POLLY_HAS_LEGACY_PIPELINE
using Builder = PassManagerBuilder;

template <bool Early>
void addStandard(const Builder &Levels, legacy::PassManagerBase &Passes) {
  static char ID;
  polly_pipeline Steps = polly_pipeline_standard(Early);
  if (Steps.count && Levels.OptLevel > 0 && Levels.SizeLevel == 0)
    Passes.add(new LegacyPass(ID, Steps, POLLY_STEP_NONE));
}

// The compile step of ThinLTO ends just short of the vectorizer.
void addBeforeThinLink(const Builder &Levels, legacy::PassManagerBase &Passes) {
  if (Levels.PrepareForThinLTO)
    addStandard<false>(Levels, Passes);
}

const RegisterStandardPasses Places[] = {
    {Builder::EP_ModuleOptimizerEarly, addStandard<true>},
    {Builder::EP_VectorizerStart, addStandard<false>},
    {Builder::EP_OptimizerLast, addBeforeThinLink},
    {Builder::EP_FullLinkTimeOptimizationLast, addStandard<false>},
};
#endif
} // namespace
#endif
