#include "runtime/host_call/request.h"

#include "base/text.h"
#include "runtime/host_call/format.h"
#include "runtime/host_call/kernel_exit.h"
#include "wire/mailbox.h"

#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

// glibc's list of open streams, which it exports but no longer declares.
void _IO_list_lock(void);
void _IO_list_unlock(void);
FILE *_IO_iter_begin(void);

typedef struct {
  const FortranLibrary *fortran;
  uint64_t operation, numbers[MAIL_NUMBERS];
  char *blobs[MAIL_BLOBS]; // copies, each with a zero after it
  size_t sizes[MAIL_BLOBS];
  MailReader values;

  Formatted formatted;
  char *input;
  Bytes answer; // lies in one of the above
} Call;

// NULL unless it is open.
static FILE *find_stream(uint64_t handle) {
  if (handle == STREAM_IN) return stdin;
  if (handle == STREAM_OUT) return stdout;
  if (handle == STREAM_ERROR) return stderr;
  _IO_list_lock();
  FILE *stream = _IO_iter_begin();
  while (stream && (uintptr_t)stream != handle) stream = stream->_chain;
  _IO_list_unlock();
  return stream;
}

static int64_t format(Call *call) {
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): mail_request_serve frees the blobs
  bool is_done = mail_format(call->blobs[0], &call->values, &call->formatted);
  return is_done ? (int64_t)call->formatted.size : -1;
}

static int64_t print(Call *call, FILE *stream) {
  int64_t size = format(call);
  return size <= 0 || fwrite(call->formatted.text, (size_t)size, 1, stream) ? size : -1;
}

static int64_t format_in_room(Call *call, uint64_t room) {
  int64_t size = format(call);
  if (size < 0 || !room) return size;
  size_t kept = MIN((uint64_t)size, room - 1);
  call->formatted.text[kept] = '\0';
  call->answer = (Bytes){(uint8_t *)call->formatted.text, kept + 1};
  return size;
}

static int64_t write_blobs(const Call *call, FILE *stream) {
  size_t written = 0;
  flockfile(stream);
  for (int i = 0; i < MAIL_BLOBS; i++) written += fwrite(call->blobs[i], 1, call->sizes[i], stream);
  funlockfile(stream);
  return (int64_t)written;
}

static size_t read_line(char *line, size_t most, FILE *stream) {
  size_t size = 0;
  flockfile(stream);
  for (int c = 0; size < most && c != '\n' && (c = getc_unlocked(stream)) != EOF;)
    line[size++] = (char)c;
  funlockfile(stream);
  return size;
}

static int64_t read_input(Call *call, FILE *stream) {
  bool is_line = call->operation == MAIL_READ_LINE;
  size_t most = MIN(call->numbers[1], LARGEST_MAIL);
  if (!(call->input = malloc(most + 1))) return -1;
  size_t size =
      is_line ? read_line(call->input, most, stream) : fread(call->input, 1, most, stream);
  call->answer = (Bytes){(uint8_t *)call->input, size};
  return is_line && most && !size ? -1 : (int64_t)size;
}

static int64_t use_stream(Call *call) {
  FILE *stream = find_stream(call->numbers[0]);
  if (!stream) return errno = EBADF, -1;
  switch (call->operation) {
  case MAIL_PRINT: return print(call, stream);
  case MAIL_WRITE: return write_blobs(call, stream);
  case MAIL_READ:
  case MAIL_READ_LINE: return read_input(call, stream);
  case MAIL_UNREAD: return ungetc((int)call->numbers[1], stream);
  case MAIL_SEEK: return fseek(stream, (long)call->numbers[1], (int)call->numbers[2]);
  case MAIL_TELL: return ftell(stream);
  case MAIL_FLUSH: return fflush(stream);
  case MAIL_IS_AT_END: return feof(stream);
  case MAIL_HAS_ERROR: return ferror(stream);
  case MAIL_CLEAR_ERROR: return clearerr(stream), 0;
  default: return fclose(stream);
  }
}

static int64_t open_file(const Call *call) {
  FILE *stream = fopen(call->blobs[0], call->blobs[1]);
  return stream ? (int64_t)(uintptr_t)stream : -1;
}

static int64_t print_error(const Call *call) {
  errno = (int)call->numbers[0];
  perror(call->blobs[0]);
  return errno = 0;
}

static int64_t describe_error(Call *call) {
  const char *text = strerror((int)call->numbers[0]);
  call->answer = (Bytes){(const uint8_t *)text, strnlen(text, call->numbers[1])};
  return (int64_t)call->answer.size;
}

static int64_t call_function(Call *call) {
  call->answer = (Bytes){(uint8_t *)call->blobs[0], MIN(call->numbers[1], call->sizes[0])};
  return ((long (*)(void *))call->numbers[0])(call->blobs[0]);
}

