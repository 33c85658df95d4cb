// The rules under "Threads" in docs/architecture.md, each with a construct stopped where it
// matters. tests/long/test-mutants breaks each rule, and checks that its case here fails. Usage:
// rules [CASE]
// REQUIRES: sim || sim64
// RUN: %cc -O1 -gline-tables-only %s -o %t && env LIBOMP_USE_HIDDEN_HELPER_TASK=0 %run %t
#include "gate.h"

// Too large to be staged, so the stream itself touches the host's memory. A copy that has stopped
// in the middle has not reached one of the two probes, whichever way it runs.
enum { SIZE = 1 << 18, MIDDLE = SIZE / 2, LOW = SIZE / 4, HIGH = 3 * SIZE / 4 };
static int large[SIZE], other[SIZE];
static int small, fresh, unrelated;
static Gate *gate;

static void fill(int *array, int value) {
  for (int i = 0; i < SIZE; i++) array[i] = value;
}

static void enter_large(void) {
#pragma omp target enter data map(to : large)
}

static void exit_large(void) {
#pragma omp target exit data map(from : large)
}

static int probe_on_device(int index) {
  int value = 0;
#pragma omp target map(to : large[index : 1]) map(from : value)
  value = large[index];
  return value;
}

static int expected;
static void probe_large(void) {
  CHECK_EQUAL(probe_on_device(LOW), expected);
  CHECK_EQUAL(probe_on_device(HIGH), expected);
}

static void use_unrelated_data(void) {
  int before = unrelated;
#pragma omp target map(unrelated)
  unrelated++;
  CHECK_EQUAL(unrelated, before + 1);
}

// Returns once the copy that `body` makes has stopped in the middle of `large`.
static Actor *start_copy(void (*body)(void)) {
  gate = gate_page(&large[MIDDLE]);
  Actor *actor = start(body);
  await(&gate->is_reached);
  return actor;
}

// Returns once the kernel of `body` has stopped at the gate.
static Actor *start_kernel(void (*body)(void)) {
  gate = new_gate();
  Actor *actor = start(body);
  await(&gate->is_reached);
  return actor;
}

static void let_both_finish(Actor *first, Actor *second) {
  CHECK(is_held_up(second));
  open_gate(gate);
  join(first);
  join(second);
}

// Starts the nowait construct of `launch`, and runs `meanwhile` with no thread free to poll it.
static void with_unpolled_task(void (*launch)(void), void (*meanwhile)(void)) {
  volatile int is_over = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    CHECK_EQUAL(omp_get_num_threads(), 2);
    launch();
#pragma omp taskyield
    await(&gate->is_reached);
    meanwhile();
    __atomic_store_n(&is_over, 1, __ATOMIC_RELEASE);
  } else {
    await(&is_over);
  }
}

