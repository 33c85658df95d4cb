// A gate is a host function that holds its queue up until the test opens it. So what must not have
// happened yet can be checked, with no regard to time.
#include "conformance.h"

#include <pthread.h>
#include <semaphore.h>

static sem_t gate;

static void wait_at_gate(void *unused) { sem_wait(&gate); }
static void close_gate(ol_queue_handle_t queue) {
  OK(olLaunchHostFunction(queue, wait_at_gate, NULL));
}
static void open_gate(void) { sem_post(&gate); }
static void append_digit(void *number) { *(long *)number = *(long *)number * 10 + 1; }

static ol_event_handle_t mark(ol_queue_handle_t queue) {
  ol_event_handle_t event = NULL;
  OK(olCreateEvent(queue, &event));
  return event;
}

static void set(ol_queue_handle_t queue, long *word, long value) {
  OK(olMemFill(queue, word, sizeof value, &value, sizeof value));
}

static void host_functions_keep_their_place(void) {
  ol_queue_handle_t queue = new_queue();
  long *word = allocate(OL_ALLOC_TYPE_DEVICE, 8), number = 0;
  CHECK(INFO(Queue, queue, OL_QUEUE_INFO_DEVICE, ol_device_handle_t) == device);
  CHECK(INFO(Queue, queue, OL_QUEUE_INFO_EMPTY, bool));
  set(NULL, word, 5);
  close_gate(queue);
  set(queue, word, 7);
  for (int round = 0; round < 3; round++) {
    OK(olMemcpy(queue, &number, host, word, device, 8));
    OK(olLaunchHostFunction(queue, append_digit, &number));
    OK(olMemcpy(queue, word, device, &number, host, 8));
  }
  CHECK(!INFO(Queue, queue, OL_QUEUE_INFO_EMPTY, bool));
  CHECK(peek(word) == 5 && number == 0);
  open_gate();
  OK(olSyncQueue(queue));
  CHECK(peek(word) == 7111 && INFO(Queue, queue, OL_QUEUE_INFO_EMPTY, bool));
  // The thread that runs host functions must have caught up by the time that a wait returns.
  int busy_after_wait = 0;
  for (int round = 0; round < 2000; round++) {
    number = 0;
    OK(olLaunchHostFunction(queue, append_digit, &number));
    OK(olSyncQueue(queue));
    busy_after_wait += !INFO(Queue, queue, OL_QUEUE_INFO_EMPTY, bool);
  }
  CHECK(busy_after_wait == 0);
  OK(olMemFree(word));
  OK(olDestroyQueue(queue));
}

static void an_event_delivers_what_came_before_it(void) {
  ol_queue_handle_t queue = new_queue();
  long *word = allocate(OL_ALLOC_TYPE_DEVICE, 8), number = 0;
  set(queue, word, 42);
  OK(olMemcpy(queue, &number, host, word, device, 8));
  ol_event_handle_t before = mark(queue);
  close_gate(queue);
  ol_event_handle_t after = mark(queue);
  OK(olSyncEvent(before));
  CHECK(number == 42 && INFO(Event, before, OL_EVENT_INFO_IS_COMPLETE, bool));
  CHECK(INFO(Event, after, OL_EVENT_INFO_QUEUE, ol_queue_handle_t) == queue);
  OK(olDestroyQueue(queue));
  FAILS(INVALID_QUEUE, olSyncQueue(queue));
  CHECK(!INFO(Event, after, OL_EVENT_INFO_IS_COMPLETE, bool));
  open_gate();
  OK(olSyncEvent(after));
  OK(olSyncEvent(after));
  OK(olDestroyEvent(before));
  OK(olDestroyEvent(after));
  FAILS(INVALID_EVENT, olDestroyEvent(after));
  OK(olMemFree(word));
}

// The waiting queue is on `waiter`, and the event is given up while it still waits.
static void queues_wait_for_each_other(ol_device_handle_t waiter, bool is_gated) {
  ol_queue_handle_t first = new_queue(), second;
  OK(olCreateQueue(waiter, &second));
  long *word = allocate(OL_ALLOC_TYPE_DEVICE, 8), number = 0;
  set(NULL, word, 1);
  if (is_gated) close_gate(first);
  set(first, word, 2);
  ol_event_handle_t events[] = {mark(second), mark(first)};
  OK(olWaitEvents(second, events, 2));
  OK(olDestroyEvent(events[0]));
  OK(olDestroyEvent(events[1]));
  OK(olMemcpy(second, &number, host, word, device, 8));
  if (is_gated) {
    CHECK(!INFO(Queue, second, OL_QUEUE_INFO_EMPTY, bool));
    open_gate();
  }
  OK(olSyncQueue(second));
  CHECK(number == 2);
  OK(olDestroyQueue(first));
  OK(olDestroyQueue(second));
  OK(olMemFree(word));
}

enum { THREADS = 4, ROUNDS = 200 };
static long total;

static void add_one(void *unused) { total++; }

static void *share_queue(void *queue) {
  for (int round = 0; round < ROUNDS; round++) {
    OK(olLaunchHostFunction(queue, add_one, NULL));
    ol_event_handle_t event = mark(queue);
    OK(round % 3 ? olSyncEvent(event) : olSyncQueue(queue));
    OK(olDestroyEvent(event));
    OK(olMemFree(allocate(OL_ALLOC_TYPE_DEVICE, 100)));
  }
  return NULL;
}

static void threads_share_a_queue(ol_queue_handle_t queue) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, share_queue, queue));
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  CHECK(total == THREADS * ROUNDS);
}

static void bad_requests_are_refused(ol_queue_handle_t queue) {
  ol_event_handle_t none = NULL;
  FAILS(INVALID_NULL_HANDLE, olCreateQueue(NULL, &queue));
  FAILS(INVALID_NULL_POINTER, olCreateQueue(device, NULL));
  FAILS(INVALID_NULL_HANDLE, olSyncQueue(NULL));
  FAILS(INVALID_NULL_HANDLE, olDestroyQueue(NULL));
  FAILS(INVALID_NULL_POINTER, olLaunchHostFunction(queue, NULL, NULL));
  FAILS(INVALID_NULL_POINTER, olCreateEvent(queue, NULL));
  FAILS(INVALID_NULL_HANDLE, olSyncEvent(NULL));
  FAILS(INVALID_NULL_HANDLE, olDestroyEvent(NULL));
  FAILS(INVALID_NULL_HANDLE, olWaitEvents(queue, &none, 1));
  FAILS(INVALID_NULL_POINTER, olWaitEvents(queue, NULL, 1));
  OK(olWaitEvents(queue, &none, 0));
}

void test_queues(void) {
  sem_init(&gate, 0, 0);
  host_functions_keep_their_place();
  an_event_delivers_what_came_before_it();
  for (int is_gated = 0; is_gated < 2; is_gated++) {
    queues_wait_for_each_other(device, is_gated);
    queues_wait_for_each_other(host, is_gated);
    if (other_device) queues_wait_for_each_other(other_device, is_gated);
  }
  ol_queue_handle_t queue = new_queue();
  threads_share_a_queue(queue);
  bad_requests_are_refused(queue);
  OK(olDestroyQueue(queue));
}
