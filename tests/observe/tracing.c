// A tool that traces the device, and holds the records against what the program did and against
// the host's clock.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

#include <omp-tools.h>

#define FIND(name) ((name##_t)device_lookup(#name))

enum { ROUNDS = 6, LENGTH = 1 << 18, MOST_RECORDS = 128 };

static ompt_function_lookup_t device_lookup;
static ompt_device_t *traced;
static ompt_record_ompt_t records[MOST_RECORDS];
static int record_count, buffers_out;

static void give_buffer(int device, ompt_buffer_t **buffer, size_t *size) {
  *buffer = malloc(*size = 5 * sizeof *records);
  buffers_out++;
}

static void take_buffer(int device, ompt_buffer_t *buffer, size_t size, ompt_buffer_cursor_t cursor,
                        int is_owned) {
  do {
    if (record_count < MOST_RECORDS)
      records[record_count++] = *FIND(ompt_get_record_ompt)(buffer, cursor);
  } while (FIND(ompt_advance_buffer_cursor)(traced, buffer, size, cursor, &cursor));
  if (is_owned) free(buffer);
  buffers_out--;
}

static void on_device(int number, const char *type, ompt_device_t *device,
                      ompt_function_lookup_t lookup, const char *documentation) {
  device_lookup = lookup;
  traced = device;
}

static int initialize(ompt_function_lookup_t lookup, int host, ompt_data_t *data) {
  ((ompt_set_callback_t)lookup("ompt_set_callback"))(ompt_callback_device_initialize,
                                                     (ompt_callback_t)on_device);
  return 1;
}

static void finalize(ompt_data_t *data) {}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize};
  return &tool;
}

static float values[LENGTH];

static void work(int waits) {
  if (waits) {
#pragma omp target teams distribute parallel for num_teams(2) map(tofrom : values)
    for (int i = 0; i < LENGTH; i++) values[i] += 1;
  } else {
#pragma omp target teams distribute parallel for num_teams(2) map(tofrom : values) nowait
    for (int i = 0; i < LENGTH; i++) values[i] += 1;
#pragma omp taskwait
  }
}

// The device's clock is tied to the host's by one round trip, which may itself be held up.
static const int64_t slack_nanoseconds = 20000000;

static void check_copy(const ompt_record_ompt_t *record, ompt_target_data_op_t type) {
  CHECK_EQUAL(record->type, ompt_callback_target_data_op);
  CHECK_EQUAL(record->record.target_data_op.optype, type);
  CHECK_EQUAL(record->record.target_data_op.bytes, sizeof values);
}

static void check_round(const ompt_record_ompt_t *round, uint64_t before, uint64_t after) {
  const ompt_record_ompt_t *up = round + 2, *kernel = round + 3, *down = round + 4;
  for (int i = 0; i < 7; i++) CHECK_EQUAL(round[i].target_id, round->target_id);
  CHECK_EQUAL(round[0].record.target.endpoint, ompt_scope_begin);
  check_copy(round + 1, ompt_target_data_alloc);
  check_copy(up, ompt_target_data_transfer_to_device);
  CHECK_EQUAL(kernel->type, ompt_callback_target_submit);
  CHECK_EQUAL(kernel->record.target_kernel.requested_num_teams, 2);
  check_copy(down, ompt_target_data_transfer_from_device);
  check_copy(round + 5, ompt_target_data_delete);
  CHECK_EQUAL(round[6].record.target.endpoint, ompt_scope_end);

  const uint64_t times[] = {before - slack_nanoseconds,
                            up->time,
                            up->record.target_data_op.end_time,
                            kernel->time,
                            kernel->record.target_kernel.end_time,
                            down->time,
                            down->record.target_data_op.end_time,
                            after + slack_nanoseconds};
  for (int i = 0; i < 7; i++) CHECK(i % 2 ? times[i] < times[i + 1] : times[i] <= times[i + 1]);
  CHECK(times[6] - times[1] <= after - before);
}

int main(void) {
  work(1);
  if (!traced) return 1;
  CHECK(FIND(ompt_set_trace_ompt)(traced, 1, 0) >= ompt_set_sometimes);
  CHECK(FIND(ompt_start_trace)(traced, give_buffer, take_buffer));
  uint64_t clock[ROUNDS + 1] = {FIND(ompt_get_device_time)(traced)};
  for (int round = 0; round < ROUNDS; round++) {
    work(round % 2);
    clock[round + 1] = FIND(ompt_get_device_time)(traced);
  }
  CHECK(FIND(ompt_stop_trace)(traced));
  work(1);

  CHECK_EQUAL(buffers_out, 0);
  CHECK_EQUAL(record_count, 7 * ROUNDS);
  for (int round = 0; round < ROUNDS; round++)
    check_round(records + 7 * round, clock[round], clock[round + 1]);
  CHECK_EQUAL(values[LENGTH - 1], ROUNDS + 2);
  return verdict();
}
