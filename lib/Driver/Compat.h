/* How LLVM 14, 19 and 22 differ in their passes. */
#ifndef POLLY_DRIVER_COMPAT_H
#define POLLY_DRIVER_COMPAT_H
#include <llvm/Config/llvm-config.h>

/* Since 18, the bare name aborts unless one sweep reaches a fixed point. */
#if LLVM_VERSION_MAJOR >= 18
#define POLLY_INSTCOMBINE "instcombine<no-verify-fixpoint>"
#else
#define POLLY_INSTCOMBINE "instcombine"
#endif

#define POLLY_REORDERS_MAXIMA (LLVM_VERSION_MAJOR >= 22)
#define POLLY_FOLDS_MASKED_LOADS (LLVM_VERSION_MAJOR >= 22)

#endif
