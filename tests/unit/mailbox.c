// The host's side of the mailbox, with this program in the place of device code that has gone
// wrong.
#include "runtime/host_call/server.h"
#include "unit.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static Device *device;
static Mailbox *mailbox;
static MailSlot *slot;

static int open_mailbox(void **state) {
  DeviceList list;
  assert_ok(devices_of_backend(&cpu_backend, &list));
  assert_ok(device_open(device = list.items));
  assert_ok(mailbox_create(device, &mailbox));
  slot = &mailbox->slots[MAIL_SLOTS - 1];
  return 0;
}

static int close_mailbox(void **state) {
  assert_ok(mailbox_destroy(mailbox));
  return 0;
}

static void post(uint32_t turn, const uint64_t *words, size_t size, uint32_t count) {
  if (size) memcpy(slot->words, words, size);
  slot->count = count;
  __atomic_store_n(&slot->turn, turn, __ATOMIC_RELEASE);
}

// Whatever it was given, the host must hand the slot back, or a kernel would wait for ever.
static Error *serve(uint32_t turn, const uint64_t *words, size_t size, uint32_t count) {
  post(turn, words, size, count);
  assert_true(mailbox_sweep(mailbox));
  assert_int_equal(slot->turn, MAIL_DEVICES_TURN);
  return atomic_exchange(&device->mail_error, NULL);
}

#define WORDS(...)                                                                                 \
  (const uint64_t[]) { __VA_ARGS__ }
#define REQUEST(...)                                                                               \
  serve(MAIL_REQUEST_END, WORDS(__VA_ARGS__), sizeof(WORDS(__VA_ARGS__)),                          \
        sizeof(WORDS(__VA_ARGS__)) / sizeof(uint64_t))

// A blob of up to eight characters.
#define TEXT(text) strlen(text), word_of(text)
static uint64_t word_of(const char *text) {
  uint64_t word = 0;
  memcpy(&word, text, strnlen(text, sizeof word));
  return word;
}

static void assert_serves_again(void) {
  assert_ok(REQUEST(MAIL_FORMAT, 100, 0, 0, TEXT("%zu %s"), 0, 42, TEXT("ok")));
  assert_int_equal(slot->words[0], 5);
  assert_string_equal((char *)&slot->words[3], "42 ok");
}

static void assert_turned_down(Error *error, const char *phrase) {
  assert_refused(error, ERROR_DEVICE, phrase);
  assert_int_equal(slot->words[0], -1);
  assert_int_equal(slot->words[2], 0);
  assert_serves_again();
}

static void assert_fails_with(int number) {
  assert_int_equal(slot->words[0], -1);
  assert_int_equal(slot->words[1], number);
}

static void bad_slots_are_refused(void **state) {
  assert_turned_down(serve(MAIL_REPLY_PART + 1, NULL, 0, 1), "the state 4");
  assert_turned_down(serve(MAIL_REPLY_PART, NULL, 0, 1), "more of a reply");
  assert_turned_down(serve(MAIL_REQUEST_END, NULL, 0, 0), "has 0 words");
  assert_turned_down(serve(MAIL_REQUEST_END, NULL, 0, MAIL_SLOT_WORDS + 1), "has 128 words");
  assert_turned_down(serve(MAIL_REQUEST_PART, NULL, 0, UINT32_MAX), "has 4294967295 words");
}

static void bad_operations_are_refused(void **state) {
  assert_turned_down(REQUEST(0, 0, 0, 0, 0, 0), "unknown operation 0");
  assert_turned_down(REQUEST(MAIL_OPERATION_END, 0, 0, 0, 0, 0), "unknown operation");
  assert_turned_down(REQUEST(1ull << 32 | MAIL_FLUSH_ALL, 0, 0, 0, 0, 0), "unknown operation");
  assert_turned_down(REQUEST(MAIL_CALL, (uintptr_t)&slot, 0, 0, 0, 0), "not a function");
}

static void bad_lengths_are_refused(void **state) {
  const char *const cut = "shorter than its contents";
  assert_turned_down(REQUEST(MAIL_EXIT, 1), cut);
  assert_turned_down(REQUEST(MAIL_WRITE, STREAM_OUT, 0, 0, 17, 0, 0), cut);
  assert_turned_down(REQUEST(MAIL_WRITE, STREAM_OUT, 0, 0, UINT64_MAX, 0, 0), cut);
  assert_turned_down(REQUEST(MAIL_WRITE, STREAM_OUT, 0, 0, 0, 1ull << 63), cut);
  assert_turned_down(REQUEST(MAIL_FORMAT, 9, 0, 0, TEXT("%d%d"), 0, 1), cut);
  assert_turned_down(REQUEST(MAIL_FORMAT, 9, 0, 0, TEXT("%s"), 0, 9, 0), cut);

  for (size_t sent = 0; sent < LARGEST_MAIL; sent += sizeof slot->words)
    assert_ok(serve(MAIL_REQUEST_PART, NULL, 0, MAIL_SLOT_WORDS));
  assert_turned_down(REQUEST(0), "more than 16 MiB");
}

