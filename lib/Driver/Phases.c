/* Polly 22's phases, chosen by flags or by `polly<...>`, as steps. */
#include "Phases.h"
#include "polly/Options.h"
#include <string.h>

enum phase {
  PREPARE,
  DETECT,
  PRINT_DETECT,
  DOT,
  DOT_ONLY,
  VIEW,
  VIEW_ONLY,
  SCOPS,
  PRINT_SCOPS,
  FLATTEN,
  DEPS,
  PRINT_DEPS,
  IMPORT,
  SIMPLIFY_0,
  OPTREE,
  DELICM,
  SIMPLIFY_1,
  DCE,
  MSE,
  PRUNE,
  OPTIMIZE,
  EXPORT,
  AST,
  CODEGEN,
  PHASE_COUNT,
};

typedef unsigned phase_set;
#define ONLY(phase) (1U << (phase))
enum {
  SIMPLIFY = ONLY(SIMPLIFY_0) | ONLY(SIMPLIFY_1),
  END_TO_END =
      ONLY(DETECT) | ONLY(SCOPS) | ONLY(DEPS) | ONLY(AST) | ONLY(CODEGEN),
  DEFAULT_OPTS = ONLY(PREPARE) | SIMPLIFY | ONLY(OPTREE) | ONLY(DELICM) |
                 ONLY(PRUNE) | ONLY(OPTIMIZE),
  /* What a phase can need. */
  REGIONS = ONLY(DETECT),
  MODELS = REGIONS | ONLY(SCOPS),
  ORDERS = MODELS | ONLY(DEPS),
};

static const struct {
  const char *name;
  phase_set needs;
} phases[PHASE_COUNT] = {
    [PREPARE] = {"prepare", 0},
    [DETECT] = {"detect", 0},
    [PRINT_DETECT] = {"print-detect", REGIONS},
    [DOT] = {"dot-scops", REGIONS},
    [DOT_ONLY] = {"dot-scops-only", REGIONS},
    [VIEW] = {"view-scops", REGIONS},
    [VIEW_ONLY] = {"view-scops-only", REGIONS},
    [SCOPS] = {"scops", REGIONS},
    [PRINT_SCOPS] = {"print-scops", MODELS},
    [FLATTEN] = {"flatten", MODELS},
    [DEPS] = {"deps", MODELS},
    [PRINT_DEPS] = {"print-deps", ORDERS},
    [IMPORT] = {"import-jscop", ORDERS},
    [SIMPLIFY_0] = {"simplify-0", MODELS},
    [OPTREE] = {"optree", MODELS},
    [DELICM] = {"delicm", MODELS},
    [SIMPLIFY_1] = {"simplify-1", MODELS},
    [DCE] = {"dce", ORDERS},
    [MSE] = {"mse", ORDERS},
    [PRUNE] = {"prune", MODELS},
    [OPTIMIZE] = {"opt-isl", ORDERS},
    [EXPORT] = {"export-jscop", MODELS},
    [AST] = {"ast", ORDERS},
    [CODEGEN] = {"codegen", ORDERS | ONLY(AST)},
};

static phase_set when(bool condition, phase_set set) {
  return condition ? set : 0;
}

static phase_set needs(phase_set set) {
  phase_set needed = 0;
  for (int phase = 0; phase < PHASE_COUNT; phase++)
    needed |= when(set & ONLY(phase), phases[phase].needs);
  return needed;
}

static phase_set up_to(enum phase last) { return ONLY(last + 1) - 1; }

/* Phases that flags switch on only to show or save something. */
static phase_set output_by_flags(void) {
  const struct polly_options *flags = &polly_options;
  return when(flags->print_detect, ONLY(PRINT_DETECT)) |
         when(flags->dot, ONLY(DOT)) | when(flags->dot_only, ONLY(DOT_ONLY)) |
         when(flags->show, ONLY(VIEW)) |
         when(flags->show_only, ONLY(VIEW_ONLY)) |
         when(flags->print_scops, ONLY(PRINT_SCOPS)) |
         when(flags->print_dependences, ONLY(PRINT_DEPS)) |
         when(flags->export_jscop, ONLY(EXPORT));
}

static phase_set on_by_flags(void) {
  return output_by_flags() | when(polly_options.import_jscop, ONLY(IMPORT)) |
         when(polly_options.dce, ONLY(DCE));
}

