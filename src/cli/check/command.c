// ferry check. The checker itself is in the library; this starts it, and sums up.
#include "base/log.h"
#include "base/rank.h"
#include "cli/check/sarif.h"
#include "cli/check/suppressions.h"
#include "cli/child.h"
#include "cli/cli.h"
#include "command/system.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// Processes find it by path, since a launcher between may close the descriptors.
static Journal *create_journal(void) {
  int file = memfd_create("ferry-check", MFD_CLOEXEC);
  Journal *journal = file >= 0 && ftruncate(file, sizeof *journal) == 0
                         ? mmap(NULL, sizeof *journal, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                         : MAP_FAILED;
  if (journal == MAP_FAILED)
    die(error_new(ERROR_UNAVAILABLE, "cannot make room for the findings: %s", strerror(errno)));
  journal->version = JOURNAL_VERSION;
  pthread_mutexattr_t shared;
  pthread_mutexattr_init(&shared);
  pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&shared, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&journal->lock, &shared);
  setenv(JOURNAL_VARIABLE, string_format("%s/fd/%d", folder_above("/proc/self", 0), file), true);
  return journal;
}

#define NEEDS_INSTRUMENTATION                                                                      \
  "stale-host-read, stale-device-read, uninitialized-read, out-of-bounds, host-pointer, "          \
  "device-pointer, nowait-race, data-race and lost-write"

static Words notices_of(unsigned sightings) {
  static const struct {
    unsigned sighting;
    const char *text;
  } gaps[] = {
      {SAW_PLAIN_CODE, NEEDS_INSTRUMENTATION ", in code that is not instrumented. Build all of the "
                                             "program with `--check` to find those too"},
      {SAW_OTHER_DEVICE, NEEDS_INSTRUMENTATION ", on devices other than the CPU device"},
      {SAW_UNIFIED_MEMORY, "host-pointer, device-pointer and out-of-bounds, since the program "
                           "requires unified_shared_memory"},
      {SAW_UNMARKED_CODE, "data-race, in kernels that were built by a clang before 18 or by an "
                          "earlier release of Ferry"},
      {SAW_ENDLESS_KERNEL, "data-race, in a kernel's iterations after the first 2^34"},
      {SAW_HOST_FALLBACK, "the constructs that fell back to the host. See `ferry info PROGRAM`"},
  };
  Words notices = {0};
  for (size_t i = 0; i < COUNT_OF(gaps); i++)
    if (sightings & gaps[i].sighting) ADD(&notices, string_format("not checked: %s", gaps[i].text));
  if (!sightings) ADD(&notices, "nothing was checked: the program used no device");
  return notices;
}

static const char *counted(uint64_t count, const char *noun) {
  return string_format("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_repeats(const Finding *finding) {
  const Remark *place = &finding->summary;
  if (finding->count < 2) return;
  log_line("%s%s occurred %" PRIu64 " times.", finding_kind_name(finding->kind),
           *place->file.chars ? string_format(" at %s:%u", place->file.chars, place->line) : "",
           (uint64_t)finding->count);
}

// Returns the number of errors. A run with no finding adds nothing to the program's output.
static uint64_t sum_up(const Journal *journal) {
  uint64_t counts[COUNT_OF(journal->unlisted)], unlisted = 0, suppressed = 0;
  for (size_t i = 0; i < COUNT_OF(counts); i++) unlisted += counts[i] = journal->unlisted[i];
  for (size_t i = 0; i < journal->finding_count; i++) {
    const Finding *finding = &journal->findings[i];
    ++*(finding->is_suppressed ? &suppressed : &counts[finding->severity]);
    if (!finding->is_suppressed) print_repeats(finding);
  }
  if (unlisted) log_line("only the first %d findings are listed.", MOST_FINDINGS);
  Words parts = {0};
  for (Severity severity = 0; severity < COUNT_OF(counts); severity++)
    if (counts[severity]) ADD(&parts, counted(counts[severity], severity_name(severity)));
  if (parts.count && suppressed) ADD(&parts, string_format("%" PRIu64 " suppressed", suppressed));
  if (parts.count) log_line("the check found %s.", words_join(&parts, ", "));
  return counts[SEVERITY_ERROR];
}

static Error *cannot_write(const char *path) {
  return error_new(ERROR_INVALID, "cannot write %s: %s", path, strerror(errno));
}

// Each rank of a job writes a file of its own: "log.3.sarif". A long run should not end with the
// news that it cannot, so that is tried first.
static const char *prepare_log(const char *path) {
  const char *dot = strrchr(basename(path), '.');
  int stem = (int)(dot ? (size_t)(dot - path) : strlen(path));
  if (rank_count() > 1) path = string_format("%.*s.%d%s", stem, path, rank_in_job(), path + stem);
  require(sarif_check_path(path));
  int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) die(cannot_write(path));
  close(file);
  return path;
}

static int check(Words *command, Journal *journal, const char *log_path) {
  if (!program_find(*command->items)) program_become(command);
  if (log_path) log_path = prepare_log(log_path);
  preload_library("libferry-check.so");
  preload_runtime();
  int status = child_run(command);

  if (WIFSIGNALED(status)) log_line("the program %s.", child_outcome(status));
  const Words notices = notices_of(journal->sightings);
  FOR_EACH (notice, &notices) log_line("%s.", *notice);
  uint64_t errors = sum_up(journal);
  if (log_path && json_dump_file(sarif_of(journal, &notices, status), log_path, JSON_INDENT(1)))
    die(cannot_write(log_path));
  if (errors && !status) return EXIT_FAILURE;
  child_pass_on(status);
}

static _Noreturn void refuse(const char *cause) {
  die(error_advise(
      error_new(ERROR_INVALID, "%s", cause),
      "use `ferry check [--no-races] [--sarif FILE] [--suppressions FILE] PROGRAM [ARGUMENT...]`"));
}

// For `--name=FILE` and `--name FILE`. NULL if the word is another option.
static const char *file_of(const char *word, const char *name, char ***arguments) {
  const char *rest = word_after(word, name);
  if (!rest || (*rest && *rest != '=')) return NULL;
  const char *file = *rest ? rest + 1 : **arguments ? *(*arguments)++ : "";
  if (!*file) refuse(string_format("%s needs a file", name));
  return file;
}

int command_check(char **arguments) {
  Journal *journal = create_journal();
  const char *log_path = NULL, *file;
  while (*arguments && **arguments == '-') {
    const char *word = *arguments++;
    if (strcmp(word, "--") == 0) break;
    answer_common_option(word);
    if (strcmp(word, "--no-races") == 0)
      journal->skips_races = true;
    else if ((file = file_of(word, "--sarif", &arguments)))
      log_path = file;
    else if ((file = file_of(word, "--suppressions", &arguments)))
      require(suppressions_read(file, journal));
    else
      refuse(string_format("check has no option '%s'", word));
  }
  if (!*arguments) refuse("there is no program to check");
  Words command = {0};
  words_add_all(&command, (const char *const *)arguments);
  return check(&command, journal, log_path);
}
