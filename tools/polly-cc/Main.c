/* polly-cc, polly-c++ and polly-flang: run the compiler POLLY_DRIVER, from the
 * LLVM that the plugin was built for, with the plugin on. */
#include "Request.h"
#include <err.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* As in a shell. */
enum { CANNOT_RUN = 127 };

/* It makes this program change with the plugin, which is how ccache notices. */
extern const char polly_plugin_hash[];

/* The path of a file in the lib/ beside our bin/, wherever they now are. */
static const char *find_ours(const char *name) {
  char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    err(EXIT_FAILURE, "cannot find my own file");
  const char *path = polly_word("%s/lib/%s", dirname(dirname(self)), name);
  free(self);
  if (access(path, R_OK))
    err(EXIT_FAILURE, "cannot read %s", path);
  return path;
}

static void pass_to(polly_words *command, const char *tool, const char *word) {
  polly_words_add(command, tool);
  polly_words_add(command, word);
}

static void pass_flag_to(polly_words *command, const char *tool,
                         const char *flag) {
  pass_to(command, tool, "-mllvm");
  pass_to(command, tool, flag);
}

static void pass_flags_to(polly_words *command, const char *tool,
                          polly_words flags) {
  pass_flag_to(command, tool, "-polly");
  for (int i = 0; i < flags.count; i++)
    pass_flag_to(command, tool, flags.at[i]);
}

/* lld finds the nests that only inlining across files exposes. It reads flags
 * before it loads a pass plugin, hence -load. */
static void load_into_lld(polly_words *command, const char *plugin,
                          const polly_request *request) {
  if (!POLLY_LLD_LOADS_PLUGINS || !request->optimizes_in_lld ||
      access(POLLY_LLVM_TOOLS "/ld.lld", X_OK))
    return;
  pass_to(command, "-Xlinker", polly_word("--load-pass-plugin=%s", plugin));
  pass_to(command, "-Xlinker", polly_word("-mllvm=-load=%s", plugin));
  pass_flags_to(command, "-Xlinker", request->polly_flags);
}

/* A bare -mllvm would also reach the assembler, which loads no plugin, and
 * would draw a warning on a link. Response files go on as they are, since
 * their words may be too many for a command line. */
static void add_for_clang(polly_words *command, polly_words given,
                          const polly_request *whole) {
  const char *plugin = find_ours("LLVMPolly.so");
  polly_request direct = polly_request_read(given);
  polly_words_add(command, "--start-no-unused-arguments");
  polly_words_add(command, polly_word("-fplugin=%s", plugin));
  polly_words_add(command, polly_word("-fpass-plugin=%s", plugin));
  pass_flags_to(command, "-Xclang", direct.polly_flags);
  load_into_lld(command, plugin, whole);
  polly_words_add(command, "--end-no-unused-arguments");
  polly_words_add_all(command, direct.others);
}

/* flang has no other way than this file to keep quiet about unused flags. */
static void add_for_flang(polly_words *command, polly_words given) {
  polly_words_add(command,
                  polly_word("--config=%s", find_ours("polly-flang.cfg")));
  polly_words_add_all(command, given);
}

static _Noreturn void run(polly_words command) {
  execv(command.at[0], (char *const *)command.at);
  err(CANNOT_RUN, "cannot run %s", command.at[0]);
}

/* Build systems read the compiler's kind and version off the first line. */
static _Noreturn void run_then_print_version(polly_words command) {
  pid_t child = fork();
  if (child == 0)
    run(command);
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    err(CANNOT_RUN, "cannot run %s", command.at[0]);
  if (status == 0)
    printf("Conure " CONURE_VERSION ", plugin %s\n", polly_plugin_hash);
  exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

int main(int argc, char **argv) {
  polly_words given = {(const char **)argv + 1, argc - 1}, expanded = {0};
  for (int i = 0; i < given.count; i++)
    polly_words_expand(&expanded, given.at[i]);
  polly_request whole = polly_request_read(expanded);

  polly_words command = {0};
  polly_words_add(&command, POLLY_LLVM_TOOLS "/" POLLY_DRIVER);
  if (!strcmp(POLLY_DRIVER, "flang"))
    add_for_flang(&command, given);
  else
    add_for_clang(&command, given, &whole);

  if (whole.asks_version)
    run_then_print_version(command);
  run(command);
}
