// ferry profile.
#include "base/log.h"
#include "base/rank.h"
#include "cli/child.h"
#include "cli/cli.h"
#include "cli/profile/views.h"
#include "command/system.h"
#include "observe/profile/stored/trace.h"

#include <string.h>

enum { SUMMARY_FILE, TRACE_FILE, PAGE_FILE, FILE_COUNT };
static const OutputKind files[] = {
    {"summary.json", "{\n \"version\": ", "\n  \"setup_time\": "},
    {"trace.json", TRACE_START, TRACE_TOTALS},
    {"report.html", "<!DOCTYPE html>", "<title>Ferry profile</title>"},
};

static Error *write_file(const Folder *folder, int which, const json_t *summary,
                         const Profiles *profiles) {
  Output output;
  TRY(output_open(folder, &files[which], &output));
  if (which == SUMMARY_FILE) json_dumpf(summary, output.stream, JSON_INDENT(1));
  if (which == TRACE_FILE) TRY(trace_write(output.stream, profiles->items, profiles->count));
  if (which == PAGE_FILE) TRY(view_as_page(output.stream, summary, profiles));
  return output_close(&output);
}

// In one write, so that what other ranks print stays out of it.
static void print_summary(FILE *stream, const Folder *folder, const json_t *summary) {
  char *text;
  size_t size;
  FILE *memory = open_memstream(&text, &size);
  if (!memory) die(error_out_of_host_memory());
  view_on_terminal(memory, summary);
  fprintf(memory, "\nferry: open %s/%s in a browser, or %s in Perfetto.\n", folder->path,
          files[PAGE_FILE].name, files[TRACE_FILE].name);
  if (fclose(memory) == 0) fwrite(text, 1, size, stream);
}

static Error *report(FILE *stream, const Folder *folder, const Profiles *profiles,
                     const char *failure) {
  const json_t *summary = summary_of(profiles, failure);
  if (profiles->count) print_summary(stream, folder, summary);
  for (int which = 0; which < FILE_COUNT; which++)
    TRY(write_file(folder, which, summary, profiles));
  return NULL;
}

static void check_files(const Folder *folder) {
  for (int which = 0; which < FILE_COUNT; which++) require(output_check(folder, &files[which]));
}

static int report_again(const Folder *folder) {
  Profiles profiles = {0};
  if (!folder_read(folder, &profiles)) return EXIT_FAILURE;
  if (!profiles.count)
    die(error_advise(error_new(ERROR_INVALID, "there is no stored profile in %s", folder->path),
                     "record one with `ferry profile -o FOLDER PROGRAM`"));
  check_files(folder);
  require(report(stdout, folder, &profiles, NULL));
  return fflush(stdout) != 0;
}

// Returns whether the report is whole.
static bool report_run(const Folder *folder, int status) {
  Profiles profiles = {0};
  bool is_whole = folder_read(folder, &profiles);
  if (is_whole && !profiles.count)
    log_line("warning: the program used no device, so its profile is empty. See `ferry info "
             "PROGRAM`.");
  const char *who = folder->rank_count > 1 ? string_format("Rank %d", folder->rank) : "The program";
  Error *error = report(stderr, folder, &profiles,
                        status ? string_format("%s %s.", who, child_outcome(status)) : NULL);
  if (error) log_error("error", error, NULL);
  return is_whole && !error;
}

static int record(const Folder *folder, char **arguments) {
  Words command = {0};
  words_add_all(&command, (const char *const *)arguments);
  // A slip of the keys must not cost the last profile.
  if (!program_find(*arguments)) program_become(&command);
  check_files(folder);
  require(folder_prepare(folder));
  setenv("FERRY_PROFILE_FOLDER", folder_above(folder->path, 0), true);
  preload_runtime();

  int status = child_run(&command);
  folder_seal(folder);
  if (folder_claim_report(folder, status) && !report_run(folder, status) && !status)
    return EXIT_FAILURE;
  child_pass_on(status);
}

static _Noreturn void refuse(const char *cause) {
  die(error_advise(error_new(ERROR_INVALID, "%s", cause),
                   "use `ferry profile [-o FOLDER] PROGRAM [ARGUMENT...]`, or `ferry profile "
                   "--report FOLDER`"));
}

int command_profile(char **arguments) {
  Folder folder = {"ferry-profile", rank_in_job(), rank_count()};
  bool only_reports = false;
  while (*arguments && **arguments == '-') {
    const char *word = *arguments++;
    if (strcmp(word, "--") == 0) break;
    answer_common_option(word);
    if (strcmp(word, "--report") == 0)
      only_reports = true;
    else if (strcmp(word, "-o") == 0)
      folder.path = *arguments ? *arguments++ : "";
    else
      refuse(string_format("profile has no option '%s'", word));
  }
  if (only_reports && *arguments) folder.path = *arguments++;
  if (!*folder.path) refuse("the folder has no name");
  if (only_reports && *arguments) refuse("--report takes one folder");
  if (!only_reports && !*arguments) refuse("there is no program to run");
  return only_reports ? report_again(&folder) : record(&folder, arguments);
}