// The process is about to end, so a handler may make calls that are not async-signal-safe.
static void handle(int number, void (*handler)(int)) {
  sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

// Rule 1.

static void arriving_data_is_waited_for(void) {
  fill(large, expected = 11);
  Actor *mapper = start_copy(enter_large);
  let_both_finish(mapper, start(probe_large));
  exit_large();
}

static void update_from_large(void) {
#pragma omp target update from(large)
}

// The pool would give the freed block to the next array of its size.
static void a_pin_keeps_memory(void) {
  fill(large, 12), fill(other, -1);
  enter_large();
  fill(large, 0);
  Actor *updater = start_copy(update_from_large);
#pragma omp target exit data map(delete : large)
  CHECK(!is_present(large));
#pragma omp target data map(to : other)
  {
    open_gate(gate);
    join(updater);
  }
  CHECK(large[LOW] == 12 && large[HIGH] == 12);
}

// Rule 2.

static void enter_three(void) {
#pragma omp target enter data map(to : small, fresh, large)
}

static void a_waiter_holds_nothing(void) {
  small = 20;
#pragma omp target enter data map(to : small)
  Actor *mapper = start_copy(enter_large), *waiter = start(enter_three);
  CHECK(is_held_up(waiter));
  CHECK(!is_present(&fresh));
#pragma omp target exit data map(release : small)
  CHECK(!is_present(&small));
  small = 21;
  let_both_finish(mapper, waiter);
  small = 0;
#pragma omp target exit data map(from : small) map(delete : fresh, large)
  CHECK_EQUAL(small, 21);
}

// Rule 3.

static void increment_later(void) {
  Gate *own = gate;
#pragma omp target nowait map(small) is_device_ptr(own)
  pass(own), small++;
}

static void see_small_gone(void) {
  CHECK(!is_present(&small));
  CHECK_EQUAL(small, 31);
}

static void settle_departure_twice(void) {
  Actor *first = start(see_small_gone);
  let_both_finish(first, start(see_small_gone));
  small = 32;
}

// Its owner must not deliver the download again.
static void a_waiter_settles_a_departure(void) {
  small = 30;
  gate = new_gate();
  with_unpolled_task(increment_later, settle_departure_twice);
  CHECK_EQUAL(small, 32);
}

static void enter_large_later(void) {
#pragma omp target enter data map(to : large) nowait
}

static void settle_arrival_twice(void) {
  Actor *first = start(probe_large);
  let_both_finish(first, start(probe_large));
}

static void a_waiter_settles_an_arrival(void) {
  fill(large, expected = 33);
  gate = gate_page(&large[MIDDLE]);
  with_unpolled_task(enter_large_later, settle_arrival_twice);
  exit_large();
}

// Rule 4.

static void read_large_slowly(void) {
  Gate *own = gate;
#pragma omp target map(to : large) is_device_ptr(own)
  pass(own);
}

static void an_arrival_does_not_cover_its_kernel(void) {
  fill(large, expected = 40);
  Actor *reader = start_kernel(read_large_slowly);
  probe_large();
  open_gate(gate);
  join(reader);
  CHECK(!is_present(large));
}

static struct {
  int *values;
} holder = {large};

static void attach_large(void) {
#pragma omp target enter data map(to : holder.values[0 : SIZE])
}

static void probe_through_holder(void) {
  int sum = 0;
#pragma omp target map(to : holder) map(from : sum)
  sum = holder.values[LOW] + holder.values[HIGH];
  CHECK_EQUAL(sum, 2 * 41);
}

static void an_attachment_takes_a_ticket(void) {
  fill(large, 41);
#pragma omp target enter data map(to : holder)
  Actor *attacher = start_copy(attach_large);
  let_both_finish(attacher, start(probe_through_holder));
#pragma omp target exit data map(delete : holder, large)
}

// Rule 5.

static void increment_slowly(void) {
  Gate *own = gate;
#pragma omp target map(small) is_device_ptr(own)
  pass(own), small++;
}

// The kernel's construct is left as the last holder, and so copies back.
static void a_kernel_keeps_its_references(void) {
  small = 50;
#pragma omp target enter data map(to : small)
  Actor *user = start_kernel(increment_slowly);
  CHECK(is_held_up(user));
#pragma omp target exit data map(release : small)
  CHECK(is_present(&small));
  open_gate(gate);
  join(user);
  CHECK_EQUAL(small, 51);
  CHECK(!is_present(&small));
}

static void a_sole_holder_leaves_behind_its_kernel(void) {
  small = 30;
  Actor *user = start_kernel(increment_slowly);
  let_both_finish(user, start(see_small_gone));
}

// Rule 6.

static Actor *start_leaving(int value) {
  fill(large, expected = value);
  enter_large();
  fill(large, 0);
  return start_copy(exit_large);
}

static void leaving_data_is_waited_for(void) {
  Actor *leaver = start_leaving(60);
  let_both_finish(leaver, start(probe_large));
}

static void leaving_data_is_not_revived(void) {
  Actor *leaver = start_leaving(61);
  let_both_finish(leaver, start(enter_large));
  CHECK(is_present(large));
  probe_large();
  exit_large();
}

// Rule 7.

static void work_while_one_settles(void) {
  Actor *settler = start(see_small_gone);
  CHECK(is_held_up(settler));
  use_unrelated_data();
  open_gate(gate);
  join(settler);
}

static void the_table_is_free_while_the_device_works(void) {
  small = 30;
  gate = new_gate();
  with_unpolled_task(increment_later, work_while_one_settles);
}

static void check_rolled_back(int number) {
  if (is_present(&fresh)) _exit(1);
}

static void a_failed_allocation_is_rolled_back(void) {
  char *huge = (char *)((uintptr_t)1 << 44); // never read, since map(alloc) copies nothing
  handle(SIGABRT, check_rolled_back);
#pragma omp target enter data map(to : fresh) map(alloc : huge[0 : (size_t)1 << 42])
}

static void trap_later(void) {
  Gate *own = gate;
#pragma omp target nowait map(small) is_device_ptr(own)
  pass(own), small++, __builtin_trap();
}

static void settle_and_go_on(void) {
  open_gate(gate);
  is_present(&small);
  _exit(1);
}

static void a_waiter_meets_a_failure(void) {
  gate = new_gate();
  with_unpolled_task(trap_later, settle_and_go_on);
}

static const char *running;

static void report_hang(int number) {
  dprintf(STDERR_FILENO, "case %s hangs\n", running);
  _exit(1);
}

static void run(const char *name, void (*body)(void)) {
  int failed_before = failed_checks;
  running = name;
  alarm(20);
  body();
  if (failed_checks != failed_before) fprintf(stderr, "case %s failed\n", name);
}

#define RUN(function)                                                                              \
  (argc == 1 || strcmp(argv[1], #function) == 0 ? run(#function, function) : (void)0)

int main(int argc, char **argv) {
  handle(SIGALRM, report_hang);
  running = "that aborts";
  alarm(20);
  CHECK_ABORTS(a_failed_allocation_is_rolled_back, "out of memory");
  CHECK_ABORTS(a_waiter_meets_a_failure, "the kernel in trap_later|it trapped");
  use_unrelated_data(); // the runtime starts before any gate is in its way
  RUN(arriving_data_is_waited_for);
  RUN(a_pin_keeps_memory);
  RUN(a_waiter_holds_nothing);
  RUN(a_waiter_settles_a_departure);
  RUN(a_waiter_settles_an_arrival);
  RUN(an_arrival_does_not_cover_its_kernel);
  RUN(an_attachment_takes_a_ticket);
  RUN(a_kernel_keeps_its_references);
  RUN(a_sole_holder_leaves_behind_its_kernel);
  RUN(leaving_data_is_waited_for);
  RUN(leaving_data_is_not_revived);
  RUN(the_table_is_free_while_the_device_works);
  return verdict();
}
