#include "conformance.h"

#include <semaphore.h>

typedef ol_kernel_launch_size_args_t Shape;
static const Shape one_thread = {1, {1}, {1}};

static ol_program_handle_t load(void) {
  ol_program_handle_t program = NULL;
  void *copy = memcpy(malloc(image_size), image, image_size);
  OK(olCreateProgram(device, copy, image_size, &program));
  free(memset(copy, 0, image_size));
  return program;
}

static ol_symbol_handle_t find(ol_program_handle_t program, const char *name,
                               ol_symbol_kind_t kind) {
  ol_symbol_handle_t symbol = NULL;
  OK(olGetSymbol(program, name, kind, &symbol));
  CHECK(INFO(Symbol, symbol, OL_SYMBOL_INFO_KIND, ol_symbol_kind_t) == kind);
  return symbol;
}

#define KERNEL(program, name) find(program, name, OL_SYMBOL_KIND_KERNEL)

static long *counters_of(ol_program_handle_t program) {
  ol_symbol_handle_t symbol = find(program, "counters", OL_SYMBOL_KIND_GLOBAL_VARIABLE);
  CHECK(INFO(Symbol, symbol, OL_SYMBOL_INFO_GLOBAL_VARIABLE_SIZE, size_t) == 4 * sizeof(long));
  return INFO(Symbol, symbol, OL_SYMBOL_INFO_GLOBAL_VARIABLE_ADDRESS, void *);
}

static void each_program_has_its_own_variables(ol_program_handle_t program) {
  ol_program_handle_t second = load();
  long amount = 100, start = 5;
  OK(olMemcpy(NULL, counters_of(second) + 1, device, &start, host, sizeof start));
  OK(olLaunchKernel(NULL, device, KERNEL(program, "count_up"), &amount, sizeof amount,
                    &one_thread));
  OK(olLaunchKernel(NULL, device, KERNEL(second, "count_up"), &amount, sizeof amount, &one_thread));
  if (runs_kernels)
    CHECK(peek(counters_of(program) + 1) == 122 && peek(counters_of(second) + 1) == 105);
  OK(olDestroyProgram(second));
}

static void add_one_to_last(void *last) { ++*(long *)last; }

// The second launch waits behind a host function, while its arguments are overwritten.
static void launches_run_in_order(ol_program_handle_t program, ol_queue_handle_t queue) {
  enum { COUNT = 1000 };
  long *values = allocate(OL_ALLOC_TYPE_HOST, COUNT * sizeof(long));
  for (long i = 0; i < COUNT; i++) values[i] = i;
  struct {
    long *values, factor, count;
  } arguments = {values, 3, COUNT};
  size_t group = 0;
  ol_symbol_handle_t scale = KERNEL(program, "scale");
  OK(olCalculateOptimalOccupancy(device, scale, 0, &group));
  CHECK(group >= 1 && group <= INFO(Device, device, OL_DEVICE_INFO_MAX_WORK_GROUP_SIZE, uint32_t));
  const Shape shape = {1, {2, 1, 1}, {(uint32_t)group, 1, 1}};
  OK(olLaunchKernel(queue, device, scale, &arguments, sizeof arguments, &shape));
  OK(olLaunchHostFunction(queue, add_one_to_last, &values[COUNT - 1]));
  arguments.factor = 2;
  OK(olLaunchKernel(queue, device, scale, &arguments, sizeof arguments, &shape));
  memset(&arguments, 0, sizeof arguments);
  OK(olSyncQueue(queue));
  for (long i = 0; runs_kernels && i < COUNT; i++)
    CHECK(values[i] == 6 * i + (i == COUNT - 1 ? 2 : 0));
  OK(olMemFree(values));
}

static void arguments_have_any_type(ol_program_handle_t program) {
  struct {
    char first;
    double *sum;
    struct {
      char letter;
      double numbers[70];
      short small;
    } mixed;
    float last;
  } arguments = {1, allocate(OL_ALLOC_TYPE_MANAGED, 8), {20, {[69] = 300}, 4000}, 0.5f};
  ol_symbol_handle_t add_up = KERNEL(program, "add_up");
  OK(olLaunchKernel(NULL, device, add_up, &arguments, sizeof arguments, &one_thread));
  if (runs_kernels) CHECK(*arguments.sum == 4321.5);
  OK(olLaunchKernel(NULL, device, add_up, &arguments, sizeof arguments - 4, &one_thread));
  FAILS(INVALID_SIZE,
        olLaunchKernel(NULL, device, add_up, &arguments, sizeof arguments - 5, &one_thread));
  FAILS(INVALID_SIZE, olLaunchKernel(NULL, device, add_up, NULL, 0, &one_thread));
  OK(olMemFree(arguments.sum));
}

