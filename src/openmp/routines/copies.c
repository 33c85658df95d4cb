// omp_target_memcpy, _memcpy_rect and _memset, each also as a task. The arguments are checked at
// once either way, so that a bad call can return its error value.
#include "base/export.h"
#include "openmp/abi/policy.h"
#include "openmp/libomp/tasks.h"
#include "openmp/routines/routines.h"
#include "runtime/stream/transfer.h"

enum { FAILED = -1, MOST_DIMENSIONS = 32 };

// Self-contained, so that a task can carry it.
typedef struct {
  enum { JOB_COPY, JOB_FILL, JOB_RECT } kind;
  ApiCall call;
  Place to, from;
  size_t size; // of an element, for a rectangle
  uint8_t byte;
  size_t rank;
  struct {
    size_t volume[MOST_DIMENSIONS];
    size_t to_offsets[MOST_DIMENSIONS], to_dimensions[MOST_DIMENSIONS];
    size_t from_offsets[MOST_DIMENSIONS], from_dimensions[MOST_DIMENSIONS];
  } rect;
} Job;

static Error *carry_out(const Job *job) {
  if (!job->size) return NULL;
  if (job->kind == JOB_COPY)
    return transfer_rows(&(Transfer){job->to, job->from, job->size, .count = 1}, &job->call);
  if (job->kind == JOB_FILL) return transfer_fill(job->to, job->byte, job->size, &job->call);
  return transfer_rect((RectSide){job->to, job->rect.to_offsets, job->rect.to_dimensions},
                       (RectSide){job->from, job->rect.from_offsets, job->rect.from_dimensions},
                       job->size, job->rank, job->rect.volume, &job->call);
}

static bool run_now(const Job *job) { return policy_succeeded(carry_out(job), job->call.name); }

// Nobody is left to return a failure to.
static int32_t run_as_task(int32_t thread, HostTask *task) {
  const Job *job = task->shareds;
  policy_require(error_wrap(carry_out(job), "%s", job->call.name));
  return 0;
}

static bool run_later(Job *job, int count, Dependence *const *objects) {
  VECTOR(Dependence) dependences = {0};
  for (int i = 0; objects && i < count; i++)
    for (intptr_t k = 0; k < objects[i][-1].address; k++)
      policy_require(VECTOR_PUSH(&dependences, objects[i][k]));
  job->call.caller = event_take_caller();
  task_defer(run_as_task, job, sizeof *job,
             (Dependences){dependences.items, (int32_t)dependences.count});
  VECTOR_FREE(&dependences);
  return true;
}

static bool locate(const void *address, size_t offset, int device, const Job *job, Place *place) {
  Target *target;
  if (!policy_target_for_routine(device, job->call.name, &target)) return false;
  *place = (Place){target ? target->device : NULL, (uintptr_t)address + offset};
  return address || !job->size;
}

#define COPY_PARAMETERS                                                                            \
  void *to, const void *from, size_t size, size_t to_offset, size_t from_offset, int to_device,    \
      int from_device
#define COPY_ARGUMENTS to, from, size, to_offset, from_offset, to_device, from_device

static bool describe_copy(Job *job, const char *routine, COPY_PARAMETERS) {
  job->kind = JOB_COPY;
  job->call = (ApiCall){API_OPENMP, routine};
  job->size = size;
  return locate(to, to_offset, to_device, job, &job->to) &&
         locate(from, from_offset, from_device, job, &job->from);
}

EXPORT int omp_target_memcpy(COPY_PARAMETERS) {
  EVENT_NOTE_CALLER();
  Job job;
  return describe_copy(&job, __func__, COPY_ARGUMENTS) && run_now(&job) ? 0 : FAILED;
}

EXPORT int omp_target_memcpy_async(COPY_PARAMETERS, int count, Dependence *const *objects) {
  EVENT_NOTE_CALLER();
  Job job = {0};
  return describe_copy(&job, __func__, COPY_ARGUMENTS) && run_later(&job, count, objects) ? 0
                                                                                          : FAILED;
}

EXPORT void *omp_target_memset(void *to, int byte, size_t size, int device) {
  EVENT_NOTE_CALLER();
  Job job = {JOB_FILL, {API_OPENMP, __func__}, .size = size, .byte = (uint8_t)byte};
  return locate(to, 0, device, &job, &job.to) && run_now(&job) ? to : NULL;
}

EXPORT void *omp_target_memset_async(void *to, int byte, size_t size, int device, int count,
                                     Dependence *const *objects) {
  EVENT_NOTE_CALLER();
  Job job = {JOB_FILL, {API_OPENMP, __func__}, .size = size, .byte = (uint8_t)byte};
  return locate(to, 0, device, &job, &job.to) && run_later(&job, count, objects) ? to : NULL;
}

#define RECT_PARAMETERS                                                                            \
  void *to, const void *from, size_t element_size, int rank, const size_t *volume,                 \
      const size_t *to_offsets, const size_t *from_offsets, const size_t *to_dimensions,           \
      const size_t *from_dimensions, int to_device, int from_device
#define RECT_ARGUMENTS                                                                             \
  to, from, element_size, rank, volume, to_offsets, from_offsets, to_dimensions, from_dimensions,  \
      to_device, from_device

static Error *outside(int dimension) {
  return error_advise(
      error_new(ERROR_INVALID, "the rectangle sticks out of an array in dimension %d", dimension),
      "check the volume and the offsets");
}

static bool describe_rect(Job *job, const char *routine, RECT_PARAMETERS) {
  if (!to || !from || !element_size || rank < 1 || rank > MOST_DIMENSIONS || !volume ||
      !to_offsets || !from_offsets || !to_dimensions || !from_dimensions)
    return false;
  *job = (Job){JOB_RECT, {API_OPENMP, routine}, .size = element_size, .rank = (size_t)rank};
  for (int d = 0; d < rank; d++) {
    // The outermost length takes no part in any address, and programs are careless about it.
    if (d && (!fits_in(to_offsets[d], volume[d], to_dimensions[d]) ||
              !fits_in(from_offsets[d], volume[d], from_dimensions[d])))
      return policy_succeeded(outside(d + 1), routine);
    if (!volume[d]) job->size = 0;
    job->rect.volume[d] = volume[d];
    job->rect.to_offsets[d] = to_offsets[d];
    job->rect.to_dimensions[d] = to_dimensions[d];
    job->rect.from_offsets[d] = from_offsets[d];
    job->rect.from_dimensions[d] = from_dimensions[d];
  }
  return locate(to, 0, to_device, job, &job->to) && locate(from, 0, from_device, job, &job->from);
}

// With both pointers NULL, these two tell how many dimensions they support.
EXPORT int omp_target_memcpy_rect(RECT_PARAMETERS) {
  EVENT_NOTE_CALLER();
  policy_refuse_invalid_device(to_device, __func__);
  policy_refuse_invalid_device(from_device, __func__);
  if (!to && !from) return MOST_DIMENSIONS;
  Job job;
  return describe_rect(&job, __func__, RECT_ARGUMENTS) && run_now(&job) ? 0 : FAILED;
}

EXPORT int omp_target_memcpy_rect_async(RECT_PARAMETERS, int count, Dependence *const *objects) {
  EVENT_NOTE_CALLER();
  policy_refuse_invalid_device(to_device, __func__);
  policy_refuse_invalid_device(from_device, __func__);
  if (!to && !from) return MOST_DIMENSIONS;
  Job job;
  return describe_rect(&job, __func__, RECT_ARGUMENTS) && run_later(&job, count, objects) ? 0
                                                                                          : FAILED;
}
