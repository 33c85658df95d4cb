#include "observe/check/findings/report.h"

#include "base/hash.h"
#include "base/log.h"
#include "observe/check/records/objects.h"
#include "platform/lock.h"
#include "symbols/symbolize.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_PLACES = 16, MOST_CALLERS_SHOWN = 2 };

static Journal *journal;
static Text first_folder; // the working directory at the start, with a slash

static _Atomic(uint64_t) uncounted;

typedef struct {
  uint64_t key;
  _Atomic(uint64_t) *count;
} Repeat;

// From a hash of what report_count_repeat is given to the count. A newcomer evicts.
static struct {
  Lock lock;
  Repeat slots[1024];
} *repeats;

Error *report_start(const char *path) {
  struct stat about;
  int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return error_new(ERROR_UNAVAILABLE, "cannot open %s: %s", path, strerror(errno));
  void *shared = fstat(file, &about) == 0 && about.st_size == sizeof *journal
                     ? mmap(NULL, sizeof *journal, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  if (shared == MAP_FAILED || ((Journal *)shared)->version != JOURNAL_VERSION)
    return error_new(ERROR_DAMAGED, "%s is not from this release's `ferry check`", path);
  journal = shared;
  char folder[PATH_MAX];
  first_folder = text_format("%s/", getcwd(folder, sizeof folder) ? folder : "");
  if (!(repeats = calloc(1, sizeof *repeats))) return error_out_of_host_memory();
  repeats->lock = (Lock)LOCK(CHECK_REPEATS);
  return NULL;
}

void report_sighting(unsigned sighting) {
  if (!(journal->sightings & sighting)) journal->sightings |= sighting;
}

bool report_wants_races(void) { return !journal->skips_races; }

typedef struct {
  SourcePlace items[MOST_PLACES]; // innermost first
  size_t count;
} Places;

static bool is_in_system_header(const char *file) {
  return text_starts_with(file, "/usr/") && strstr(file, "/include/");
}

static void add_place(Places *places, SourcePlace place) {
  const char *file = place.file.chars;
  if (text_starts_with(file, first_folder.chars)) file += strlen(first_folder.chars);
  while (text_starts_with(file, "./")) file += 2;
  place.file = text_format("%s", file);
  const SourcePlace *last = places->count ? &places->items[places->count - 1] : NULL;
  bool is_new =
      !last || last->line != place.line || strcmp(last->file.chars, place.file.chars) != 0;
  if (is_new && *place.file.chars && places->count < MOST_PLACES)
    places->items[places->count++] = place;
}

static void add_places_of_call(Places *places, const void *caller) {
  SourcePlace found[MOST_PLACES];
  size_t count = symbolize(caller, found, COUNT_OF(found));
  for (size_t i = 0; i < count; i++)
    if (found[i].line && !is_in_system_header(found[i].file.chars)) add_place(places, found[i]);
}

// A construct's own string has the better line, but its path may lack some leading folders.
SourcePlace report_place_of(Spot spot) {
  Places called = {0}, named = {0};
  if (spot.caller) add_places_of_call(&called, spot.caller);
  add_place(&named, source_of_construct(spot.site));
  if (!named.count) return called.items[0];
  if (text_ends_with(called.items->file.chars, named.items->file.chars))
    named.items->file = called.items->file;
  return named.items[0];
}

// A kernel's callers end where the runtime's frames begin: beyond them lies its launcher.
static void trace(const Draft *draft, Places *places) {
  if (draft->is_past || draft->spot.site) {
    add_place(places, report_place_of(draft->spot));
    return;
  }
  void *frames[32];
  int count = backtrace(frames, (int)COUNT_OF(frames)), at = 0;
  while (at < count && frames[at] != draft->spot.caller) at++;
  add_places_of_call(places, draft->spot.caller);
  for (at++; at < count && objects_kind_at(frames[at]) != CODE_RUNTIME; at++)
    add_places_of_call(places, frames[at]);
}

// The body of a construct, which nothing in the source calls.
static bool is_outlined(const SourcePlace *place) {
  return text_starts_with(place->name.chars, "__omp_") || strstr(place->name.chars, ".omp");
}

static Remark remark_at(SourcePlace place, Text text) {
  return (Remark){text, place.file, place.line, place.column};
}

static void add_remark(Finding *finding, SourcePlace place, Text text) {
  if (*place.file.chars && finding->detail_count < COUNT_OF(finding->details))
    finding->details[finding->detail_count++] = remark_at(place, text);
}

void report_add_detail(Draft *draft, Spot spot, Text text) {
  add_remark(&draft->finding, report_place_of(spot), text);
}

// A pattern may leave out any leading folders.
static bool names_file(const char *pattern, const char *file) {
  const Text whole = text_format("%s%s", *file == '/' ? "" : first_folder.chars, file);
  for (const char *tail = whole.chars; tail; tail = strchr(tail + 1, '/'))
    if (fnmatch(pattern, tail, 0) == 0 || fnmatch(pattern, tail + 1, 0) == 0) return true;
  return false;
}

static bool covers(const Suppression *rule, const SourcePlace *place) {
  if (place->line < rule->first_line || place->line > rule->last_line) return false;
  Text function = source_of_kernel(place->name.chars).name;
  function.chars[strcspn(function.chars, ".")] = '\0'; // "main.omp_outlined"
  return names_file(rule->place.chars, place->file.chars) ||
         fnmatch(rule->place.chars, function.chars, 0) == 0;
}

static bool is_suppressed(FindingKind kind, const Places *places) {
  for (size_t r = 0; r < journal->suppression_count; r++) {
    const Suppression *rule = &journal->suppressions[r];
    for (size_t i = 0; (rule->kinds >> kind & 1) && i < MAX(places->count, 1); i++)
      if (covers(rule, &places->items[i])) return true;
  }
  return false;
}

static void print(const Finding *finding) {
  char lines[PIPE_BUF] = "";
  FILE *stream = fmemopen(lines, sizeof lines - 1, "w");
  if (!stream) return;
  const Remark *remark = &finding->summary;
  if (*remark->file.chars) fprintf(stream, "%s:%u: ", remark->file.chars, remark->line);
  fputs(remark->text.chars, stream);
  for (remark = finding->details; remark < finding->details + finding->detail_count; remark++)
    fprintf(stream, "\n    %s at %s:%u", remark->text.chars, remark->file.chars, remark->line);
  fclose(stream);
  log_line("%s[%s]: %s\n    fix: %s", severity_name(finding->severity),
           finding_kind_name(finding->kind), lines, finding->fix.chars);
}

static _Atomic(uint64_t) *enter(const Finding *finding) {
  if (pthread_mutex_lock(&journal->lock) == EOWNERDEAD) pthread_mutex_consistent(&journal->lock);
  Finding *entry = journal->findings, *end = entry + journal->finding_count;
  while (entry < end && entry->identity != finding->identity) entry++;
  bool has_room = entry < journal->findings + MOST_FINDINGS;
  if (entry == end && has_room) {
    memcpy(entry, finding, sizeof *entry);
    journal->finding_count++;
    if (!finding->is_suppressed) print(finding);
  }
  journal->unlisted[finding->severity] += !has_room && !finding->is_suppressed;
  pthread_mutex_unlock(&journal->lock);
  return has_room ? &entry->count : &uncounted;
}

static uint64_t key_of(FindingKind kind, Spot spot, const char *variable) {
  const uintptr_t parts[] = {kind, (uintptr_t)spot.site, (uintptr_t)spot.caller,
                             (uintptr_t)variable};
  return hash_bytes(0, parts, sizeof parts);
}

_Atomic(uint64_t) *report_count_repeat(FindingKind kind, Spot spot, const char *variable) {
  uint64_t key = key_of(kind, spot, variable);
  HOLD(&repeats->lock);
  const Repeat *slot = &repeats->slots[key % COUNT_OF(repeats->slots)];
  if (slot->key != key) return NULL;
  ++*slot->count;
  return slot->count;
}

static _Atomic(uint64_t) *remember(uint64_t key, _Atomic(uint64_t) *count) {
  HOLD(&repeats->lock);
  Repeat *slot = &repeats->slots[key % COUNT_OF(repeats->slots)];
  *slot = (Repeat){key, count};
  return count;
}

_Atomic(uint64_t) *report_dismiss(FindingKind kind, Spot spot, const char *variable) {
  return remember(key_of(kind, spot, variable), &uncounted);
}

static uint64_t hash_text(uint64_t hash, const char *text) {
  return hash_bytes(hash, text, strlen(text));
}

// With no line to go by, one place in the code is told from another by its address.
static uint64_t identity_of(const Draft *draft) {
  const Finding *finding = &draft->finding;
  uint64_t hash = hash_mix(hash_mix(finding->kind, finding->severity), finding->is_suppressed);
  hash =
      hash_mix(hash, finding->summary.line ? finding->summary.line : (uintptr_t)draft->spot.caller);
  return hash_text(hash_text(hash, finding->summary.file.chars),
                   source_of_variable(draft->variable).name.chars);
}

_Atomic(uint64_t) *report_file(Draft *draft) {
  Finding *finding = &draft->finding;
  Places places = {0};
  trace(draft, &places);
  finding->summary = remark_at(places.items[0], finding->summary.text);
  size_t shown = MIN(places.count, 1 + MOST_CALLERS_SHOWN);
  for (size_t i = 1; i < shown && !is_outlined(&places.items[i - 1]); i++)
    add_remark(finding, places.items[i], text_format("reached from the call"));
  finding->is_suppressed = is_suppressed(finding->kind, &places);
  finding->identity = identity_of(draft);

  _Atomic(uint64_t) *count = enter(finding);
  ++*count;
  return remember(key_of(finding->kind, draft->spot, draft->variable), count);
}

void report_end_program(const Draft *filed) {
  if (filed->finding.is_suppressed) return;
  fflush(stdout);
  _exit(EXIT_FAILURE);
}
