// Registers the flags of the C table with LLVM's command line, taking them over
// from a Polly that is built into the host.
#include "polly/Options.h"
#include "HostCompat.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"
#include <deque>

using namespace llvm;

namespace {
class Flag final : public cl::Option {
public:
  Flag(const polly_flag &Entry, cl::OptionCategory &Category)
      : Option(cl::ZeroOrMore, Entry.field ? cl::NotHidden : cl::Hidden),
        Entry(Entry) {
    setArgStr(Entry.name);
    setDescription(Entry.help ? Entry.help : "No effect.");
    addCategory(Category);
    if (Entry.kind == POLLY_FLAG_SIZES || Entry.kind == POLLY_FLAG_PATTERNS)
      setMiscFlag(cl::CommaSeparated);
    addArgument();
  }

  // Like all of LLVM's option handlers, returns true on an error.
  bool handleOccurrence(unsigned, StringRef, StringRef Value) override {
    char *Problem = polly_flag_set(&Entry, Value.str().c_str());
    bool Failed = Problem && error(Problem);
    free(Problem);
    return Failed;
  }

private:
  const polly_flag &Entry;

  bool isSwitch() const { return Entry.kind == POLLY_FLAG_BOOL; }
  std::string usage() const {
    std::string Name = "  --" + ArgStr.str();
    return isSwitch() ? Name
                      : Name + "=<" + polly_flag_value_name(&Entry) + ">";
  }
  cl::ValueExpected getValueExpectedFlagDefault() const override {
    return isSwitch() ? cl::ValueOptional : cl::ValueRequired;
  }
  size_t getOptionWidth() const override { return usage().size() + 3; }
  void printOptionInfo(size_t Width) const override {
    outs() << usage();
    printHelpStr(HelpStr, Width, getOptionWidth());
  }
  void printOptionValue(size_t, bool) const override {}
  void setDefault() override {}
};

// A built-in Polly may have been compiled without RTTI, so the type of one of
// its options follows from the flag's kind, and from where Polly keeps the
// value.
bool isStoredOutside(StringRef Name) {
  return Name == "polly-process-unprofitable" ||
         Name == "polly-codegen-perf-monitoring" ||
         Name == "polly-use-llvm-names" || Name == "polly-vectorizer" ||
         (POLLY_HAS_PHASES && Name.find("polly-view-") == 0);
}

template <typename T> T valueOf(cl::Option *Theirs) {
  return isStoredOutside(Theirs->ArgStr)
             ? static_cast<cl::opt<T, true> *>(Theirs)->getValue()
             : static_cast<cl::opt<T> *>(Theirs)->getValue();
}

// Polly's enumerations are private to it. All have the size of an int, so an
// option over any of them is laid out like one over this.
enum AnyChoice : int {};

std::string choiceOf(cl::Option *Theirs) {
  cl::parser<AnyChoice> &Parser =
      isStoredOutside(Theirs->ArgStr)
          ? static_cast<cl::opt<AnyChoice, true> *>(Theirs)->getParser()
          : static_cast<cl::opt<AnyChoice> *>(Theirs)->getParser();
  for (unsigned I = 0; I < Parser.getNumOptions(); ++I)
    if (static_cast<const cl::OptionValue<AnyChoice> &>(
            Parser.getOptionValue(I))
            .getValue() == valueOf<AnyChoice>(Theirs))
      return Parser.getOption(I).str();
  return "";
}

using Values = std::vector<std::string>;

// What the user gave to the host's own option before we were loaded.
Values read(cl::Option *Theirs, const polly_flag &Entry) {
  Values Given;
  if (!Theirs->getNumOccurrences() || !Entry.field)
    return Given;
  switch (Entry.kind) {
  case POLLY_FLAG_BOOL:
    return {std::to_string(valueOf<bool>(Theirs))};
  case POLLY_FLAG_INTEGER:
  case POLLY_FLAG_COUNT:
  case POLLY_FLAG_SIZE:
    return {std::to_string(valueOf<int>(Theirs))};
  case POLLY_FLAG_CHOICE:
    return {choiceOf(Theirs)};
  case POLLY_FLAG_TEXT:
  case POLLY_FLAG_SET:
    return {valueOf<std::string>(Theirs)};
  case POLLY_FLAG_TEXTS:
  case POLLY_FLAG_PATTERNS:
    return *static_cast<cl::list<std::string> *>(Theirs);
  case POLLY_FLAG_SIZES:
    for (int Size : *static_cast<cl::list<int> *>(Theirs))
      Given.push_back(std::to_string(Size));
  }
  return Given;
}

struct Registry {
  cl::OptionCategory Category{"Conure Options", "Polyhedral loop optimizer"};
  std::deque<Flag> Flags;

  Registry() {
    if (cl::getRegisteredOptions().count("polly-print-flags")) {
      errs() << "error: two copies of LLVMPolly.so are loaded\n";
      exit(1);
    }
    for (const polly_flag *Entry = polly_flags; Entry->name; ++Entry) {
      if (Entry->initial)
        free(polly_flag_set(Entry, Entry->initial));
      takeOver(*Entry);
    }
  }

  void takeOver(const polly_flag &Entry) {
    Values Given;
    if (cl::Option *Theirs = cl::getRegisteredOptions().lookup(Entry.name)) {
      // In opt 19, -polly-print-ast and its like are legacy passes.
      if (Theirs->ArgStr != Entry.name)
        return;
      Given = read(Theirs, Entry);
      Theirs->reset();
      Theirs->removeArgument();
    }
    Flag &Ours = Flags.emplace_back(Entry, Category);
    for (const std::string &Value : Given)
      if (Ours.handleOccurrence(0, Entry.name, Value))
        exit(1);
  }
};

// Never destroyed: the host's parser keeps pointers into it.
[[gnu::used]] const Registry *const AllFlags = new Registry;
} // namespace
