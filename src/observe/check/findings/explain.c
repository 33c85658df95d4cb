#include "observe/check/findings/explain.h"

#include "observe/check/findings/phrases.h"
#include "observe/check/records/state.h"
#include "openmp/map/item.h"

#include <dlfcn.h>
#include <inttypes.h>

static const char *verb(const Mistake *mistake) {
  return mistake->access.is_write ? "writes" : "reads";
}

// "the host reads a[7]", and then `rest`.
static void summarize(Draft *draft, const Mistake *mistake, Text rest) {
  draft->finding.summary.text =
      text_format("%s %s %s%s", mistake->agent, verb(mistake),
                  phrase_element(&mistake->storage, mistake->offset).chars, rest.chars);
}

static Text update(const Origin *origin, const char *direction) {
  return text_format("`%s target update %s(%s)`",
                     phrase_is_fortran(origin) ? "!$omp" : "#pragma omp", direction,
                     phrase_item(origin).chars);
}

static Text clause_with(const Origin *origin, uint32_t more) {
  return phrase_clause(origin, origin->flags | more);
}

static void explain_stale(Draft *draft, const Mistake *mistake) {
  const Storage *storage = &mistake->storage;
  const Origin *origin = &storage->origin;
  phrase_add_origin(draft, origin);
  if (!(mistake->state & STATE_DEVICE)) {
    summarize(draft, mistake, text_format(", which only device %d has updated", origin->device));
    report_add_detail(draft, storage->device_write, text_format("written by the kernel"));
    draft->finding.fix = text_format("put %s before the read", update(origin, "from").chars);
    return;
  }
  summarize(draft, mistake, text_format(", which only the host has updated"));
  report_add_detail(draft, storage->host_write, text_format("written by the host"));
  draft->finding.fix = text_format(
      "put %s after the host's write, or give the kernel %s: data that is present is not copied",
      update(origin, "to").chars, phrase_clause(origin, MAP_ALWAYS | MAP_TO).chars);
}

static Text fix_for_unmapping(const Origin *origin) {
  if (origin->construct == CONSTRUCT_TARGET && !(origin->flags & MAP_FROM))
    return text_format("use %s", clause_with(origin, MAP_FROM).chars);
  return text_format("use %s where the mapping ends (%s for a target data region), or put %s "
                     "before that",
                     phrase_clause(origin, MAP_FROM).chars, clause_with(origin, MAP_FROM).chars,
                     update(origin, "from").chars);
}

static void explain_lost(Draft *draft, const Mistake *mistake) {
  static const struct {
    const char *what, *step;
  } words[] = {
      [LOSS_UNMAPPED] = {"was never copied back", "unmapped without a copy"},
      [LOSS_SENT_OVER] = {"was overwritten with the host's old value", "overwritten by the copy"},
      [LOSS_SENT_EARLY] = {"had not come back when the host's value was sent", "sent"},
      [LOSS_FETCHED_OVER] = {"was overwritten with the device's old value",
                             "overwritten by the copy"},
      [LOSS_UNDEFINED] = {"was lost", "copied"},
      [LOSS_UNRECEIVED] = {"was a message that MPI need not have delivered in time for the copy",
                           "copied before the wait"},
      [LOSS_COPIED_EARLY] = {"had not come back when the section became an argument", "copied"},
  };
  const Loss *loss = &mistake->storage.loss;
  bool host_wrote = loss->how == LOSS_FETCHED_OVER || loss->how == LOSS_UNRECEIVED;
  LossKind how = loss->how ? loss->how : LOSS_UNDEFINED;
  const Text writer =
      host_wrote ? text_format("the host") : text_format("device %d", loss->origin.device);
  summarize(draft, mistake, text_format(", whose update by %s %s", writer.chars, words[how].what));
  phrase_add_origin(draft, &loss->origin);
  report_add_detail(draft, loss->written,
                    text_format("written by the %s", host_wrote ? "host" : "kernel"));
  report_add_detail(draft, loss->spot, text_format("%s", words[how].step));
  draft->finding.severity = loss->may_be_meant ? SEVERITY_WARNING : SEVERITY_ERROR;
  draft->finding.fix = how == LOSS_UNMAPPED
                           ? fix_for_unmapping(&loss->origin)
                           : text_format("put %s after that write",
                                         update(&loss->origin, host_wrote ? "to" : "from").chars);
}

