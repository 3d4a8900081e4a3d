/* The tables of docs/flags.md. */
#include "polly/Options.h"

static void document_name(FILE *out, const struct polly_flag *flag) {
  if (flag->kind == POLLY_FLAG_BOOL)
    fprintf(out, "`-%s`", flag->name);
  else
    fprintf(out, "`-%s=<%s>`", flag->name, polly_flag_value_name(flag));
}

void polly_flags_document(FILE *out) {
  fputs("## Flags that act\n\n| Flag | Default | Effect |\n|---|---|---|\n",
        out);
  for (const struct polly_flag *flag = polly_flags; flag->name; flag++)
    if (flag->field) {
      fputs("| ", out);
      document_name(out, flag);
      fprintf(out, " | %s | %s |\n", flag->initial ? flag->initial : "",
              flag->help);
    }

  fputs("\n## Flags with no effect\n\n| Flag | Why |\n|---|---|\n", out);
  for (const struct polly_flag *flag = polly_flags; flag->name; flag++)
    if (!flag->field && flag->help) {
      fputs("| ", out);
      document_name(out, flag);
      fprintf(out, " | %s |\n", flag->help);
    }

  fputs("\nThese tune or debug upstream Polly's internals, and are accepted "
        "too:\n\n",
        out);
  for (const struct polly_flag *flag = polly_flags; flag->name; flag++)
    if (!flag->help) {
      fputs("- ", out);
      document_name(out, flag);
      fputc('\n', out);
    }
}
