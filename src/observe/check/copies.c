#include "observe/check/copies.h"

#include "observe/check/coherence.h"
#include "observe/check/records/state.h"
#include "observe/check/values.h"

typedef struct {
  Storage *mapping;
  const Transfer *transfer;
  uintptr_t shift;   // from the source to the destination
  bool both_changed; // each side has written some of what is copied
} Copy;

static bool has_state(Extent extent, uint8_t bad) {
  FOR_EACH_RUN (run, states, extent) {
    if ((run.value & STATE_BAD) == bad) return true;
  }
  return false;
}

// A copy of old values over new ones is how a program resets its data, or fetches into a buffer
// that it has cleared. It is suspect if that side has new values to bring as well, or if the end of
// a mapping undoes the host's work on a device copy that no kernel touched.
static Loss loss_by_stale_source(const Copy *copy, Run run, const Storage *newer) {
  const Transfer *transfer = copy->transfer;
  Loss loss = {LOSS_NONE, true, newer->origin, newer->device_write, transfer->spot};
  if (!transfer->to_device) {
    loss.written = newer->host_write;
    loss.may_be_meant = transfer->is_explicit || !(run.value & STATE_WATCHED);
    if (copy->both_changed || !loss.may_be_meant) loss.how = LOSS_FETCHED_OVER;
  } else if (newer == copy->mapping) {
    if (copy->both_changed) loss.how = LOSS_SENT_OVER;
  } else if (newer->origin.spot.site != transfer->spot.site) {
    loss.how = LOSS_SENT_EARLY;
  }
  return loss;
}

// One construct that maps the data again and again may want the host's values each time, and one
// that goes through the devices surely does.
static Loss inherited_loss(const Copy *copy, const Storage *source) {
  Loss loss = source->loss;
  if (!copy->transfer->to_device || loss.origin.spot.site != copy->transfer->spot.site) return loss;
  loss.may_be_meant = true;
  return loss.origin.device == copy->mapping->origin.device ? loss : (Loss){LOSS_NONE};
}

static void give_state(Extent extent, uint8_t bad) {
  shadow_change(states, extent, STATE_VALUE, STATE_WATCHED | bad);
}

static void follow_undefined(const Copy *copy, Run run) {
  Storage *mapping = copy->mapping;
  const Storage *earlier = copy->transfer->to_device ? ledger_remnant(run.extent) : NULL;
  if (earlier)
    mapping->loss = earlier->loss;
  else if (!copy->transfer->to_device && mapping->loss.how != LOSS_UNDEFINED)
    mapping->loss = (Loss){LOSS_UNDEFINED, .origin = mapping->origin, .spot = copy->transfer->spot};
  give_state(extent_of(run.extent.begin + copy->shift, extent_size(run.extent)), STATE_UNDEFINED);
}

static void follow_run(const Copy *copy, Run run) {
  const Extent to = extent_of(run.extent.begin + copy->shift, extent_size(run.extent));
  uint8_t bad = run.value & STATE_BAD;
  Run confirmed = run;
  const Storage *culprit = bad ? values_confirm(&confirmed) : NULL;
  Loss loss = {LOSS_NONE};
  if (culprit)
    loss = bad == STATE_LOST ? inherited_loss(copy, culprit)
                             : loss_by_stale_source(copy, run, culprit);
  // What waits on another device, or was lost before, is still missed by the source.
  if (!culprit || (bad == STATE_STALE && culprit == copy->mapping))
    give_state(run.extent, loss.how ? STATE_LOST : 0);
  give_state(to, loss.how ? STATE_LOST : 0);
  if (!loss.how) return;
  copy->mapping->loss = loss;
  shadow_store(old_values, to, run.extent.begin);
}

void copies_follow_transfer(Storage *mapping, const Transfer *transfer) {
  const Extent sides[] = {transfer->on_host, storage_to_device(mapping, transfer->on_host)};
  const Extent from = sides[!transfer->to_device], to = sides[transfer->to_device];
  Copy copy = {mapping, transfer, to.begin - from.begin};
  coherence_settle(NULL);
  if (has_state(from, STATE_STALE)) {
    values_freshen_where_equal(mapping, transfer->on_host, !transfer->to_device);
    copy.both_changed = has_state(to, STATE_STALE);
  }
  FOR_EACH_RUN (run, states, from) {
    if ((run.value & STATE_BAD) == STATE_UNDEFINED)
      follow_undefined(&copy, run);
    else
      follow_run(&copy, run);
  }
  if (transfer->to_device) return;
  FOR_EACH_MAPPING (other, to) {
    if (other != mapping && other->is_tracked) coherence_outdate(other, to, false);
  }
}

// On the host the bytes need a record of their own, which goes by the name of their source.
static void leave_remnant(Extent from, uintptr_t to, Spot spot) {
  bool is_on_device = shadow_at(states, from.begin) & STATE_DEVICE;
  const Storage *source = is_on_device ? ledger_device_storage(from.begin) : ledger_remnant(from);
  if (!source) return;
  Storage remnant = {source->origin, to, .size = extent_size(from), .loss = source->loss,
                     .frame = stack_frame_holding(to)};
  uintptr_t start = is_on_device ? source->device : source->host;
  remnant.base = to - (from.begin - start) - (source->host - source->base);
  if (remnant.loss.how != LOSS_UNDEFINED)
    remnant.loss = (Loss){LOSS_UNDEFINED, .origin = source->origin, .spot = spot};
  ledger_add_remnant(&remnant);
}

void copies_follow_plain(Extent from, uintptr_t to, Spot spot) {
  const Extent target = extent_of(to, extent_size(from));
  if (extents_overlap(from, target) || !has_state(from, STATE_UNDEFINED)) {
    coherence_note_write(target, spot.caller);
    return;
  }
  uint8_t side = shadow_at(states, to) & STATE_GAP;
  bool is_followed = side != STATE_GAP;
  FOR_EACH_RUN (run, states, from) {
    const Extent part = extent_of(run.extent.begin - from.begin + to, extent_size(run.extent));
    if (is_followed && (run.value & STATE_BAD) == STATE_UNDEFINED)
      shadow_change(states, part, STATE_WRITTEN | STATE_BAD, STATE_UNDEFINED);
    else
      coherence_note_write(part, spot.caller);
  }
  if (is_followed && !(side & STATE_DEVICE)) leave_remnant(from, to, spot);
}
