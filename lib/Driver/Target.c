/* Describing the machine: LLVM's facts, a table of cores, then the flags. */
#include "Attributes.h"
#include "Compat.h"
#include "polly/Host.h"
#include "polly/Options.h"
#include <string.h>

/* LLVM reports the same caches for every x86 core, so we keep our own. */
static const struct core {
  const char *prefix; /* of the CPU's name */
  int l1_kib, l2_kib;
  int fma_latency;
  int fma_ports, fma_port_bits; /* multipliers, and the width of each */
} cores[] = {
    {"znver1", 32, 512, 5, 2, 128},
    {"znver2", 32, 512, 5, 2, 256},
    {"znver3", 32, 512, 4, 2, 256},
    {"znver4", 32, 1024, 4, 2, 256},
    {"znver", 48, 1024, 4, 2, 512},
    {"haswell", 32, 256, 5, 2, 256},
    {"broadwell", 32, 256, 5, 2, 256},
    {"skylake-avx512", 32, 1024, 4, 2, 512},
    {"skylake", 32, 256, 4, 2, 256},
    {"cascadelake", 32, 1024, 4, 2, 512},
    {"cooperlake", 32, 1024, 4, 2, 512},
    {"icelake-client", 48, 512, 4, 2, 256},
    {"icelake-server", 48, 1280, 4, 2, 512},
    {"rocketlake", 48, 512, 4, 2, 256},
    {"tigerlake", 48, 1280, 4, 2, 256},
    {"alderlake", 48, 1280, 4, 2, 256},
    {"raptorlake", 48, 2048, 4, 2, 256},
    {"meteorlake", 48, 2048, 4, 2, 256},
    {"arrowlake", 48, 2048, 4, 2, 256},
    {"sapphirerapids", 48, 2048, 4, 2, 512},
    {"emeraldrapids", 48, 2048, 4, 2, 512},
    {"graniterapids", 48, 2048, 4, 2, 512},
    {"apple-", 128, 2048, 4, 4, 128},
    {"neoverse-v", 64, 1024, 4, 4, 128},
    {"neoverse-n", 64, 1024, 4, 2, 128},
    {"", 32, 512, 4, 2, 512},
};

static const struct core *find_core(LLVMValueRef function) {
  const char *cpu = polly_attribute_text(function, "tune-cpu");
  if (!cpu || !strcmp(cpu, "generic"))
    cpu = polly_attribute_text(function, "target-cpu");
  const struct core *core = cores;
  while (strncmp(cpu ? cpu : "", core->prefix, strlen(core->prefix)) != 0)
    core++;
  return core;
}

static bool is_x86(LLVMValueRef function) {
  return strstr(LLVMGetTarget(LLVMGetGlobalParent(function)), "86") != NULL;
}

static int chosen(int flag, int otherwise) {
  return flag > 0 ? flag : otherwise;
}

static int vector_bits(LLVMValueRef function,
                       const struct polly_machine *machine) {
  const char *soft_float = polly_attribute_text(function, "use-soft-float");
  if (machine->vector_bits < 128 || !machine->vector_registers ||
      polly_has_attribute(function, "noimplicitfloat") ||
      (soft_float && !strcmp(soft_float, "true")))
    return 0;

  /* LLVM avoids 512 bits on cores where stray wide instructions lower the
   * clock. A kernel that is all wide instructions gains even there. */
  bool has_avx512 =
      polly_is_for_x86_64(function) && machine->vector_registers == 32;
  bool widen =
      has_avx512 && !polly_attribute_text(function, "prefer-vector-width");
  int limit =
      chosen(polly_options.vector_bits, widen ? 512 : machine->vector_bits);
  int bits = 128;
  while (bits < 512 && 2 * bits <= limit)
    bits *= 2;
  return bits;
}

/* We name these instructions, so the function must surely have them. Some
 * versions of AVX-512 and AVX10 end at 256 bits. */
static int permuted_bits(LLVMValueRef function) {
  const char *features = polly_attribute_text(function, "target-features");
  if (!is_x86(function) || !features || !strstr(features, "+avx2") ||
      strstr(features, "-avx2"))
    return 0;
  return strstr(features, "+avx512f") && !strstr(features, "-avx512f,") &&
                 !strstr(features, "-evex512") && !strstr(features, "+avx10")
             ? 512
             : 256;
}

static bool has_mask_registers(LLVMValueRef function,
                               const struct polly_machine *machine) {
  return is_x86(function) &&
         (machine->vector_registers == 32 || machine->masks_bytes ||
          permuted_bits(function) == 512);
}

/* Scratch memory needs malloc, and the C library's __errno_location. A nest
 * beside malloc's own code may be running inside it. */
static bool may_allocate(LLVMValueRef function,
                         const struct polly_machine *machine) {
  const char *triple = LLVMGetTarget(LLVMGetGlobalParent(function));
  return machine->has_allocator && strstr(triple, "-linux") &&
         !strstr(triple, "android") &&
         !polly_module_defines(function, "malloc") &&
         !polly_has_attribute(function, "sanitize_realtime");
}

struct polly_target polly_target_describe(struct polly_host *host) {
  const struct polly_options *flags = &polly_options;
  LLVMValueRef function = polly_host_function(host);
  struct polly_machine machine = polly_host_machine(host);
  const struct core *core = find_core(function);
  int bits = vector_bits(function, &machine);
  int ports =
      chosen(core->fma_ports / chosen(bits / core->fma_port_bits, 1), 1);
  int maskable_bits = machine.masks_bytes ? 8 : 32;
  return (struct polly_target){
      .vector_bits = bits,
      .preferred_bits = bits ? machine.vector_bits : 0,
      .registers = chosen(machine.vector_registers, machine.scalar_registers),
      .maskable_bits = bits && machine.masks_words ? maskable_bits : 0,
      .permuted_bits = permuted_bits(function),
      .has_fma = machine.has_fma,
      .has_memory_operands = is_x86(function),
      .unfuses_sums = machine.has_fma && machine.orders_reductions,
      .reorders_maxima = POLLY_REORDERS_MAXIMA,
      .folds_masked_loads =
          POLLY_FOLDS_MASKED_LOADS && has_mask_registers(function, &machine),
      .fma_latency = chosen(flags->fma_latency, core->fma_latency),
      .fma_ports = chosen(flags->fma_ports, ports),
      .line_bytes = chosen(flags->line_bytes, 64),
      .l1_bytes = chosen(flags->l1_bytes, core->l1_kib * 1024),
      .l2_bytes = chosen(flags->l2_bytes, core->l2_kib * 1024),
      .may_allocate = may_allocate(function, &machine),
      .may_fork = may_allocate(function, &machine) && bits &&
                  polly_is_for_x86_64(function),
  };
}
