// Joins the new pass manager: pipeline names, and places within -O3.
#include "Host.h"
#include "HostCompat.h"
#include "Passes.h"
#include "polly/Callers.h"
#include "polly/Frontend.h"
#include "polly/Options.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>
using namespace llvm;

polly_pipeline *polly_host_history(polly_host *Host) {
  return &Host->get<conure::History>();
}

void polly_host_run_passes(polly_host *Host, LLVMValueRef Function,
                           const char *Pipeline) {
  FunctionPassManager Passes;
  cantFail(PassBuilder().parsePassPipeline(Passes, Pipeline));
  Passes.run(*unwrap<llvm::Function>(Function), Host->Analyses);
}

namespace conure {
struct PollyPass : PassInfoMixin<PollyPass> {
  polly_pipeline Steps;

  explicit PollyPass(const polly_pipeline &Steps) : Steps(Steps) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    polly_host Host{F, Analyses};
    return polly_pipeline_run(&Steps, &Host) ? PreservedAnalyses::none()
                                             : PreservedAnalyses::all();
  }
};

// Its steps change metadata only.
struct PollyFrontendPass : PassInfoMixin<PollyFrontendPass> {
  void (*Step)(LLVMModuleRef);

  explicit PollyFrontendPass(void (*Step)(LLVMModuleRef)) : Step(Step) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    Step(wrap(&M));
    return PreservedAnalyses::all();
  }
};

struct PollyCallersPass : PassInfoMixin<PollyCallersPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    bool Changed = polly_weaken_callers(wrap(&M));
    Changed |= polly_restate_guards(wrap(&M));
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

struct PollyBasesPass : PassInfoMixin<PollyBasesPass> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    polly_host Host{F, Analyses};
    return polly_freeze_bases(&Host) ? PreservedAnalyses::none()
                                     : PreservedAnalyses::all();
  }
};
} // namespace conure

using conure::PollyPass;
using Elements = ArrayRef<PassBuilder::PipelineElement>;

static void add(FunctionPassManager &Passes, const polly_pipeline &Steps) {
  Passes.addPass(PollyPass(Steps));
}
static void add(ModulePassManager &Passes, const polly_pipeline &Steps) {
  Passes.addPass(createModuleToFunctionPassAdaptor(PollyPass(Steps)));
}

template <typename Manager>
static bool parse(StringRef Name, Manager &Passes, Elements Inner) {
  std::vector<std::string> Names;
  for (const auto &Each : Inner)
    Names.push_back(Each.Name.str() +
                    (Each.InnerPipeline.empty() ? "" : "(...)"));
  std::vector<const char *> Pointers(Names.size());
  transform(Names, Pointers.begin(), [](auto &Each) { return Each.c_str(); });
  std::string Outer = Name.str();
  polly_element Element{Outer.c_str(), Pointers.data(),
                        static_cast<int>(Pointers.size())};
  polly_parsed Parsed = polly_pipeline_parse(&Element);
  // A callback cannot fail, and declining would pass the name to a built-in
  // Polly.
  if (*Parsed.error) {
    errs() << "error: polly: " << Parsed.error << '\n';
    exit(1);
  }
  if (Parsed.ours)
    add(Passes, Parsed.pipeline);
  return Parsed.ours;
}

static void registerNames(PassBuilder &PB) {
  PB.registerPipelineParsingCallback(parse<FunctionPassManager>);
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes, Elements Inner) {
        return polly_is_phase_list(Name.str().c_str()) &&
               parse(Name, Passes, Inner);
      });
  PB.registerParseTopLevelPipelineCallback(
      [](ModulePassManager &Passes, Elements All) {
        return polly_is_scop_pass(All.front().Name.str().c_str()) &&
               parse("scop", Passes, All);
      });
}

static bool isForSpeed(OptimizationLevel Level) {
  return Level.getSpeedupLevel() > 0 && Level.getSizeLevel() == 0;
}

template <typename Manager>
static void addStandard(Manager &Passes, OptimizationLevel Level, bool Early) {
  polly_pipeline Steps = polly_pipeline_standard(Early);
  if (Steps.count && isForSpeed(Level))
    add(Passes, Steps);
}

static void addFrontend(ModulePassManager &Passes, OptimizationLevel Level,
                        void (*Step)(LLVMModuleRef)) {
  if (polly_options.enabled && isForSpeed(Level))
    Passes.addPass(conure::PollyFrontendPass(Step));
}