static phase_set off_by_flags(void) {
  const struct polly_options *flags = &polly_options;
  return when(!flags->simplify, SIMPLIFY) | when(!flags->optree, ONLY(OPTREE)) |
         when(!flags->delicm, ONLY(DELICM)) |
         when(flags->optimizer == POLLY_OPTIMIZER_NONE, ONLY(OPTIMIZE)) |
         when(flags->generate != POLLY_GENERATE_FULL, ONLY(CODEGEN)) |
         when(flags->generate == POLLY_GENERATE_NONE, ONLY(AST)) |
         when(flags->only_detect, ~up_to(VIEW_ONLY));
}

static void add_steps(struct polly_pipeline *pipeline, phase_set on) {
  const struct polly_options *flags = &polly_options;
  if (!(on & ONLY(SCOPS)))
    on &= up_to(VIEW_ONLY);
  /* The import follows the steps that change the model, whatever the phases'
   * order, so that it meets the model that an export wrote. */
  const struct {
    bool wanted;
    enum polly_step step;
  } order[] = {
      {on & ONLY(PREPARE), POLLY_STEP_PREPARE},
      {on & ONLY(DETECT), POLLY_STEP_DETECT},
      {on & ONLY(PRINT_DETECT), POLLY_STEP_PRINT_DETECT},
      {on & ONLY(DOT), POLLY_STEP_DOT},
      {on & ONLY(DOT_ONLY), POLLY_STEP_DOT_ONLY},
      {on & ONLY(VIEW), POLLY_STEP_SHOW},
      {on & ONLY(VIEW_ONLY), POLLY_STEP_SHOW_ONLY},
      {on & ONLY(PRINT_SCOPS), POLLY_STEP_PRINT_MODEL},
      {on & ONLY(SIMPLIFY_0), POLLY_STEP_SIMPLIFY},
      {on & ONLY(OPTREE), POLLY_STEP_OPTREE},
      {on & ONLY(OPTREE) && on & ONLY(SIMPLIFY_1), POLLY_STEP_SIMPLIFY},
      {on & ONLY(DELICM), POLLY_STEP_DELICM},
      {on & ONLY(SIMPLIFY_1), POLLY_STEP_SIMPLIFY},
      {on & ONLY(DCE), POLLY_STEP_DCE},
      {on & ONLY(IMPORT), POLLY_STEP_IMPORT},
      {on & ONLY(IMPORT) && flags->print_import, POLLY_STEP_PRINT_MODEL},
      {on & ONLY(PRINT_DEPS), POLLY_STEP_PRINT_DEPENDENCES},
      {on & ONLY(OPTIMIZE), POLLY_STEP_OPTIMIZE},
      {on & ONLY(OPTIMIZE) && flags->print_optimized, POLLY_STEP_PRINT_MODEL},
      {on & ONLY(OPTIMIZE) && flags->print_schedule, POLLY_STEP_PRINT_SCHEDULE},
      {on & ONLY(EXPORT), POLLY_STEP_EXPORT},
      {on & ONLY(AST) && flags->print_ast, POLLY_STEP_PRINT_AST},
      {on & ONLY(CODEGEN), POLLY_STEP_CODEGEN},
  };
  for (size_t i = 0; i < sizeof order / sizeof *order; i++)
    if (order[i].wanted)
      polly_pipeline_add(pipeline, order[i].step);
}

static bool shows_something(void) {
  return output_by_flags() || polly_options.print_ast ||
         polly_options.print_schedule;
}

struct polly_pipeline polly_pipeline_standard(bool early) {
  const struct polly_options *flags = &polly_options;
  struct polly_pipeline pipeline = {.standard = true};
  bool rewrites = flags->enabled || flags->import_jscop;
  bool shows = shows_something();
  /* Many nests appear only after inlining, so an early run is followed by the
   * usual one, unless the user is looking at what the early one finds. */
  bool wants_early = flags->position == POLLY_EARLY;
  bool wants_late = !wants_early || !(shows || flags->import_jscop);
  if (!(rewrites || shows) || !(early ? wants_early : wants_late))
    return pipeline;

  pipeline.tentative = early && wants_late;
  if (early)
    polly_pipeline_add(&pipeline, POLLY_STEP_CANONICALIZE);
  /* Splitting the entry block serves only to give JScop files Polly's names. */
  bool exchanges = flags->import_jscop || flags->export_jscop;
  phase_set off = off_by_flags() | when(!exchanges, ONLY(PREPARE)) |
                  when(!rewrites, ONLY(CODEGEN));
  add_steps(&pipeline, (END_TO_END | DEFAULT_OPTS | on_by_flags()) & ~off);
  return pipeline;
}

