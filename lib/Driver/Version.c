/* Refuses a host whose LLVM is not the one that we were compiled against. Its
 * C++ objects would have other layouts, and nothing else would notice. */
#include <dlfcn.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* LLVM tells its version from 16 on. Before that, one function of the C API
 * that came with each release gives it away. */
static unsigned host_major(void) {
  void (*get_version)(unsigned *, unsigned *, unsigned *) =
      dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  if (!get_version) {
    if (dlsym(RTLD_DEFAULT, "LLVMContextSetOpaquePointers"))
      return 15;
    return dlsym(RTLD_DEFAULT, "LLVMAddAlias2") ? 14 : 13;
  }
  unsigned major = 0;
  get_version(&major, NULL, NULL);
  return major;
}

/* Runs before the initializers of the bridge. */
__attribute__((constructor(101))) static void check_host(void) {
  unsigned major = host_major();
  if (major == LLVM_VERSION_MAJOR)
    return;
  fprintf(stderr,
          "error: this LLVMPolly.so was built for LLVM %d, but the host is "
          "LLVM %u\n",
          LLVM_VERSION_MAJOR, major);
  _exit(EXIT_FAILURE);
}
