#include "observe/check/races/wording.h"

#include "observe/check/findings/phrases.h"

#include <inttypes.h>
#include <string.h>

static Text name_of_party(const Race *race, const Party *party) {
  Level level = race->level;
  const Actor *actor = &party->actor;
  if (level == LEVEL_KERNEL) return text_format(party->caller ? "a kernel" : "a copy");
  Text name = text_format("another thread");
  if (actor->iteration != NOBODY)
    name = text_format("iteration %" PRId64, actor->iteration);
  else if (actor->thread != NOBODY)
    name = text_format("thread %d", actor->thread);
  else if (actor->team != NOBODY)
    return text_format("team %d", actor->team);
  if (level == LEVEL_TEAM && actor->team != NOBODY)
    return text_format("%s of team %d", name.chars, actor->team);
  if (level == LEVEL_SHARE && actor->thread != NOBODY)
    return text_format("%s within iteration %" PRId64 " of the distribute loop", name.chars,
                       actor->share);
  if (level == LEVEL_THREAD && actor->iteration != NOBODY &&
      race->later.actor.loop != race->earlier.actor.loop)
    return text_format("%s on thread %d", name.chars, actor->thread);
  return name;
}

// The racy data, as the finding names it and as a clause would.
typedef struct {
  Text element, variable;
  bool is_scalar, is_fortran;
} Subject;

static Text unnamed(const Race *race, ptrdiff_t offset) {
  if (race->place == PLACE_HEAP)
    return text_format("byte %td of a block that a kernel allocated", offset);
  if (race->place == PLACE_STACK) return text_format("a local variable that they share");
  return text_format("the data at 0x%" PRIxPTR, race->extent.begin);
}

static Subject subject_of(const Race *race) {
  const Storage *storage = &race->storage;
  const Origin *origin = &storage->origin;
  ptrdiff_t offset = (ptrdiff_t)(race->extent.begin - storage->device);
  Subject subject = {
      unnamed(race, offset), phrase_item(origin), storage->size == extent_size(race->extent),
      source_is_fortran_file(report_place_of(race->later.actor.construct).file.chars) ||
          phrase_is_fortran(origin)};
  if (origin->variable || origin->kind != STORAGE_MAPPING)
    subject.element = phrase_element(storage, offset);
  const Element element = phrase_find_element(storage, offset);
  if (*element.name.chars) subject.is_scalar = !strpbrk(element.name.chars, "[(.%>");
  if (!*element.name.chars && subject.is_scalar && origin->variable)
    subject.element = subject.variable;
  subject.variable.chars[strcspn(subject.variable.chars, "[(")] = '\0';
  const char *module_end = subject.is_fortran ? strrchr(subject.variable.chars, ':') : NULL;
  if (module_end) subject.variable = text_format("%s", module_end + 1);
  return subject;
}

static Text directive(const Subject *subject, const char *name) {
  return text_format("`%s %s`", subject->is_fortran ? "!$omp" : "#pragma omp", name);
}

static Text fix_for_update(const Race *race, const Subject *subject) {
  const char *name = subject->variable.chars;
  const Text atomic = directive(subject, "atomic");
  const char *note = race->holds_lock && race->level >= LEVEL_SHARE
                         ? ": critical and locks order only the threads of one team"
                         : "";
  if (subject->is_scalar)
    return text_format("add reduction(+: %s), with the update's own operator, or put %s before "
                       "the update%s",
                       name, atomic.chars, note);
  return text_format("put %s before the update, or make '%s' a reduction variable%s", atomic.chars,
                     name, note);
}

static Text fix_for_two_writes(const Race *race, const Subject *subject) {
  const char *name = subject->variable.chars;
  if (race->later.actor.iteration == NOBODY)
    return text_format("let one thread write it, as under %s, or add private(%s)",
                       directive(subject, "masked").chars, name);
  if (subject->is_scalar)
    return text_format("add private(%s), or lastprivate(%s) or a reduction if the value is needed "
                       "afterwards",
                       name, name);
  return text_format("add private(%s) if it is scratch space; if any one value will do, put %s "
                     "before the write",
                     name, directive(subject, "atomic write").chars);
}