// Our place is the start of the vectorizer. Two pipelines lack that point.
static void registerPlaces(PassBuilder &PB) {
  struct Progress {
    bool Placed = false;
    int PeepholesToGo = 0;
  };
  auto State = std::make_shared<Progress>();

  PB.registerPipelineStartEPCallback(
      [State](ModulePassManager &Passes, OptimizationLevel Level) {
        State->Placed = false;
        addFrontend(Passes, Level, polly_frontend_begin);
        addStandard(Passes, Level, /*Early=*/true);
      });
  PB.registerVectorizerStartEPCallback(
      [State](FunctionPassManager &Passes, OptimizationLevel Level) {
        State->Placed = true;
        addStandard(Passes, Level, /*Early=*/false);
      });
  conure::onOptimizerStart(
      PB, [](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
        polly_pipeline Steps = polly_pipeline_for_calls();
        if (Steps.count && isForSpeed(Level))
          add(Passes, Steps);
      });
  // The compile step of ThinLTO ends just short of it.
  PB.registerOptimizerLastEPCallback([State](ModulePassManager &Passes,
                                             OptimizationLevel Level, auto...) {
    if (!State->Placed)
      addStandard(Passes, Level, /*Early=*/false);
    addFrontend(Passes, Level, polly_frontend_end);
    if (!polly_options.enabled || !isForSpeed(Level))
      return;
    Passes.addPass(conure::PollyCallersPass());
    Passes.addPass(createModuleToFunctionPassAdaptor(conure::PollyBasesPass()));
  });
  // In the link step of full LTO, the second peephole point follows inlining.
  conure::onFullLinkWithoutVectorizerStart(
      PB, [State](auto &, auto) { State->PeepholesToGo = 2; });
  PB.registerPeepholeEPCallback(
      [State](FunctionPassManager &Passes, OptimizationLevel Level) {
        if (State->PeepholesToGo-- == 1)
          addStandard(Passes, Level, /*Early=*/false);
      });
}

static void registerCallbacks(PassBuilder &PB) {
  // No built-in Polly knows this name, so it parses only if we were named
  // twice.
  FunctionPassManager Probe;
  if (!errorToBool(PB.parsePassPipeline(Probe, "polly-canonicalize")))
    return;
  if (polly_options.print_flags)
    polly_flags_document(stdout);
  PB.registerAnalysisRegistrationCallback([](FunctionAnalysisManager &FAM) {
    FAM.registerPass([] { return conure::History(); });
  });
  registerNames(PB);
  registerPlaces(PB);
}

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", CONURE_VERSION, registerCallbacks};
}

template <typename Option> static Option *hostOption(StringRef Name) {
  return static_cast<Option *>(cl::getRegisteredOptions().lookup(Name));
}

// A library named by -load alone is never asked for its passes, so in the tools
// that have -load-pass-plugin we name ourselves there too.
static void nameAsPassPlugin() {
  auto *Plugins = hostOption<cl::list<std::string>>("load-pass-plugin");
  Dl_info Self;
  if (!Plugins || !dladdr(reinterpret_cast<void *>(registerCallbacks), &Self))
    return;
  if (none_of(*Plugins, [&](StringRef Path) {
        return sys::path::filename(Path) == sys::path::filename(Self.dli_fname);
      }))
    Plugins->addOccurrence(0, Plugins->ArgStr, Self.dli_fname);
}

template <typename T> static void nameOnceGiven(cl::opt<T> *Option) {
  if (Option->getNumOccurrences())
    nameAsPassPlugin();
  Option->setCallback([](const T &) { nameAsPassPlugin(); });
}

// opt 19 refuses legacy passes beside a pass plugin, so there we wait for a
// flag that asks for the new pass manager.
[[maybe_unused]] static const bool Named = [] {
  auto *Passes = hostOption<cl::opt<std::string>>("passes");
  if (!Passes || !POLLY_OPT_REFUSES_MIXING) {
    nameAsPassPlugin();
    return true;
  }
  nameOnceGiven(Passes);
  for (const char *Level : {"O1", "O2", "O3"})
    if (auto *Option = hostOption<cl::opt<bool>>(Level))
      nameOnceGiven(Option);
  return true;
}();
