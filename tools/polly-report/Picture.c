/* Drawing how a nest's iterations are cut up: into tiles for the caches, and
 * into blocks for the registers. */
#include "Report.h"

/* The drawing area, and the room for labels above it. */
enum { WIDTH = 216, HEIGHT = 120, TOP = 20, MAX_LABEL_BYTES = 12 };
enum { TILES_ACROSS = 4, TILES_DOWN = 3, SLANT = 32 };
enum { MAX_COPIES = 24, MAX_VECTORS = 8, MAX_LANES = 64, ROW_HEIGHT = 20 };

static void print_label(FILE *out, const struct axis *axis, bool is_down) {
  if (!axis)
    return;
  fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s",
          is_down ? 0 : WIDTH, TOP - 7, is_down ? "start" : "end",
          is_down ? "\u2193 " : "");
  report_put_html_up_to(out, axis->name, MAX_LABEL_BYTES);
  fputs(is_down ? "</text>" : " \u2192</text>", out);
}

/* The inner drawing clips what reaches past it. */
static void begin_figure(FILE *out, const char *label, const struct axis *down,
                         const struct axis *across) {
  fprintf(out,
          "<figure><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">",
          WIDTH, TOP + HEIGHT, label);
  print_label(out, down, true);
  print_label(out, across, false);
  fprintf(out, "<svg y=\"%d\" width=\"%d\" height=\"%d\">", TOP, WIDTH, HEIGHT);
}

static void begin_caption(FILE *out, const char *label) {
  fprintf(out, "</svg></svg><figcaption><b>%s</b> ", label);
}

static void print_tile_sizes(FILE *out, const struct nest *nest) {
  const char *separator = "";
  for (const struct axis *axis = nest->axes.at;
       axis < nest->axes.at + nest->axes.count; axis++) {
    if (!axis->tile)
      continue;
    fprintf(out, "%s%u of ", separator, axis->tile);
    report_put_html(out, axis->name);
    if (axis->skew) {
      fputs(" (skewed by ", out);
      report_put_html(out, axis->skew);
      fputc(')', out);
    }
    separator = " \u00D7 ";
  }
}

static void print_tiles(FILE *out, const struct nest *nest,
                        const struct axis *down, const struct axis *across) {
  static const char label[] = "One cache tile";
  int rows = down && down->tile ? TILES_DOWN : 1, height = HEIGHT / rows;
  int width = WIDTH / TILES_ACROSS,
      slant = across->skew ? SLANT / (down && down->tile ? 2 : 1) : 0;
  begin_figure(out, label, down, across);
  fprintf(out,
          "<rect class=\"space\" width=\"%d\" height=\"%d\"/>"
          "<path class=\"chosen\" d=\"M%d %dh%dl%d %dh%dz\"/><path "
          "class=\"cut\" d=\"",
          WIDTH, HEIGHT, 2 * width - rows / 2 * slant, rows / 2 * height, width,
          -slant, height, -width);
  for (int row = 1; row < rows; row++)
    fprintf(out, "M0 %dh%d", row * height, WIDTH);
  for (int x = width; x < WIDTH + rows * slant; x += width)
    fprintf(out, "M%d 0l%d %d", x, -rows * slant, HEIGHT);
  fputs("\"/>", out);
  begin_caption(out, label);
  print_tile_sizes(out, nest);
  fputs("</figcaption></figure>\n", out);
}

static int within(unsigned count, int most) {
  return count<1 ? 1 : count>(unsigned) most ? most : (int)count;
}

/* Each row is one dashed line, with a dash for each vector. Another over it
 * parts the lanes. */
static void print_block(FILE *out, int copies, int vectors, int lanes) {
  double pitch =
      copies * ROW_HEIGHT > HEIGHT ? (double)HEIGHT / copies : ROW_HEIGHT;
  double width = lanes > 1 ? (double)WIDTH / vectors : ROW_HEIGHT;
  fprintf(out,
          "<path class=\"registers\" stroke-width=\"%.1f\" "
          "stroke-dasharray=\"%.1f 4\" d=\"",
          0.8 * pitch, width - 4);
  for (int row = 0; row < copies; row++)
    fprintf(out, "M0 %.1fh%.0f", (row + 0.4) * pitch, width * vectors);
  fprintf(out, "\"/><path class=\"lanes\" stroke-width=\"%.2f\" d=\"",
          lanes * vectors > 48 ? 0.4 : 0.8);
  for (int vector = 0; vector < vectors; vector++)
    for (int lane = 1; lane < lanes; lane++)
      fprintf(out, "M%.1f 0V%d", vector * width + lane * (width - 4) / lanes,
              HEIGHT);
  fputs("\"/>", out);
}

static void print_registers(FILE *out, const struct axis *jammed,
                            const struct axis *vector) {
  static const char label[] = "One step, in registers";
  begin_figure(out, label, jammed, vector);
  print_block(out, within(jammed ? jammed->copies : 1, MAX_COPIES),
              within(vector ? vector->vectors : 1, MAX_VECTORS),
              within(vector ? vector->lanes : 1, MAX_LANES));
  begin_caption(out, label);
  if (jammed) {
    fprintf(out, "%u of ", jammed->copies);
    report_put_html(out, jammed->name);
  }
  if (vector) {
    fprintf(out, "%s%u of ", jammed ? " \u00D7 " : "",
            vector->vectors * vector->lanes);
    report_put_html(out, vector->name);
    fprintf(out, "<br>a row is %u vector%s of %u lanes", vector->vectors,
            report_plural((int)vector->vectors), vector->lanes);
  }
  fputs("</figcaption></figure>\n", out);
}

/* The innermost tiled loop runs across the picture, and down it runs the
 * outermost one that is tiled too, or else any other. */
void report_print_picture(FILE *out, const struct nest *nest) {
  const struct axis *across = NULL, *down = NULL, *jammed = NULL,
                    *vector = NULL;
  const struct axis *all = nest->axes.at;
  for (int i = 0; i < nest->axes.count; i++) {
    across = all[i].tile ? &all[i] : across;
    jammed = all[i].copies ? &all[i] : jammed;
    vector = all[i].lanes ? &all[i] : vector;
  }
  for (int i = 0; i < nest->axes.count; i++)
    if (&all[i] != across && (!down || (all[i].tile && !down->tile)))
      down = &all[i];
  if (!across && !jammed && !vector)
    return;
  fputs("<div><h4>Tiling</h4>\n<div class=\"figures\">\n", out);
  if (across)
    print_tiles(out, nest, down, across);
  if (jammed || vector)
    print_registers(out, jammed, vector);
  fputs("</div></div>\n", out);
}