static Text fix_for_missing_wait(const Race *race, const Subject *subject) {
  if (race->level >= LEVEL_SHARE)
    return text_format("put the two in separate target regions: nothing in a kernel makes teams "
                       "wait for each other");
  return text_format("put %s between the two, or remove a nowait clause there",
                     directive(subject, "barrier").chars);
}

// In a recurrence one statement reads the element that it sets, and another one too.
static bool is_update(const Race *race, const Subject *subject) {
  if (!race->read_by_writer) return false;
  const SourcePlace first = report_place_of((Spot){.caller = race->read_by_writer});
  const SourcePlace second = report_place_of((Spot){.caller = race->later.caller});
  return subject->is_scalar || first.line != second.line || first.column == second.column;
}

static Text fix_for_scratch(const Race *race, const Subject *subject) {
  const char *name = subject->variable.chars;
  if (race->place != PLACE_STATIC)
    return text_format("add private(%s), or declare it inside the construct", name);
  return text_format("make '%s' a local variable that is not %s: all threads share it", name,
                     subject->is_fortran ? "saved, as one with an initial value is" : "static");
}

static Text fix_for(const Race *race, const Subject *subject) {
  const Party *later = &race->later, *earlier = &race->earlier;
  const char *name = subject->variable.chars;
  if (race->level == LEVEL_KERNEL)
    return text_format("give both constructs depend(inout: %s), or put %s between them", name,
                       directive(subject, "taskwait").chars);
  if (race->is_team_reduction)
    return text_format("give the teams construct the same reduction clause for '%s': this one "
                       "combines only a team's threads",
                       name);
  if (later->is_write && !earlier->is_write && race->is_rewritten && !later->is_atomic)
    return fix_for_scratch(race, subject);
  if (later->actor.loop != earlier->actor.loop) return fix_for_missing_wait(race, subject);
  if (later->is_atomic || earlier->is_atomic)
    return text_format("make the other access %s too%s", directive(subject, "atomic").chars,
                       later->actor.loop ? "" : ", or put a barrier between the two");
  if (!later->is_write && is_update(race, subject)) return fix_for_update(race, subject);
  if (later->is_write && earlier->is_write) return fix_for_two_writes(race, subject);
  if (!later->actor.loop) return fix_for_missing_wait(race, subject);
  if (subject->is_scalar) return fix_for_update(race, subject);
  return text_format("these iterations depend on each other: write the results to a second array, "
                     "or keep them in one team and add `ordered`");
}

// Code that the compiler has written for a clause may have no line.
static Spot spot_of(const Party *party) {
  const Spot own = {.caller = party->caller};
  return report_place_of(own).line ? own : party->actor.construct;
}

static void add_details(Draft *draft, const Race *race) {
  const Party *earlier = &race->earlier;
  report_add_detail(draft, spot_of(earlier),
                    text_format("%s%s by %s", earlier->is_write ? "written" : "read",
                                earlier->is_atomic && !race->is_team_reduction ? " atomically" : "",
                                name_of_party(race, earlier).chars));
  if (race->level == LEVEL_KERNEL)
    report_add_detail(draft, earlier->actor.construct, text_format("in the nowait region"));
  if (race->storage.construct_id || race->storage.origin.kind != STORAGE_MAPPING)
    phrase_add_origin(draft, &race->storage.origin);
}

_Atomic(uint64_t) *wording_report(const Race *race, bool is_past) {
  const Party *later = &race->later;
  const Subject subject = subject_of(race);
  Draft draft = {{FINDING_DATA_RACE}, spot_of(later), is_past, race->storage.origin.variable};
  const Text other = race->level == LEVEL_KERNEL ? text_format("an unfinished nowait region")
                                                 : name_of_party(race, &race->earlier);
  draft.finding.summary.text =
      text_format("%s %s %s, which %s %s, and nothing orders the two",
                  name_of_party(race, later).chars, later->is_write ? "writes" : "reads",
                  subject.element.chars, other.chars, race->earlier.is_write ? "writes" : "reads");
  add_details(&draft, race);
  draft.finding.fix = fix_for(race, &subject);
  return report_file(&draft);
}
