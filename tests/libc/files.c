// Device code uses the host's files and functions.
// RUN: %cc -O0 %s -o %t && %run %t
#include "check.h"

#include <errno.h>
#include <ferry_host_call.h>

enum { SIZE = (1 << 20) + 1003, CALLERS = 300, PATH_SIZE = 64 };

static void check_large_file(const char *path) {
  static unsigned char bytes[SIZE], back[SIZE];
  for (int i = 0; i < SIZE; i++) bytes[i] = (unsigned char)(i % 251);
  long written = 0, closed = -1, read = 0;
#pragma omp target map(to : path[0 : PATH_SIZE], bytes) map(from : written, closed)
  {
    FILE *file = fopen(path, "wb");
    written = file ? (long)fwrite(bytes, 1, SIZE, file) : -1;
    closed = file ? fclose(file) : -1;
  }
  CHECK_EQUAL(written, SIZE);
  CHECK_EQUAL(closed, 0);

  FILE *file = fopen(path, "rb");
  if (!file) abort();
  CHECK_EQUAL(fread(back, 1, SIZE, file), SIZE);
  CHECK(memcmp(back, bytes, SIZE) == 0);

  // The device goes on with the host's stream, and asks for more than is left.
  fseek(file, -3000, SEEK_END);
#pragma omp target map(back, read) is_device_ptr(file)
  read = (long)fread(back, 100, 40, file);
  CHECK_EQUAL(read, 30);
  CHECK(memcmp(back, bytes + SIZE - 3000, 3000) == 0);
  CHECK_EQUAL(back[3000], bytes[3000]);
  fclose(file);
}

#pragma omp declare target
// Returns the line of the first thing that is wrong, or 0.
#define REQUIRE(condition)                                                                         \
  if (!(condition)) return __LINE__

static int use_text_file(const char *path, const char *other_path) {
  char line[8];
  FILE *file = fopen(path, "w+");
  REQUIRE(file && fprintf(file, "%d apples\n%s", 12, "end") == 13 && fflush(file) == 0);
  REQUIRE(ftell(file) == 13 && fseek(file, 0, SEEK_SET) == 0);
  REQUIRE(fgets(line, sizeof line, file) == line && strcmp(line, "12 appl") == 0);
  REQUIRE(fgets(line, sizeof line, file) == line && strcmp(line, "es\n") == 0);
  REQUIRE(fgetc(file) == 'e' && ungetc('E', file) == 'E' && !feof(file));
  REQUIRE(fgets(line, sizeof line, file) == line && strcmp(line, "End") == 0);
  REQUIRE(!fgets(line, sizeof line, file) && fgetc(file) == EOF && feof(file) && !ferror(file));
  clearerr(file);
  REQUIRE(!feof(file) && fclose(file) == 0);
  REQUIRE(rename(path, other_path) == 0);
  errno = 0;
  REQUIRE(!fopen(path, "r") && errno == ENOENT);
  REQUIRE((file = fopen(other_path, "r")) && fputc('x', file) == EOF && ferror(file));
  REQUIRE(fclose(file) == 0 && remove(other_path) == 0 && remove(other_path) != 0);
  return 0;
}
#pragma omp end declare target

static void check_text_file(const char *path) {
  char other_path[PATH_SIZE + 1];
  snprintf(other_path, sizeof other_path, "%s~", path);
  int wrong_line = -1;
#pragma omp target map(to : path[0 : PATH_SIZE], other_path) map(from : wrong_line)
  wrong_line = use_text_file(path, other_path);
  CHECK_EQUAL(wrong_line, 0);
}

typedef struct {
  int number, square;
} Question;

static int calls;

static long answer(void *data) {
  Question *question = data;
  question->square = question->number * question->number;
  calls++;
  return -question->number;
}

static void check_host_calls(void) {
  long (*function)(void *) = answer;
  int right = 0;
#pragma omp target teams distribute parallel for firstprivate(function) reduction(+ : right)
  for (int i = 0; i < CALLERS; i++) {
    Question question = {i};
    long result = ferry_host_call(function, &question, sizeof question);
    right += result == -i && question.square == i * i;
  }
  CHECK_EQUAL(right, CALLERS);
  CHECK_EQUAL(calls, CALLERS);
}

static long use_second_device(void *unused) {
  int length = 0;
#pragma omp target device(1) map(from : length)
  length = snprintf(NULL, 0, "%d", 12345);
  return length;
}

static void check_call_that_offloads(void) {
  long (*function)(void *) = use_second_device, length = 0;
#pragma omp target device(0) firstprivate(function) map(from : length)
  length = ferry_host_call(function, NULL, 0);
  CHECK_EQUAL(length, 5);
}

static void call_no_function(void) {
#pragma omp target
  ferry_host_call((long (*)(void *))0x1000, NULL, 0);
}

static void describe_error(void) {
#pragma omp target
  if (!fopen("/no/such/file", "r")) perror("ferry: test");
}

int main(int argc, char **argv) {
  CHECK_ABORTS(call_no_function, "0x1000 is not a function of the host|outside the target region");
  CHECK_WARNS(describe_error, "test: No such file or directory");
  if (argc > 1) return 1;
  char path[PATH_SIZE] = "/tmp/ferry-files-XXXXXX";
  close(mkstemp(path));
  check_large_file(path);
  check_text_file(path);
  remove(path);
  check_host_calls();
  if (omp_get_num_devices() > 1) check_call_that_offloads();
  return verdict();
}
