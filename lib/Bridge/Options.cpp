// Registers the flags of the C table with LLVM's command line, taking them over
// from a Polly that is built into the host.
#include "polly/Options.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"
#include <deque>
#include <typeinfo>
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

using Values = std::vector<std::string>;

std::string toText(const std::string &Value) { return Value; }
template <typename T> std::string toText(T Value) {
  return std::to_string(Value);
}

template <typename T> void readPlain(cl::Option *Theirs, Values &Out) {
  if (auto *Own = dynamic_cast<cl::opt<T> *>(Theirs))
    Out.push_back(toText(Own->getValue()));
  if (auto *External = dynamic_cast<cl::opt<T, true> *>(Theirs))
    Out.push_back(toText(External->getValue()));
  if (auto *List = dynamic_cast<cl::list<T> *>(Theirs))
    for (const T &Item : *List)
      Out.push_back(toText(Item));
}

// Polly's enumerations are private to it. All have the size of an int, so an
// option over any of them is laid out like one over this.
enum AnyChoice : int {};

template <bool External> void readChoice(cl::Option *Theirs, Values &Out) {
  auto *Choice = static_cast<cl::opt<AnyChoice, External> *>(Theirs);
  cl::generic_parser_base &Parser = Choice->getParser();
  for (unsigned I = 0; I < Parser.getNumOptions(); ++I)
    if (static_cast<const cl::OptionValue<AnyChoice> &>(
            Parser.getOptionValue(I))
            .getValue() == Choice->getValue())
      Out.push_back(Parser.getOption(I).str());
}

// What the user gave to the host's own option before we were loaded.
Values read(cl::Option *Theirs, const polly_flag &Entry) {
  Values Out;
  if (!Theirs->getNumOccurrences() || !Entry.field)
    return Out;
  if (Entry.kind == POLLY_FLAG_CHOICE) {
    // "Lb1E" is how the template argument ExternalStorage = true is mangled.
    bool External = StringRef(typeid(*Theirs).name()).contains("Lb1E");
    (External ? readChoice<true> : readChoice<false>)(Theirs, Out);
    return Out;
  }
  readPlain<bool>(Theirs, Out);
  readPlain<int>(Theirs, Out);
  readPlain<unsigned>(Theirs, Out);
  readPlain<std::string>(Theirs, Out);
  return Out;
}

struct Registry {
  cl::OptionCategory Category{"Conure Options", "Polyhedral loop optimizer"};
  std::deque<Flag> Flags;

  Registry() {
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
[[maybe_unused]] const Registry *const AllFlags = new Registry;
} // namespace
