#include "polly/Debug.h"
#include "DebugCompat.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"
using namespace llvm;

// Metadata keeps its strings with a zero after them.
static const char *text(StringRef Name) {
  return Name.empty() ? "" : Name.data();
}

int polly_debug_variables(LLVMValueRef Value, polly_variable *Found, int Room) {
  int Count = 0;
  conure::eachBinding(unwrap(Value), [&](const auto *Binding) {
    const DILocalVariable *Variable = Binding->getVariable();
    const DIExpression *Expression = Binding->getExpression();
    if (Count < Room && !Binding->hasArgList() && !Expression->isComplex() &&
        !Variable->getName().empty() &&
        (!Variable->isArtificial() || Variable->isObjectPointer()))
      Found[Count++] = {text(Variable->getName()), Variable->getLine(),
                        wrap(Binding->getDebugLoc().get()),
                        Expression->isFragment()};
  });
  return Count;
}

static const DISubprogram *subprogramOf(LLVMMetadataRef Location) {
  return unwrap<DILocation>(Location)->getScope()->getSubprogram();
}

const char *polly_debug_function(LLVMMetadataRef Location) {
  return text(subprogramOf(Location)->getName());
}

bool polly_debug_is_from_clang(LLVMMetadataRef Location) {
  const DICompileUnit *Unit = subprogramOf(Location)->getUnit();
  return Unit && Unit->getProducer().contains("clang");
}

static bool hasOnlyLines(const DISubprogram *Scope) {
  return Scope && Scope->getUnit() &&
         Scope->getUnit()->getEmissionKind() != DICompileUnit::FullDebug;
}

bool polly_debug_has_only_lines(LLVMValueRef Function) {
  return hasOnlyLines(unwrap<llvm::Function>(Function)->getSubprogram());
}

void polly_debug_declare(LLVMValueRef SlotRef, const char *Name,
                         unsigned Line) {
  auto *Slot = unwrap<Instruction>(SlotRef);
  DISubprogram *Scope = Slot->getFunction()->getSubprogram();
  DIBuilder Builder(*Slot->getModule());
  Builder.insertDeclare(
      Slot,
      Builder.createAutoVariable(Scope, Name, Scope->getFile(), Line, nullptr),
      Builder.createExpression(),
      DILocation::get(Slot->getContext(), Line, 0, Scope), Slot->getParent());
}

void polly_debug_undeclare(LLVMValueRef Function) {
  for (Instruction &I :
       make_early_inc_range(instructions(unwrap<llvm::Function>(Function))))
    conure::eachBindingAt(I, [](auto *Binding) {
      if (hasOnlyLines(Binding->getVariable()->getScope()->getSubprogram()))
        Binding->eraseFromParent();
    });
}
