#include "observe/check/mpi/buffers.h"

#include "observe/check/access.h"
#include "observe/check/coherence.h"
#include "observe/check/mpi/library.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/state.h"

// The upload may have found the message there by luck, so equal values are no excuse.
static void blame_upload(Extent received, Spot upload, Spot wait) {
  HOLD_RECORDS();
  coherence_settle(NULL);
  FOR_EACH_MAPPING (mapping, received) {
    const Extent on_device =
        storage_to_device(mapping, extents_common(received, storage_on_host(mapping)));
    FOR_EACH_RUN (run, states, on_device) {
      if (run.value != (STATE_DEVICE | STATE_WATCHED | STATE_STALE)) continue;
      shadow_fill(states, run.extent, run.value | STATE_LOST);
      mapping->loss = (Loss){LOSS_UNRECEIVED, false, mapping->origin, wait, upload};
    }
  }
}

// MPI may be given device pointers, and may be called by way of its Fortran bindings or of another
// library. Only a buffer that has a state is worth the search for the program's own call.
static void touch(const Buffers *buffers, bool is_write, size_t most, const void *caller) {
  const Extents *extents = is_write ? &buffers->writes.extents : &buffers->reads.extents;
  FOR_EACH (extent, extents) {
    const Extent part = extent_of(extent->begin, MIN(extent_size(*extent), most));
    most -= extent_size(part);
    if (!(shadow_union(states, part) & ~STATE_HOST)) continue;
    if (!(caller = objects_host_caller(caller))) return;
    bool is_device = shadow_at(states, part.begin) & STATE_DEVICE;
    // What one side has written since the last construct does not yet show on the other.
    if (is_device) coherence_settle_now();
    access_touch_for(buffers->function, (Spot){.caller = caller},
                     &(Access){part.begin, extent_size(part), NULL, is_write, is_device});
    if (is_device && is_write) coherence_settle_now();
    if (is_write && (buffers->early_upload.site || buffers->early_upload.caller))
      blame_upload(part, buffers->early_upload, (Spot){.caller = caller});
  }
}

void buffers_read(const Buffers *buffers, const void *caller) {
  touch(buffers, false, SIZE_MAX, caller);
}

void buffers_write(const Buffers *buffers, const void *status, const void *caller) {
  int64_t size = INT64_MAX;
  if (buffers->may_fall_short && (mpi.Get_elements_x(status, mpi.byte_type, &size) || size < 0))
    return;
  if (buffers->writes.unit) size -= size % (int64_t)buffers->writes.unit;
  touch(buffers, true, (size_t)size, caller);
}

void buffers_free(Buffers *buffers) {
  VECTOR_FREE(&buffers->reads.extents);
  VECTOR_FREE(&buffers->writes.extents);
}