static void explain_lost_write(Draft *draft, const Mistake *mistake) {
  const Loss *loss = &mistake->storage.loss;
  const Text name = phrase_item(&loss->origin);
  draft->finding.summary.text = text_format(
      "%s reads %s, of which a kernel has changed only its own copy", mistake->agent, name.chars);
  report_add_detail(draft, loss->written,
                    text_format("with no map clause it is firstprivate in the kernel"));
  draft->finding.fix = text_format(
      "give that construct map(tofrom: %s), or firstprivate(%s) if the old value is meant",
      name.chars, name.chars);
}

static Text fix_for_undefined(const Origin *origin) {
  if (origin->kind == STORAGE_ALLOCATION || origin->kind == STORAGE_ASSOCIATION)
    return text_format("write it in a kernel first, or fill it with omp_target_memcpy");
  if (origin->flags & MAP_TO)
    return text_format(
        "name this part in a map(to: ...) clause too, or write it in a kernel first");
  return text_format("use %s%s%s, or write it in a kernel first", clause_with(origin, MAP_TO).chars,
                     origin->construct == CONSTRUCT_TARGET ? "" : " or ",
                     origin->construct == CONSTRUCT_TARGET ? "" : update(origin, "to").chars);
}

static void explain_undefined(Draft *draft, const Mistake *mistake) {
  const Storage *storage = &mistake->storage;
  bool was_copied = storage->loss.how == LOSS_UNDEFINED;
  const Origin *origin = was_copied ? &storage->loss.origin : &storage->origin;
  summarize(draft, mistake,
            text_format(", which %snothing has written on device %d",
                        mistake->state & STATE_DEVICE ? "" : "was copied back though ",
                        origin->device));
  phrase_add_origin(draft, origin);
  if (was_copied) report_add_detail(draft, storage->loss.spot, text_format("copied back"));
  draft->finding.fix = fix_for_undefined(origin);
}

static void explain_after_end(Draft *draft, const Mistake *mistake) {
  const Storage *storage = &mistake->storage;
  const char *end = storage->host ? "unmapped" : "freed";
  summarize(draft, mistake, text_format(" in device memory that has been %s", end));
  report_add_detail(draft, storage->ended, text_format("%s", end));
  draft->finding.fix = text_format("keep it until its last use, or %s",
                                   storage->host ? "map it again together with the pointer to it"
                                                 : "allocate it again");
}

static void explain_out_of_bounds(Draft *draft, const Mistake *mistake) {
  const Storage *storage = &mistake->storage;
  if (!storage->size) {
    draft->finding.summary.text =
        text_format("%s %s 0x%" PRIxPTR ", which is outside all that is mapped or private",
                    mistake->agent, verb(mistake), mistake->access.address);
    draft->finding.fix = text_format("check the index");
    return;
  }
  phrase_add_origin(draft, &storage->origin);
  if (storage->has_ended) {
    explain_after_end(draft, mistake);
    return;
  }
  summarize(draft, mistake,
            text_format(", %s of %s (%s)",
                        mistake->offset < 0 ? "before the start" : "past the end",
                        phrase_name(&storage->origin).chars, text_of_bytes(storage->size).chars));
  draft->finding.fix = storage->origin.kind == STORAGE_MAPPING
                           ? text_format("widen %s to all that is used, or correct the index",
                                         clause_with(&storage->origin, 0).chars)
                           : text_format("allocate all that is used, or correct the index");
}