static int64_t perform(Call *call) {
  switch (call->operation) {
  case MAIL_FLUSH_ALL: return fflush(NULL);
  case MAIL_FORMAT: return format_in_room(call, call->numbers[0]);
  case MAIL_OPEN: return open_file(call);
  case MAIL_REMOVE: return remove(call->blobs[0]);
  case MAIL_RENAME: return rename(call->blobs[0], call->blobs[1]);
  case MAIL_PRINT_ERROR: return print_error(call);
  case MAIL_EXIT: kernel_exit((int)call->numbers[0], !call->numbers[1]);
  case MAIL_DESCRIBE_ERROR: return describe_error(call);
  case MAIL_CALL: return call_function(call);
  default: return use_stream(call);
  }
}

static int has_code_at(struct dl_phdr_info *object, size_t size, void *address) {
  for (const Elf64_Phdr *segment = object->dlpi_phdr;
       segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
    if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
        (uintptr_t)address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
      return !text_starts_with(object->dlpi_name, "/proc/"); // a simulator's image
  return false;
}

static Error *cut_short(void) {
  return error_new(ERROR_DAMAGED, "a request is shorter than its contents");
}

static Error *decode(Call *call) {
  call->operation = mail_take_word(&call->values);
  for (int i = 0; i < MAIL_NUMBERS; i++) call->numbers[i] = mail_take_word(&call->values);
  for (int i = 0; i < MAIL_BLOBS; i++) {
    Bytes blob = mail_take_blob(&call->values);
    if (!(call->blobs[i] = malloc(blob.size + 1))) return error_out_of_host_memory();
    memcpy(call->blobs[i], blob.data, call->sizes[i] = blob.size);
    call->blobs[i][blob.size] = '\0';
  }
  if (call->values.is_damaged) return cut_short();
  if (!call->operation || call->operation >= MAIL_OPERATION_END)
    return error_new(ERROR_DAMAGED, "a request has the unknown operation %" PRIu64,
                     call->operation);
  if (call->operation != MAIL_CALL || dl_iterate_phdr(has_code_at, (void *)call->numbers[0]))
    return NULL;
  return error_advise(
      error_new(ERROR_INVALID, "0x%" PRIx64 " is not a function of the host", call->numbers[0]),
      "take the function's address outside the target region, and pass that in");
}

static Error *encode(const Call *call, int64_t result, int error_number, MailWords *reply) {
  size_t words = divide_up(call->answer.size, sizeof *reply->items);
  TRY(VECTOR_RESERVE(reply, 3 + words + call->formatted.counts.count));
  VECTOR_PUT(reply, (uint64_t)result);
  VECTOR_PUT(reply, (uint64_t)error_number);
  VECTOR_PUT(reply, call->answer.size);
  if (words) {
    reply->items[reply->count + words - 1] = 0;
    memcpy(reply->items + reply->count, call->answer.data, call->answer.size);
    reply->count += words;
  }
  FOR_EACH (count, &call->formatted.counts) VECTOR_PUT(reply, *count);
  return NULL;
}

static Error *serve_fortran(Call *call, MailWords *reply) {
  if (!call->fortran)
    return error_advise(error_new(ERROR_UNAVAILABLE, "the host's code has no Fortran library"),
                        "compile the file with ferry fc again");
  if (call->operation == MAIL_FORTRAN_STOP)
    mail_fortran_stop(call->fortran, (int)call->numbers[0], (unsigned)call->numbers[1],
                      call->blobs[0], call->sizes[0]);
  int64_t status;
  TRY(mail_fortran_statement(call->fortran, call->blobs[0], call->sizes[0], &status));
  call->answer = (Bytes){(uint8_t *)call->blobs[0], MIN(call->numbers[0], call->sizes[0])};
  return encode(call, status, 0, reply);
}

static Error *serve(Call *call, MailWords *reply) {
  TRY(decode(call));
  if (call->operation == MAIL_FORTRAN || call->operation == MAIL_FORTRAN_STOP)
    return serve_fortran(call, reply);
  errno = 0;
  int64_t result = perform(call);
  return call->values.is_damaged ? cut_short() : encode(call, result, errno, reply);
}

Error *mail_request_serve(const uint64_t *request, size_t count, const FortranLibrary *fortran,
                          MailWords *reply) {
  Call call = {fortran, .values = {request, request + count}};
  VECTOR_CLEAR(reply);
  Error *error = serve(&call, reply);
  for (int i = 0; i < MAIL_BLOBS; i++) free(call.blobs[i]);
  free(call.input);
  free(call.formatted.text);
  VECTOR_FREE(&call.formatted.counts);
  return error;
}
