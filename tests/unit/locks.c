// The check of the locks' order, and what a child of fork finds.
#include "base/options.h"
#include "platform/fork.h"
#include "platform/lock.h"
#include "unit.h"

#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static Lock outer = LOCK(TARGET), inner = LOCK(POOL), long_held = LOCK(QUEUE);

static int status_of_child(void (*body)(void)) {
  pid_t child = fork();
  if (!child) {
    signal(SIGABRT, SIG_DFL);
    alarm(10);
    body();
    _exit(0);
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  return status;
}

static void take_in_order(void) {
  lock_take(&long_held);
  lock_take(&outer);
  lock_take(&inner);
}

static void take_out_of_order(void) {
  lock_take(&inner);
  lock_take(&outer);
}

static void the_wrong_order_ends_the_program(void **state) {
  assert_int_equal(status_of_child(take_in_order), 0);
  int status = status_of_child(take_out_of_order);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

static sem_t has_taken, may_end;
static bool is_half_done;

static void *hold_both(void *unused) {
  lock_take(&long_held);
  lock_take(&inner);
  is_half_done = true;
  sem_post(&has_taken);
  usleep(20000);
  is_half_done = false;
  lock_release(&inner);
  sem_wait(&may_end);
  lock_release(&long_held);
  return NULL;
}

static void find_all_whole(void) {
  take_in_order();
  if (is_half_done) _exit(1);
}

static void fork_waits_for_a_short_lock_and_resets_a_long_one(void **state) {
  pthread_t holder;
  sem_init(&has_taken, 0, 0);
  sem_init(&may_end, 0, 0);
  pthread_create(&holder, NULL, hold_both, NULL);
  sem_wait(&has_taken);
  assert_int_equal(status_of_child(find_all_whole), 0);
  sem_post(&may_end);
  pthread_join(holder, NULL);
}

int main(void) {
  options.checks_locks = true;
  fork_guard();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_wrong_order_ends_the_program),
      cmocka_unit_test(fork_waits_for_a_short_lock_and_resets_a_long_one),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