static void explain_host_pointer(Draft *draft, const Mistake *mistake) {
  const Storage *storage = &mistake->storage;
  bool is_fortran = source_is_fortran_file(report_place_of(mistake->spot).file.chars);
  if (storage->size && extent_holds(storage_on_host(storage), mistake->access.address)) {
    summarize(draft, mistake, text_format(" through a pointer to the host's copy"));
    phrase_add_origin(draft, &storage->origin);
    draft->finding.fix = text_format(
        "map the data through the pointer that the kernel follows, as in map(%s), so that "
        "the pointer is attached",
        is_fortran ? "s, s%p" : "s, s.p[0:n]");
    return;
  }
  draft->finding.summary.text = text_format("%s %s host memory that is not mapped, at 0x%" PRIxPTR,
                                            mistake->agent, verb(mistake), mistake->access.address);
  draft->finding.fix =
      text_format("map what the pointer points at, as in map(%s: %s)",
                  mistake->access.is_write ? "tofrom" : "to", is_fortran ? "p" : "p[0:n]");
  if (!storage->size) return;
  const Element pointer = phrase_find_element(storage, mistake->offset);
  const Text name = *pointer.name.chars ? pointer.name : phrase_name(&storage->origin);
  draft->finding.summary.text =
      text_format("%s %s unmapped host memory through %s%s", mistake->agent, verb(mistake),
                  *pointer.name.chars ? "the pointer " : "a pointer in ", name.chars);
  if (storage->size > sizeof(void *) || storage->host) phrase_add_origin(draft, &storage->origin);
  if (*pointer.name.chars)
    draft->finding.fix =
        text_format("add map(%s: %s%s", mistake->access.is_write ? "tofrom" : "to", name.chars,
                    is_fortran ? ")" : "[0:n]), where n is its length");
}

static void explain_device_pointer(Draft *draft, const Mistake *mistake) {
  const Storage *storage = &mistake->storage;
  draft->finding.summary.text = text_format("%s %s device memory, at 0x%" PRIxPTR, mistake->agent,
                                            verb(mistake), mistake->access.address);
  draft->finding.fix = text_format("do that in a target region, or copy with omp_target_memcpy");
  if (!storage->size) return;
  summarize(draft, mistake, text_format(" in the memory of device %d", storage->origin.device));
  phrase_add_origin(draft, &storage->origin);
  if (storage->host)
    draft->finding.fix = text_format(
        "use the host's pointer, with %s: the device's is only for kernels and device libraries",
        update(&storage->origin, mistake->access.is_write ? "to" : "from").chars);
}

static void explain_race(Draft *draft, const Mistake *mistake) {
  static const char *const uses[] = {[USE_SENDS] = "sending it to the device",
                                     [USE_FETCHES] = "copying it back",
                                     [USE_COMPUTES] = "computing it"};
  summarize(draft, mistake,
            text_format(" while a nowait region may still be %s", uses[mistake->claim.use]));
  report_add_detail(draft, mistake->claim.spot, text_format("the region starts"));
  phrase_add_origin(draft, &mistake->storage.origin);
  draft->finding.fix = text_format("wait for the region first, with taskwait or a depend clause");
}

// Writing one bit-field reads its neighbours. And a library's variable, such as stderr, lies in the
// executable if that refers to it directly.
static bool is_harmless(const Mistake *mistake) {
  Dl_info where;
  if (mistake->kind == FINDING_UNINITIALIZED_READ)
    return phrase_find_element(&mistake->storage, mistake->offset).is_bit_field;
  return mistake->kind == FINDING_HOST_POINTER && dladdr((void *)mistake->access.address, &where) &&
         where.dli_sname && dlsym(RTLD_NEXT, where.dli_sname);
}

_Atomic(uint64_t) *explain(const Mistake *mistake) {
  const char *variable = mistake->storage.origin.variable;
  _Atomic(uint64_t) *count = report_count_repeat(mistake->kind, mistake->spot, variable);
  if (count) return count;
  if (is_harmless(mistake)) return report_dismiss(mistake->kind, mistake->spot, variable);
  Draft draft = {{mistake->kind}, mistake->spot, .variable = variable};
  switch (mistake->kind) {
  case FINDING_UNINITIALIZED_READ: explain_undefined(&draft, mistake); break;
  case FINDING_OUT_OF_BOUNDS: explain_out_of_bounds(&draft, mistake); break;
  case FINDING_HOST_POINTER: explain_host_pointer(&draft, mistake); break;
  case FINDING_DEVICE_POINTER: explain_device_pointer(&draft, mistake); break;
  case FINDING_LOST_WRITE: explain_lost_write(&draft, mistake); break;
  case FINDING_NOWAIT_RACE: explain_race(&draft, mistake); break;
  default:
    ((mistake->state & STATE_BAD) == STATE_LOST ? explain_lost : explain_stale)(&draft, mistake);
  }
  return report_file(&draft);
}
