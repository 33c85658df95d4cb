#include "observe/check/sections.h"

#include "observe/check/findings/phrases.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/state.h"
#include "observe/check/records/variables.h"
#include "openmp/map/item.h"

typedef struct {
  const char *storage; // NULL if the section fits, as far as is known
  size_t room;         // from the section's start; 0 if that is outside too
} Overrun;

// The bytes that malloc was asked for are the host's, and some always lie between two blocks. A
// stack's are marked and cleared as its thread launches kernels, so they tell nothing.
static Overrun overrun_of_block(Extent section) {
  enum { FURTHEST_START = SHADOW_PAGE }; // before the block
  const Extent start = extent_of(section.begin, MIN(extent_size(section), FURTHEST_START));
  if ((shadow_union(states, start) & STATE_GAP) != STATE_HOST || stack_may_hold(start))
    return (Overrun){0};
  // Page by page, since a wrong length may be huge.
  for (uintptr_t at = section.begin; at < section.end; at = extent_page_around(at).end) {
    const Extent part = extents_common(section, extent_page_around(at));
    FOR_EACH_RUN (run, states, part) {
      if (!(run.value & STATE_HOST))
        return (Overrun){"allocation", run.extent.begin - section.begin};
    }
  }
  return (Overrun){0};
}

static Overrun overrun_of(Extent section) {
  const Extent local = variables_local_around(section.begin);
  if (extent_size(local) && section.end > local.end && variables_local_is_live(local))
    return (Overrun){"local array", local.end - section.begin};
  const Extent global = variables_global_around(section.begin);
  if (extent_size(global) && section.end > global.end)
    return (Overrun){"global variable", global.end - section.begin};
  return overrun_of_block(section);
}

static bool may_copy(ConstructKind kind, const EventClause *clause) {
  if (!(clause->flags & (MAP_TO | MAP_FROM))) return false;
  if (kind == CONSTRUCT_UPDATE || kind == CONSTRUCT_EXIT_DATA)
    return clause->device && (kind == CONSTRUCT_UPDATE || clause->count == 1 ||
                              (clause->flags & (MAP_ALWAYS | MAP_DELETE)));
  return !clause->device || (clause->flags & MAP_ALWAYS);
}

static Text words_for(const Origin *origin) {
  if (origin->construct != CONSTRUCT_UPDATE) return phrase_clause(origin, origin->flags);
  return text_format("%s(%s)", origin->flags & MAP_TO ? "to" : "from", phrase_item(origin).chars);
}

static void report(const Origin *origin, size_t size, Overrun overrun, bool copies) {
  if (!copies && report_count_repeat(FINDING_OUT_OF_BOUNDS, origin->spot, origin->variable)) return;
  Draft draft = {{FINDING_OUT_OF_BOUNDS}, origin->spot, .variable = origin->variable};
  const Text clause = words_for(origin);
  draft.finding.summary.text =
      overrun.room
          ? text_format("%s is longer than its %s: it has %zu bytes, of which only %zu fit",
                        clause.chars, overrun.storage, size, overrun.room)
          : text_format("%s starts outside its %s", clause.chars, overrun.storage);
  draft.finding.fix = text_format(
      phrase_is_fortran(origin)
          ? "correct the section or the array's declared bounds, or allocate all that it names"
          : "correct the section, whose second number is a count of elements, or allocate all that "
            "it names");
  report_file(&draft);
  if (copies) report_end_program(&draft);
}

void sections_check(const Event *event, const EventClause *clause, Spot spot) {
  ConstructKind kind = event->scope->kind;
  bool copies = may_copy(kind, clause);
  bool maps = !clause->device && (kind == CONSTRUCT_TARGET || kind == CONSTRUCT_ENTER_DATA);
  if (clause->is_attachment || !(copies || maps) || !objects_are_instrumented()) return;
  const Overrun overrun =
      overrun_of(extent_of(clause->host, MIN(clause->size, UINTPTR_MAX - clause->host)));
  if (!overrun.storage) return;
  check_lock();
  const char *variable = ledger_intern(clause->variable);
  check_unlock();
  report(&(Origin){STORAGE_MAPPING, event->device, variable, clause->flags, kind, spot},
         clause->size, overrun, copies);
}
