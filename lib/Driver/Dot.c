/* A function's control flow and its regions, for Graphviz. */
#include "Driver.h"
#include <stdlib.h>
#include <string.h>

struct graph {
  FILE *out;
  struct polly_arena *arena;
  LLVMBasicBlockRef *blocks;
  struct polly_table slots; /* from each block to its place in `blocks` */
  bool *placed;             /* in a cluster */
};

static long node(const struct graph *graph, LLVMBasicBlockRef block) {
  return (LLVMBasicBlockRef *)polly_table_get(&graph->slots, block) -
         graph->blocks;
}

static void write_label(FILE *out, const char *text) {
  for (; *text; text++)
    if (*text == '\n')
      fputs("\\l", out);
    else
      fprintf(out, strchr("\"\\", *text) ? "\\%c" : "%c", *text);
}

static void write_block(const struct graph *graph, LLVMBasicBlockRef block,
                        bool instructions) {
  fprintf(graph->out, "\tNode%ld [shape=box,label=\"", node(graph, block));
  write_label(graph->out,
              instructions
                  ? polly_message_text(
                        graph->arena,
                        LLVMPrintValueToString(LLVMBasicBlockAsValue(block)))
                  : polly_block_text(graph->arena, block));
  fputs("\"];\n", graph->out);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    fprintf(graph->out, "\tNode%ld -> Node%ld;\n", node(graph, block),
            node(graph, LLVMGetSuccessor(branch, i)));
}

/* A cluster of the blocks from `entry` up to `exit`, or of `entry` alone. */
static void write_cluster(const struct graph *graph, const char *label,
                          LLVMBasicBlockRef entry, LLVMBasicBlockRef exit) {
  if (graph->placed[node(graph, entry)])
    return;
  fprintf(graph->out, "\tsubgraph cluster_%ld {\n\t\tlabel = \"",
          node(graph, entry));
  write_label(graph->out, label);
  fprintf(graph->out, "\";\n\t\tstyle = %s;\n\t\tcolor = %d;\n",
          exit ? "filled" : "solid", exit ? 3 : 6);
  POLLY_LIST(LLVMBasicBlockRef) reached = {0};
  POLLY_PUSH(graph->arena, reached, entry);
  for (int next = 0; next < reached.count; next++) {
    LLVMBasicBlockRef block = reached.at[next];
    if (block == exit || graph->placed[node(graph, block)])
      continue;
    graph->placed[node(graph, block)] = true;
    fprintf(graph->out, "\t\tNode%ld;\n", node(graph, block));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; exit && i < LLVMGetNumSuccessors(branch); i++)
      POLLY_PUSH(graph->arena, reached, LLVMGetSuccessor(branch, i));
  }
  fputs("\t}\n", graph->out);
}

static void write_graph(struct graph *graph, LLVMValueRef function,
                        const struct polly_detection *detection,
                        bool instructions) {
  unsigned count = LLVMCountBasicBlocks(function);
  graph->blocks = POLLY_NEW(graph->arena, LLVMBasicBlockRef, count);
  graph->placed = POLLY_NEW(graph->arena, bool, count);
  LLVMGetBasicBlocks(function, graph->blocks);
  for (unsigned i = 0; i < count; i++)
    polly_table_put(graph->arena, &graph->slots, graph->blocks[i],
                    (void *)&graph->blocks[i]);

  fputs("digraph \"Scop Graph for '", graph->out);
  write_label(graph->out, polly_symbol(function));
  fputs("' function\" {\n\tlabel = \"\\G\";\n\tcolorscheme = \"paired12\";\n",
        graph->out);
  for (unsigned i = 0; i < count; i++)
    write_block(graph, graph->blocks[i], instructions);
  for (int i = 0; i < detection->regions.count; i++)
    write_cluster(graph, "", detection->regions.at[i].entry,
                  detection->regions.at[i].exit);
  for (int i = 0; i < detection->refusals.count; i++) {
    LLVMValueRef at = detection->refusals.at[i].location;
    write_cluster(graph, detection->refusals.at[i].reason,
                  LLVMIsAInstruction(at) ? LLVMGetInstructionParent(at)
                                         : LLVMValueAsBasicBlock(at),
                  NULL);
  }
  fputs("}\n", graph->out);
}

static bool is_worth_showing(const char *symbol,
                             const struct polly_detection *detection) {
  const char *wanted = polly_options.view_only;
  return (!wanted || strstr(symbol, wanted)) &&
         (polly_options.view_all || detection->regions.count);
}

void polly_draw_detection(struct polly_host *host, struct polly_arena *arena,
                          const struct polly_detection *detection,
                          enum polly_step step) {
  LLVMValueRef function = polly_host_function(host);
  bool instructions = step == POLLY_STEP_DOT || step == POLLY_STEP_SHOW;
  char *text = NULL;
  size_t length = 0;
  struct graph graph = {open_memstream(&text, &length), .arena = arena};
  if (!graph.out)
    abort();
  write_graph(&graph, function, detection, instructions);
  fclose(graph.out);

  if (step == POLLY_STEP_DOT || step == POLLY_STEP_DOT_ONLY) {
    const char *path =
        polly_file_name(arena, polly_arena_printf(arena, "scops%s.%s.dot",
                                                  instructions ? "" : "only",
                                                  polly_symbol(function)));
    polly_host_print(polly_arena_printf(arena, "Writing '%s'...\n", path),
                     true);
    polly_write_file(host, arena, path, text);
  } else if (is_worth_showing(polly_symbol(function), detection)) {
    polly_host_show_graph(text);
  }
  free(text);
}
