#include "observe/check/mpi/follow.h"

#include "observe/check/mpi/library.h"
#include "observe/check/mpi/requests.h"
#include "observe/check/mpi/shapes.h"
#include "observe/check/records/objects.h"

// A call that only reads is BLOCKING here, whenever it finishes.
enum { BLOCKING = 0, IMMEDIATE = 1, PERSISTENT = 2, RECEIVING = 4 };

typedef struct {
  const char *name;
  unsigned form, place;
  int (*manage)(MpiCall *call);
} Function;

static const Function functions[] = {
#define FUNCTION(name, shape, form, place) {"MPI_" #name, form, place},
#define MANAGER(name, action) {.manage = manage_##action},
#include "observe/check/mpi/functions.def"
};

static int run_to_its_end(MpiCall *call, unsigned status_place, Buffers *buffers) {
  _Alignas(MpiWord) char own_status[LARGEST_MPI_STATUS] = {0};
  MpiCall passed = *call;
  MpiWord *status = &passed.arguments[status_place];
  if (buffers->may_fall_short && *status == mpi.no_status) *status = (MpiWord)own_status;
  int failure = mpi_pass_on(&passed);
  if (!failure) buffers_write(buffers, (void *)*status, call->caller);
  buffers_free(buffers);
  return failure;
}

static int transfer(MpiCall *call, const Function *function) {
  Buffers buffers = {function->name, .may_fall_short = function->form & RECEIVING};
  mpi_shape_of(call->function)(call, &buffers);
  if (!(function->form & PERSISTENT)) buffers_read(&buffers, call->caller);
  if (!(function->form & (IMMEDIATE | PERSISTENT)))
    return run_to_its_end(call, function->place, &buffers);
  int failure = mpi_pass_on(call);
  if (failure)
    buffers_free(&buffers);
  else
    requests_add(mpi_handle_at(call->arguments[function->place], 0), &buffers,
                 function->form & PERSISTENT);
  return failure;
}

// One call may come here twice, by both of its names, and the library may make others for it.
int mpi_follow(MpiCall *call) {
  static _Thread_local bool is_inside;
  const Function *function = &functions[call->function];
  if (!objects_are_instrumented() || !mpi_library_is_known(call)) return mpi_pass_on(call);
  if (is_inside)
    return function->manage == manage_free_type ? manage_free_type(call) : mpi_pass_on(call);
  is_inside = true;
  int result = function->manage ? function->manage(call) : transfer(call, function);
  is_inside = false;
  return result;
}