struct polly_pipeline polly_pipeline_for_calls(void) {
  struct polly_pipeline pipeline = polly_pipeline_standard(false);
  if (shows_something() || polly_options.import_jscop ||
      !polly_pipeline_has(&pipeline, POLLY_STEP_CODEGEN, POLLY_STEP_CODEGEN))
    pipeline.count = 0;
  pipeline.tentative = pipeline.opens_calls = true;
  return pipeline;
}

/* The parameters read so far. */
struct choice {
  phase_set named, refused; /* phase by phase */
  phase_set grouped;        /* through default-opts and end2end */
  phase_set allowed;        /* by stopafter */
  int next;                 /* the first phase that may still be named */
};

/* If `text` starts with `prefix`, steps over it. */
static bool skip(const char **text, const char *prefix) {
  bool starts = !strncmp(*text, prefix, strlen(prefix));
  *text += starts ? strlen(prefix) : 0;
  return starts;
}

static int find_phase(const char *name) {
  int phase = 0;
  while (phase < PHASE_COUNT && strcmp(phases[phase].name, name) != 0)
    phase++;
  return phase;
}

static phase_set find_group(const char *name) {
  return when(!strcmp(name, "end2end"), END_TO_END) |
         when(!strcmp(name, "default-opts"), DEFAULT_OPTS);
}

static void read_parameter(struct polly_parsed *parsed, struct choice *choice,
                           const char *parameter) {
  const char *name = parameter;
  bool stops = skip(&name, "stopafter=");
  bool off = !stops && skip(&name, "no-");
  int phase = find_phase(name);
  phase_set group = when(!stops, find_group(name));
  if (group) {
    choice->grouped = off ? choice->grouped & ~group : choice->grouped | group;
  } else if (!stops && !strcmp(name, "simplify")) {
    *(off ? &choice->refused : &choice->named) |= SIMPLIFY;
  } else if (phase == PHASE_COUNT) {
    POLLY_REFUSE(parsed, "unknown phase in '%s'", parameter);
  } else if (stops) {
    choice->allowed = up_to(phase);
  } else if (phase < choice->next) {
    POLLY_REFUSE(parsed, "phase '%s' cannot follow '%s'", name,
                 phases[choice->next - 1].name);
  } else {
    *(off ? &choice->refused : &choice->named) |= ONLY(phase);
    choice->next = phase + 1;
  }
}

/* Reports a phase that is on although one that it needs was switched off. */
static void check_needs(struct polly_parsed *parsed, phase_set on,
                        phase_set refused) {
  for (int phase = PHASE_COUNT - 1; phase >= 0; phase--) {
    phase_set missing = when(on & ONLY(phase), phases[phase].needs & refused);
    if (missing)
      POLLY_REFUSE(parsed, "phase '%s' needs '%s', which is switched off",
                   phases[phase].name, phases[__builtin_ctz(missing)].name);
  }
}

bool polly_is_phase_list(const char *name) {
  return (skip(&name, "polly-custom") || skip(&name, "polly")) &&
         (!*name || (*name == '<' && name[strlen(name) - 1] == '>'));
}

void polly_phases_parse(struct polly_parsed *parsed, const char *name) {
  struct choice choice = {.allowed = up_to(CODEGEN)};
  if (!skip(&name, "polly-custom") && skip(&name, "polly"))
    choice.grouped = END_TO_END | DEFAULT_OPTS;
  while (*name && name[1] && name[2] && !*parsed->error) {
    name++; /* over '<' or ';' */
    int length = (int)strcspn(name, ";");
    length -= !name[length]; /* the closing '>' */
    char parameter[64];
    snprintf(parameter, sizeof parameter, "%.*s", length, name);
    read_parameter(parsed, &choice, parameter);
    name += length;
  }
  if (*parsed->error)
    return;

  phase_set wanted =
      (choice.named | (on_by_flags() & ~off_by_flags())) & ~choice.refused;
  phase_set grouped = choice.grouped & ~off_by_flags() & ~choice.refused;
  check_needs(parsed, (wanted | grouped) & choice.allowed, choice.refused);
  add_steps(&parsed->pipeline,
            (wanted | needs(wanted) | grouped) & choice.allowed);
}
