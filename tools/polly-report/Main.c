/* polly-report: what Conure did in a build, from its optimization records. */
#include "Report.h"
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <getopt.h>
#include <locale.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: polly-report PATH... [-o PAGE.html]\n"
    "\n"
    "Says what Conure did with the loop nests of a build that was compiled "
    "with\n"
    "-fsave-optimization-record. A PATH is a file of records, or a folder to\n"
    "search for them. Prints a short table.\n"
    "\n"
    "  -o, --output PAGE.html  also write a page that shows every nest\n"
    "  -h, --help              print this\n"
    "      --version           print the version\n";

enum { BAD_USAGE = 2 };

static bool fail(const char *what, const char *path, int error) {
  fprintf(stderr, "polly-report: error: cannot %s '", what);
  report_put_plain(stderr, path);
  fprintf(stderr, "': %s\n", strerror(error));
  return false;
}

static bool is_record(const FTSENT *entry) {
  return entry->fts_level == FTS_ROOTLEVEL ||
         !fnmatch("*.opt.*yaml", entry->fts_name, 0) ||
         !fnmatch("*.opt.*bitstream", entry->fts_name, 0);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool read_records(struct report *report, char **paths) {
  FTS *walk =
      fts_open(paths, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
  if (!walk)
    return fail("read", *paths, errno);
  bool found = true;
  for (FTSENT *entry; found && (entry = fts_read(walk));) {
    int kind = entry->fts_info;
    bool failed = kind == FTS_NS || kind == FTS_DNR || kind == FTS_ERR;
    if (failed && entry->fts_level == FTS_ROOTLEVEL)
      found = fail("read", entry->fts_path, entry->fts_errno);
    else if (failed)
      report_problem(report, polly_arena_printf(
                                 report->arena, "cannot read '%s': %s",
                                 entry->fts_path, strerror(entry->fts_errno)));
    else if ((kind == FTS_F || kind == FTS_SL) && is_record(entry))
      report_read(report, entry->fts_path);
  }
  fts_close(walk);
  if (found && !report->record_files)
    fputs("polly-report: error: found no *.opt.yaml or *.opt.bitstream: "
          "compile with "
          "-fsave-optimization-record\n",
          stderr);
  return found && report->record_files;
}

static bool write_page(const struct report *report, const char *path) {
  FILE *out = fopen(path, "w");
  if (!out)
    return fail("write", path, errno);
  report_print_page(out, report);
  bool failed = ferror(out);
  return (fclose(out) == 0 && !failed) || fail("write", path, errno);
}

static void keep(void *entry) { (void)entry; }

static bool run(char **paths, const char *page) {
  struct report report = {.arena = polly_arena_create()};
  bool done = read_records(&report, paths);
  if (done) {
    report_group(&report);
    if (!report.nests.count)
      report_problem(&report, "the records name no loop nest: was the build "
                              "made with polly-cc, at -O1 or above?");
    report_print_table(stdout, &report);
    done = !page || write_page(&report, page);
  }
  tdestroy(report.files, keep);
  polly_arena_destroy(report.arena);
  return done;
}

int main(int argc, char **argv) {
  static const struct option options[] = {
      {"output", required_argument, NULL, 'o'},
      {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'v'},
      {0}};
  const char *page = NULL;
  setlocale(LC_CTYPE, "C.UTF-8");
  setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
  int option;
  while ((option = getopt_long(argc, argv, "o:h", options, NULL)) == 'o')
    page = optarg;
  if (option == 'h' || option == 'v') {
    fputs(option == 'h' ? usage : "polly-report (Conure) " CONURE_VERSION "\n",
          stdout);
    return EXIT_SUCCESS;
  }
  if (option != -1 || optind == argc) {
    fputs(usage, stderr);
    return BAD_USAGE;
  }
  return run(argv + optind, page) ? EXIT_SUCCESS : EXIT_FAILURE;
}
