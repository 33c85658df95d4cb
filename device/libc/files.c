// Streams. A FILE pointer is the host's own, so either side can use what the other has opened.
#include "device/libc/mail.h"

OVERRIDABLE FILE *stdin = (FILE *)STREAM_IN;
OVERRIDABLE FILE *stdout = (FILE *)STREAM_OUT;
OVERRIDABLE FILE *stderr = (FILE *)STREAM_ERROR;

static int64_t ask(MailOperation operation, FILE *stream, int64_t first, int64_t second) {
  return mail_call(&(Mail){operation, {(uintptr_t)stream, (uint64_t)first, (uint64_t)second}});
}

OVERRIDABLE FILE *fopen(const char *path, const char *mode) {
  int64_t stream = mail_call(&(Mail){MAIL_OPEN, .blobs = {blob_of(path), blob_of(mode)}});
  return stream < 0 ? NULL : (FILE *)stream;
}

OVERRIDABLE FILE *fopen64(const char *path, const char *mode) { return fopen(path, mode); }
OVERRIDABLE int fclose(FILE *stream) { return (int)ask(MAIL_CLOSE, stream, 0, 0); }
OVERRIDABLE int feof(FILE *stream) { return (int)ask(MAIL_IS_AT_END, stream, 0, 0); }
OVERRIDABLE int ferror(FILE *stream) { return (int)ask(MAIL_HAS_ERROR, stream, 0, 0); }
OVERRIDABLE void clearerr(FILE *stream) { ask(MAIL_CLEAR_ERROR, stream, 0, 0); }
OVERRIDABLE long ftell(FILE *stream) { return ask(MAIL_TELL, stream, 0, 0); }
OVERRIDABLE int ungetc(int c, FILE *stream) { return (int)ask(MAIL_UNREAD, stream, c, 0); }

OVERRIDABLE int fflush(FILE *stream) {
  return (int)ask(stream ? MAIL_FLUSH : MAIL_FLUSH_ALL, stream, 0, 0);
}

OVERRIDABLE int fseek(FILE *stream, long offset, int whence) {
  return (int)ask(MAIL_SEEK, stream, offset, whence);
}

OVERRIDABLE void rewind(FILE *stream) {
  fseek(stream, 0, 0);
  clearerr(stream);
}

OVERRIDABLE int remove(const char *path) {
  return (int)mail_call(&(Mail){MAIL_REMOVE, .blobs = {blob_of(path)}});
}

OVERRIDABLE int rename(const char *path, const char *new_path) {
  return (int)mail_call(&(Mail){MAIL_RENAME, .blobs = {blob_of(path), blob_of(new_path)}});
}

OVERRIDABLE void perror(const char *prefix) {
  mail_call(&(Mail){MAIL_PRINT_ERROR, {(uint64_t)errno}, {blob_of(prefix ? prefix : "")}});
}

// Threads that ask for one number at once write the same bytes.
OVERRIDABLE char *strerror(int number) {
  enum { NUMBERS = 134, ROOM = 64 };
  static char texts[NUMBERS][ROOM];
  if (number < 0 || number >= NUMBERS) return "Unknown error";
  mail_call(&(Mail){MAIL_DESCRIBE_ERROR, {(uint64_t)number, ROOM - 1}, .reply = texts[number]});
  return texts[number];
}

// Returns the bytes that moved.
static size_t move(MailOperation operation, FILE *stream, char *bytes, size_t size) {
  for (size_t done = 0; done < size; done += MAIL_PIECE) {
    size_t piece = size - done < MAIL_PIECE ? size - done : MAIL_PIECE;
    const Blob sent = {bytes + done, operation == MAIL_WRITE ? piece : 0};
    int64_t moved =
        mail_call(&(Mail){operation, {(uintptr_t)stream, piece}, {sent}, .reply = bytes + done});
    if (moved < (int64_t)piece) return moved < 0 ? done : done + (size_t)moved;
  }
  return size;
}

OVERRIDABLE size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
  return size ? move(MAIL_WRITE, stream, (char *)items, size * count) / size : 0;
}

OVERRIDABLE size_t fread(void *items, size_t size, size_t count, FILE *stream) {
  return size ? move(MAIL_READ, stream, items, size * count) / size : 0;
}

OVERRIDABLE int fputs(const char *string, FILE *stream) {
  size_t length = strlen(string);
  return move(MAIL_WRITE, stream, (char *)string, length) == length ? 1 : EOF;
}

// One request, so that no other thread's text comes before the newline.
OVERRIDABLE int puts(const char *string) {
  Mail mail = {MAIL_WRITE, {STREAM_OUT}, {blob_of(string), {"\n", 1}}};
  int64_t written = mail_call(&mail);
  return written > (int64_t)mail.blobs->size ? (int)written : EOF;
}

OVERRIDABLE int fputc(int c, FILE *stream) {
  char byte = (char)c;
  return move(MAIL_WRITE, stream, &byte, 1) ? (uint8_t)byte : EOF;
}

OVERRIDABLE int fgetc(FILE *stream) {
  char byte;
  return move(MAIL_READ, stream, &byte, 1) ? (uint8_t)byte : EOF;
}

OVERRIDABLE int putc(int c, FILE *stream) { return fputc(c, stream); }
OVERRIDABLE int putchar(int c) { return fputc(c, stdout); }
OVERRIDABLE int getc(FILE *stream) { return fgetc(stream); }
OVERRIDABLE int getchar(void) { return fgetc(stdin); }

OVERRIDABLE char *fgets(char *line, int room, FILE *stream) {
  if (room < 1) return NULL;
  int64_t length =
      mail_call(&(Mail){MAIL_READ_LINE, {(uintptr_t)stream, (uint64_t)room - 1}, .reply = line});
  if (length < 0) return NULL;
  line[length] = '\0';
  return line;
}
