// tools/sanitize links this into the plugin, around two of isl's functions.
#include <isl/ctx.h>
#include <isl/options.h>
#include <math.h>
#include <sanitizer/lsan_interface.h>
#include <stdlib.h>

void __real_isl_ctx_free(isl_ctx *ctx);
void __real_isl_ctx_set_max_operations(isl_ctx *ctx, unsigned long operations);

static unsigned short state[3];
static int is_starved;

__attribute__((constructor)) static void read_seed(void) {
  const char *seed = getenv("CONURE_STARVE");
  is_starved = seed != NULL;
  state[2] = seed ? (unsigned short)strtol(seed, NULL, 10) : 0;
}

// Here and not at every exit, since the tests also run programs that leak.
__attribute__((destructor)) static void look_for_leaks(void) {
  __lsan_do_leak_check();
}

// It is an error to free a context that still has objects.
void __wrap_isl_ctx_free(isl_ctx *ctx) {
  if (!is_starved)
    isl_options_set_on_error(ctx, ISL_ON_ERROR_ABORT);
  __real_isl_ctx_free(ctx);
}

// With CONURE_STARVE=SEED, a quarter of the quotas are cut to between 1 and
// 2^17 operations, so that each stage is stopped at points of every depth.
void __wrap_isl_ctx_set_max_operations(isl_ctx *ctx, unsigned long operations) {
  if (is_starved && operations && erand48(state) < 0.25)
    operations = (unsigned long)exp2(17 * sqrt(erand48(state)));
  __real_isl_ctx_set_max_operations(ctx, operations);
}
