#include "toolchain/flang/culprit.h"

#include "base/text.h"
#include "command/command.h"

typedef VECTOR(size_t) Indices;

static Indices find_directives(const Listing *listing) {
  Indices starts = {0};
  for (size_t at = 0; at < listing->count; at++) {
    const char *name = listing_construct(&listing->items[at]);
    if (*name && !text_starts_with(name, "end")) require(VECTOR_PUSH(&starts, at));
  }
  return starts;
}

// A directive comes before those in its construct, so the first few are valid by themselves.
static Listing with_first(const Listing *listing, const Indices *starts, size_t count) {
  Listing fewer = {0};
  FOR_EACH (line, listing) require(VECTOR_PUSH(&fewer, *line));
  for (size_t i = count; i < starts->count; i++) {
    fewer.items[starts->items[i]].text = "";
    fewer.items[listing_end_directive(listing, starts->items[i])].text = "";
  }
  return fewer;
}

Error *culprit_explain(const Listing *listing, const char *path, CompileListing *compile,
                       const void *context) {
  const Indices starts = find_directives(listing);
  size_t least = 0, crashing = starts.count;
  while (least < crashing) {
    size_t middle = (least + crashing) / 2;
    Listing fewer = with_first(listing, &starts, middle);
    if (compile(&fewer, context) == FLANG_CRASHED)
      crashing = middle;
    else
      least = middle + 1;
    VECTOR_FREE(&fewer);
  }
  if (!crashing)
    return error_advise(
        error_new(ERROR_INVALID, "%s: flang crashes on this file, whatever its directives", path),
        "move procedures to another file, until the one at fault is found");
  const SourceLine *line = &listing->items[starts.items[crashing - 1]];
  return error_advise(error_new(ERROR_INVALID, "%s:%u: flang crashes on `!$omp %s`", line->file,
                                line->line, listing_directive(line, "!$omp")),
                      "split a combined directive into its parts, leave out a clause, or move the "
                      "construct's statements into a subroutine");
}