static void grids_have_three_axes_and_shared_memory(ol_program_handle_t program) {
  enum { BLOCKS = 2 * 3 * 4, THREADS = 5 * 6 * 2 };
  unsigned *out = allocate(OL_ALLOC_TYPE_MANAGED, BLOCKS * THREADS * sizeof *out);
  ol_symbol_handle_t reverse = KERNEL(program, "reverse");
  size_t room = INFO(Device, device, OL_DEVICE_INFO_WORK_GROUP_LOCAL_MEM_SIZE, uint64_t), group;
  OK(olLaunchKernel(NULL, device, reverse, &out, 8,
                    &(Shape){3, {2, 3, 4}, {5, 6, 2}, room - 1024}));
  for (unsigned i = 0; runs_kernels && i < BLOCKS * THREADS; i++)
    CHECK(out[i] == i / THREADS * THREADS + THREADS - 1 - i % THREADS);
  FAILS(INVALID_SIZE,
        olLaunchKernel(NULL, device, reverse, &out, 8, &(Shape){1, {1}, {1}, room + 1}));
  FAILS(INVALID_SIZE,
        olLaunchKernel(NULL, device, reverse, &out, 8, &(Shape){1, {1}, {1}, 1UL << 32}));
  FAILS(INVALID_SIZE,
        olLaunchKernel(NULL, device, reverse, &out, 8, &(Shape){2, {1, 1}, {512, 512}}));
  FAILS(INVALID_SIZE, olCalculateOptimalOccupancy(device, reverse, room + 1, &group));
  OK(olMemFree(out));
}

static void bad_images_are_refused(void) {
  ol_program_handle_t program;
  bool fits = true;
  OK(olIsValidBinary(device, "not an image", 12, &fits));
  CHECK(!fits);
  FAILS(INVALID_BINARY, olCreateProgram(device, "not an image", 12, &program));
  FAILS(INVALID_BINARY, olCreateProgram(device, image, image_size / 2, &program));
  FAILS(INVALID_BINARY, olCreateProgram(device, image, 0, &program));
  FAILS(INVALID_BINARY, olCreateProgram(host, image, image_size, &program));
  FAILS(INVALID_NULL_POINTER, olCreateProgram(device, NULL, 8, &program));
  FAILS(INVALID_NULL_HANDLE, olIsValidBinary(NULL, image, image_size, &fits));
  FAILS(INVALID_NULL_HANDLE, olDestroyProgram(NULL));
}

static void bad_launches_are_refused(ol_program_handle_t program, ol_queue_handle_t queue) {
  ol_symbol_handle_t kernel = KERNEL(program, "count_up"), symbol;
  ol_symbol_handle_t variable = find(program, "counters", OL_SYMBOL_KIND_GLOBAL_VARIABLE);
  size_t word = 0;
  CHECK(kernel == KERNEL(program, "count_up"));
  FAILS(NOT_FOUND, olGetSymbol(program, "absent", OL_SYMBOL_KIND_KERNEL, &symbol));
  FAILS(NOT_FOUND, olGetSymbol(program, "counters", OL_SYMBOL_KIND_KERNEL, &symbol));
  FAILS(NOT_FOUND, olGetSymbol(program, "scale", OL_SYMBOL_KIND_GLOBAL_VARIABLE, &symbol));
  FAILS(INVALID_ENUMERATION, olGetSymbol(program, "scale", OL_SYMBOL_KIND_LAST, &symbol));
  FAILS(SYMBOL_KIND, olGetSymbolInfoSize(kernel, OL_SYMBOL_INFO_GLOBAL_VARIABLE_SIZE, &word));
  FAILS(SYMBOL_KIND, olLaunchKernel(queue, device, variable, &word, 8, &one_thread));
  FAILS(SYMBOL_KIND, olCalculateOptimalOccupancy(device, variable, 0, &word));
  FAILS(INVALID_DEVICE, olLaunchKernel(queue, host, kernel, &word, 8, &one_thread));
  FAILS(INVALID_DEVICE, olLaunchKernel(NULL, host, kernel, &word, 8, &one_thread));
  FAILS(INVALID_ARGUMENT, olLaunchKernel(queue, device, kernel, NULL, 8, &one_thread));
  FAILS(INVALID_NULL_HANDLE, olLaunchKernel(queue, device, NULL, &word, 8, &one_thread));
  FAILS(INVALID_NULL_POINTER, olLaunchKernel(queue, device, kernel, &word, 8, NULL));
  FAILS(INVALID_SIZE, olLaunchKernel(queue, device, kernel, &word, 8, &(Shape){2, {1}, {1}}));
  FAILS(INVALID_SIZE,
        olLaunchKernel(queue, device, kernel, &word, 8, &(Shape){4, {1, 1, 1}, {1, 1, 1}}));
}

static void wait_at(void *gate) { sem_wait(gate); }

// The host function puts the launch off, so that its own call cannot tell.
void test_fault(void) {
  ol_program_handle_t program = load();
  ol_queue_handle_t queue = new_queue();
  ol_event_handle_t event;
  sem_t gate;
  sem_init(&gate, 0, 0);
  OK(olLaunchHostFunction(queue, wait_at, &gate));
  OK(olLaunchKernel(queue, device, KERNEL(program, "trap"), &(long){0}, 8, &one_thread));
  OK(olCreateEvent(queue, &event));
  sem_post(&gate);
  FAILS(BACKEND_FAILURE, olSyncEvent(event));
  FAILS(BACKEND_FAILURE, olSyncQueue(queue));
  OK(olDestroyEvent(event));
}

void test_programs(void) {
  ol_program_handle_t program = load();
  ol_queue_handle_t queue = new_queue();
  each_program_has_its_own_variables(program);
  launches_run_in_order(program, queue);
  if (runs_grids) {
    arguments_have_any_type(program);
    grids_have_three_axes_and_shared_memory(program);
  }
  bad_images_are_refused();
  bad_launches_are_refused(program, queue);
  OK(olLaunchKernel(queue, device, KERNEL(program, "count_up"), &(long){1}, 8, &one_thread));
  OK(olDestroyProgram(program));
  OK(olSyncQueue(queue));
  OK(olDestroyQueue(queue));
}