static void bad_arguments_fail_as_in_c(void **state) {
  assert_ok(REQUEST(MAIL_CLOSE, (uintptr_t)&slot, 0, 0, 0, 0));
  assert_fails_with(EBADF);
  assert_ok(REQUEST(MAIL_PRINT, 0, 0, 0, TEXT("lost"), 0));
  assert_fails_with(EBADF);
  assert_ok(REQUEST(MAIL_FORMAT, 9, 0, 0, TEXT("%*d"), 0, INT32_MAX, 1));
  assert_fails_with(EOVERFLOW);

  assert_ok(REQUEST(MAIL_FORMAT, 99, 0, 0, TEXT("%y%"), 0));
  assert_string_equal((char *)&slot->words[3], "%y%");
}

// Formats are the one thing that the host hands on to a function that trusts it.
static void random_formats_are_survived(void **state) {
  static const char letters[] = "%%%%%*.$019-+ #hlLzdsScCnpfam";
  unsigned seed = 1, served = 0;
  for (int round = 0; round < 20000; round++) {
    uint64_t words[16] = {MAIL_FORMAT, random_below(&seed, 40), 0, 0, sizeof *words};
    for (size_t i = 0; i < sizeof *words; i++)
      ((char *)&words[5])[i] = letters[random_below(&seed, sizeof letters - 1)];
    for (size_t i = 7; i < COUNT_OF(words); i++) words[i] = random_below(&seed, 24) - 4;
    Error *error = serve(MAIL_REQUEST_END, words, sizeof words, 7 + random_below(&seed, 10));
    assert_in_range(slot->words[2], 0, words[1]);
    served += !error;
    error_free(error);
  }
  assert_in_range(served, 10000, 19900);
}

// Of the threads other than this one: how many there are, and how often they have gone to sleep.
static int count_other_threads(long *sleeps) {
  int count = 0;
  *sleeps = 0;
  DIR *tasks = opendir("/proc/self/task");
  assert_non_null(tasks);
  for (const struct dirent *task; (task = readdir(tasks));) {
    long id = strtol(task->d_name, NULL, 10);
    if (!id || id == getpid()) continue;
    static const char key[] = "voluntary_ctxt_switches:";
    char line[256];
    snprintf(line, sizeof line, "/proc/self/task/%ld/status", id);
    FILE *status = fopen(line, "r");
    assert_non_null(status);
    while (fgets(line, sizeof line, status))
      if (strncmp(line, key, strlen(key)) == 0) *sleeps += strtol(line + strlen(key), NULL, 10);
    fclose(status);
    count++;
  }
  closedir(tasks);
  return count;
}

// On a busy machine it may take a while to get there.
static bool falls_asleep(void) {
  for (int tries = 0; tries < 100; tries++) {
    long before, after;
    count_other_threads(&before);
    usleep(50000);
    count_other_threads(&after);
    if (before == after) return true;
  }
  return false;
}

static void the_thread_works_only_during_kernels(void **state) {
#ifdef __SANITIZE_THREAD__
  skip(); // the sanitizer starts a thread of its own beside the first
#endif
  long sleeps;
  int others = count_other_threads(&sleeps);
  assert_ok(host_call_server_add(mailbox));
  assert_int_equal(count_other_threads(&sleeps), others);
  for (int kernel = 0; kernel < 2; kernel++) {
    post(MAIL_REQUEST_END, WORDS(99, 0, 0, 0, 0, 0), 6 * sizeof(uint64_t), 6);
    assert_ok(host_call_server_begin(device));
    while (__atomic_load_n(&slot->turn, __ATOMIC_ACQUIRE) != MAIL_DEVICES_TURN) usleep(100);
    assert_refused(host_call_server_end(device), ERROR_DEVICE, "unknown operation 99");
    assert_true(falls_asleep());
    assert_int_equal(count_other_threads(&sleeps), others + 1);
  }
  host_call_server_remove(mailbox);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bad_slots_are_refused),
      cmocka_unit_test(bad_operations_are_refused),
      cmocka_unit_test(bad_lengths_are_refused),
      cmocka_unit_test(bad_arguments_fail_as_in_c),
      cmocka_unit_test(random_formats_are_survived),
      cmocka_unit_test(the_thread_works_only_during_kernels),
  };
  return cmocka_run_group_tests(tests, open_mailbox, close_mailbox);
}
