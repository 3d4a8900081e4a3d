#include "polly/Debug.h"
#include "DebugCompat.h"
#include "llvm/BinaryFormat/Dwarf.h"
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

bool polly_debug_has_variables(LLVMMetadataRef Location) {
  const DICompileUnit *Unit = subprogramOf(Location)->getUnit();
  return Unit && Unit->getEmissionKind() == DICompileUnit::FullDebug;
}

// Tells our variables from the front end's. It has no size, so it fits all.
static const char OwnType[] = "polly.name";

void polly_debug_declare(LLVMValueRef Value, const char *Name, unsigned Line) {
  auto *I = unwrap<Instruction>(Value);
  DISubprogram *Scope = I->getFunction()->getSubprogram();
  DIBuilder Builder(*I->getModule());
  DILocalVariable *Variable = Builder.createAutoVariable(
      Scope, Name, Scope->getFile(), Line,
      Builder.createBasicType(OwnType, 0, dwarf::DW_ATE_signed));
  DILocation *At = DILocation::get(I->getContext(), 0, 0, Scope);
  if (isa<AllocaInst>(I))
    Builder.insertDeclare(I, Variable, Builder.createExpression(), At,
                          conure::after(I));
  else
    Builder.insertDbgValueIntrinsic(I, Variable, Builder.createExpression(), At,
                                    conure::after(I));
}

void polly_debug_undeclare(LLVMValueRef Function) {
  for (Instruction &I :
       make_early_inc_range(instructions(unwrap<llvm::Function>(Function))))
    conure::eachBindingAt(I, [](auto *Binding) {
      const DIType *Type = Binding->getVariable()->getType();
      if (Type && Type->getName() == OwnType)
        Binding->eraseFromParent();
    });
}
