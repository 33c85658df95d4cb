#include "observe/check/mpi/requests.h"

#include "base/range_tree.h"
#include "observe/check/mpi/library.h"
#include "observe/check/records/state.h"

typedef struct {
  Buffers buffers;
  bool is_persistent, is_active;
} Request;

// A request is taken out while a call works on it, since its handle may be given to another
// thread's as soon as it has finished.
static RangeTree requests;

static Request *take(MpiWord handle) {
  HOLD_RECORDS();
  Request *request = range_tree_get(&requests, handle);
  if (request) range_tree_remove(&requests, handle);
  return request;
}

static void destroy(Request *request) {
  if (request) buffers_free(&request->buffers);
  free(request);
}

// Calls that have finished at once may share one handle, and then the latest counts.
static void put(MpiWord handle, Request *request) {
  if (!request) return;
  destroy(take(handle));
  HOLD_RECORDS();
  check_require(range_tree_put(&requests, handle, request));
}

void requests_add(MpiWord handle, const Buffers *buffers, bool is_persistent) {
  put(handle, check_clone(&(Request){*buffers, is_persistent, !is_persistent}, sizeof(Request)));
}

void requests_note_upload(Extent on_host, Spot spot) {
  for (RangeHit hit = range_tree_at_or_after(&requests, 0); hit.found;
       hit = range_tree_at_or_after(&requests, hit.key + 1)) {
    Request *request = hit.value;
    if (!request->is_active) continue;
    FOR_EACH (extent, &request->buffers.writes.extents) {
      if (extents_overlap(*extent, on_host)) request->buffers.early_upload = spot;
    }
  }
}

static int start(const MpiCall *call, int count, MpiWord handles) {
  for (int i = 0; i < count; i++) {
    MpiWord handle = mpi_handle_at(handles, (size_t)i);
    Request *request = take(handle);
    if (!request) continue;
    buffers_read(&request->buffers, call->caller);
    request->is_active = true;
    request->buffers.early_upload = (Spot){0};
    put(handle, request);
  }
  return mpi_pass_on(call);
}

int manage_start(MpiCall *call) { return start(call, 1, call->arguments[0]); }

int manage_start_all(MpiCall *call) {
  return start(call, (int)call->arguments[0], call->arguments[1]);
}

int manage_free_request(MpiCall *call) {
  destroy(take(mpi_handle_at(call->arguments[0], 0)));
  return mpi_pass_on(call);
}

// The places of a waiting call's arguments, or 0 for those that it lacks.
typedef struct {
  unsigned handles, flag, finished_count, indices, statuses;
} Places;

typedef struct {
  MpiWord handle;
  Request *request;
} Awaited;

static void finish(Awaited *awaited, MpiWord status, const void *caller) {
  Request *request = awaited->request;
  if (!request || !request->is_active) return;
  buffers_write(&request->buffers, (void *)status, caller);
  request->is_active = false;
  if (request->is_persistent) return;
  destroy(request);
  awaited->request = NULL;
}

// MPI_UNDEFINED is negative, as a count and as an index.
static void finish_all(const MpiCall *call, Places places, Awaited *awaited, int count) {
  const MpiWord *arguments = call->arguments;
  if (places.flag && !*(int *)arguments[places.flag]) return;
  if (places.indices) count = places.finished_count ? *(int *)arguments[places.finished_count] : 1;
  for (int i = 0; i < count; i++) {
    int index = places.indices ? ((int *)arguments[places.indices])[i] : i;
    if (index >= 0)
      finish(&awaited[index], arguments[places.statuses] + (size_t)i * mpi.status_size,
             call->caller);
  }
}

static int await(MpiCall *call, Places places) {
  int count = places.handles ? (int)call->arguments[0] : 1;
  if (count <= 0) return mpi_pass_on(call);
  // Room for the statuses follows, in case the program has no use for them.
  Awaited *awaited = calloc((size_t)count, sizeof *awaited + LARGEST_MPI_STATUS);
  if (!awaited) return mpi_pass_on(call);
  for (int i = 0; i < count; i++) {
    awaited[i].handle = mpi_handle_at(call->arguments[places.handles], (size_t)i);
    awaited[i].request = take(awaited[i].handle);
  }
  MpiWord *statuses = &call->arguments[places.statuses];
  if (*statuses == mpi.no_status) *statuses = (MpiWord)(awaited + count);
  int failure = mpi_pass_on(call);
  if (!failure) finish_all(call, places, awaited, count);
  for (int i = 0; i < count; i++)
    if (mpi_handle_at(call->arguments[places.handles], (size_t)i) == awaited[i].handle)
      put(awaited[i].handle, awaited[i].request);
    else
      destroy(awaited[i].request);
  free(awaited);
  return failure;
}

int manage_wait(MpiCall *call) { return await(call, (Places){.statuses = 1}); }
int manage_test(MpiCall *call) { return await(call, (Places){.flag = 1, .statuses = 2}); }
int manage_wait_all(MpiCall *call) { return await(call, (Places){1, .statuses = 2}); }
int manage_test_all(MpiCall *call) { return await(call, (Places){1, .flag = 2, .statuses = 3}); }
int manage_wait_any(MpiCall *call) { return await(call, (Places){1, .indices = 2, .statuses = 3}); }

int manage_test_any(MpiCall *call) {
  return await(call, (Places){1, .flag = 3, .indices = 2, .statuses = 4});
}

int manage_some(MpiCall *call) {
  return await(call, (Places){1, .finished_count = 2, .indices = 3, .statuses = 4});
}
