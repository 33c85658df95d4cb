// omp_target_memcpy, _memcpy_rect and _memset, each also as a task. The arguments are checked at
// once either way, so that a bad call can return its error value.
#include "base/export.h"
#include "openmp/abi/policy.h"
#include "openmp/libomp/tasks.h"
#include "runtime/stream/transfer.h"

enum { FAILED = -1, MOST_DIMENSIONS = 32 };

// Self-contained, so that a task can carry it.
typedef struct {
  ApiCall call;
  Transfer rows;
  bool is_fill;
  uint8_t byte;
  size_t axis_count;
  Axis axes[MOST_DIMENSIONS];
} Job;

static Error *carry_out(const Job *job) {
  if (!job->rows.size) return NULL;
  if (job->is_fill) return transfer_fill(job->rows.to, job->byte, job->rows.size, &job->call);
  return transfer_rect(&job->rows, job->axes, job->axis_count, &job->call);
}

#define JOB(bytes, ...) {{API_OPENMP, __func__}, {.size = (bytes), .count = 1}, __VA_ARGS__}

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
  if (!policy_target_for_routine(device, job->call.name, true, &target)) return false;
  *place = (Place){target ? target->device : NULL, (uintptr_t)address + offset};
  return address || !job->rows.size;
}

#define COPY_PARAMETERS                                                                            \
  void *to, const void *from, size_t size, size_t to_offset, size_t from_offset, int to_device,    \
      int from_device
#define COPY_ARGUMENTS to, from, size, to_offset, from_offset, to_device, from_device

static bool describe_copy(Job *job, COPY_PARAMETERS) {
  return locate(to, to_offset, to_device, job, &job->rows.to) &&
         locate(from, from_offset, from_device, job, &job->rows.from);
}

EXPORT int omp_target_memcpy(COPY_PARAMETERS) {
  EVENT_NOTE_CALLER();
  Job job = JOB(size);
  return describe_copy(&job, COPY_ARGUMENTS) && run_now(&job) ? 0 : FAILED;
}

EXPORT int omp_target_memcpy_async(COPY_PARAMETERS, int count, Dependence *const *objects) {
  EVENT_NOTE_CALLER();
  Job job = JOB(size);
  return describe_copy(&job, COPY_ARGUMENTS) && run_later(&job, count, objects) ? 0 : FAILED;
}

EXPORT void *omp_target_memset(void *to, int byte, size_t size, int device) {
  EVENT_NOTE_CALLER();
  Job job = JOB(size, true, (uint8_t)byte);
  return locate(to, 0, device, &job, &job.rows.to) && run_now(&job) ? to : NULL;
}

EXPORT void *omp_target_memset_async(void *to, int byte, size_t size, int device, int count,
                                     Dependence *const *objects) {
  EVENT_NOTE_CALLER();
  Job job = JOB(size, true, (uint8_t)byte);
  return locate(to, 0, device, &job, &job.rows.to) && run_later(&job, count, objects) ? to : NULL;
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

// An inner dimension that is whole on both sides only makes the rows longer.
static void add_dimension(Job *job, Axis axis) {
  Transfer *rows = &job->rows;
  if (!axis.count)
    rows->size = 0;
  else if (rows->count > 1)
    job->axes[job->axis_count++] = axis;
  else if (axis.to_pitch == rows->size && axis.from_pitch == rows->size)
    rows->size *= axis.count;
  else
    *rows = (Transfer){.size = rows->size, axis.count, axis.to_pitch, axis.from_pitch};
}

static bool describe_rect(Job *job, RECT_PARAMETERS) {
  if (!to || !from || !element_size || rank < 1 || rank > MOST_DIMENSIONS || !volume ||
      !to_offsets || !from_offsets || !to_dimensions || !from_dimensions)
    return false;
  size_t to_pitch = element_size, from_pitch = element_size, to_offset = 0, from_offset = 0;
  for (int d = rank; d-- > 0; to_pitch *= to_dimensions[d], from_pitch *= from_dimensions[d]) {
    // The outermost length takes no part in any address, and programs are careless about it.
    if (d && (!fits_in(to_offsets[d], volume[d], to_dimensions[d]) ||
              !fits_in(from_offsets[d], volume[d], from_dimensions[d])))
      return policy_succeeded(outside(d + 1), job->call.name);
    add_dimension(job, (Axis){volume[d], to_pitch, from_pitch});
    to_offset += to_offsets[d] * to_pitch;
    from_offset += from_offsets[d] * from_pitch;
  }
  return describe_copy(job, to, from, 0, to_offset, from_offset, to_device, from_device);
}

// With both pointers NULL, these two tell how many dimensions they support.
EXPORT int omp_target_memcpy_rect(RECT_PARAMETERS) {
  EVENT_NOTE_CALLER();
  policy_refuse_invalid_device(to_device, __func__);
  policy_refuse_invalid_device(from_device, __func__);
  if (!to && !from) return MOST_DIMENSIONS;
  Job job = JOB(element_size);
  return describe_rect(&job, RECT_ARGUMENTS) && run_now(&job) ? 0 : FAILED;
}

EXPORT int omp_target_memcpy_rect_async(RECT_PARAMETERS, int count, Dependence *const *objects) {
  EVENT_NOTE_CALLER();
  policy_refuse_invalid_device(to_device, __func__);
  policy_refuse_invalid_device(from_device, __func__);
  if (!to && !from) return MOST_DIMENSIONS;
  Job job = JOB(element_size);
  return describe_rect(&job, RECT_ARGUMENTS) && run_later(&job, count, objects) ? 0 : FAILED;
}
