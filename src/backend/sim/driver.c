#include "backend/sim/driver.h"

#include "backend/sim/addresses.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The mark is the block's own address, which memory that was freed or is another's does not hold.
typedef struct {
  _Alignas(16) size_t size;
  const void *mark;
} Block;

static bool take_bytes(SimHeap *heap, size_t size) {
  size_t used = heap->used;
  while (size <= heap->size - used)
    if (atomic_compare_exchange_weak(&heap->used, &used, used + size)) return true;
  return false;
}

void *heap_allocate(SimHeap *heap, size_t size) {
  size_t whole = sizeof(Block) + align_up(MIN(size, heap->size), sizeof(Block));
  if (!take_bytes(heap, whole)) {
    heap->has_refused = true;
    return NULL;
  }
  Block *block = malloc(whole);
  if (!block) {
    heap->used -= whole;
    return NULL;
  }
  *block = (Block){whole, block};
  return (void *)address_on_device((uintptr_t)(block + 1));
}

Error *heap_release(SimHeap *heap, void *memory) {
  if (!memory) return NULL;
  volatile Block *block = (Block *)memory - 1;
  if (block->mark != block)
    return error_advise(error_new(ERROR_DEVICE, "it freed %p, which is not in use",
                                  (void *)address_on_device((uintptr_t)memory)),
                        "free only what malloc gave on the device, and only once");
  heap->used -= block->size;
  block->mark = NULL;
  free((void *)block);
  return NULL;
}

typedef struct {
  const char *next;
  const char *(*reach)(const char *);
  int count;
} Arguments;

static const void *take(Arguments *arguments, size_t size) {
  const char *value = (const char *)align_up((uintptr_t)arguments->next, size);
  arguments->next = value + size;
  arguments->count++;
  return value;
}
#define TAKE(arguments, Type) (*(Type const *)take(arguments, sizeof(Type)))

// `start` is what comes before the length: the percent sign, flags, width and precision.
static void print_value(FILE *out, const char *start, const char *length, char letter,
                        Arguments *arguments) {
  bool is_long = strchr("ljzt", *length), is_integer = strchr("diouxX", letter);
  int shorter = is_integer ? (int)strspn(length, "h") : 0;
  Text format =
      text_format("%s%s%.*s%c", start, is_integer && is_long ? "ll" : "", shorter, length, letter);
  if (is_integer && is_long)
    fprintf(out, format.chars, TAKE(arguments, long long));
  else if (is_integer || letter == 'c')
    fprintf(out, format.chars, TAKE(arguments, int));
  else if (strchr("aAeEfFgG", letter))
    fprintf(out, format.chars, TAKE(arguments, double));
  else if (letter == 's')
    fprintf(out, format.chars, arguments->reach(TAKE(arguments, char *)));
  else if (letter == 'p')
    fprintf(out, format.chars, TAKE(arguments, void *));
  else if (letter == '%')
    fputc('%', out);
  else
    fprintf(out, "%s%c", start, letter);
}

// Returns where the conversion ends.
static const char *print_conversion(FILE *out, const char *at, Arguments *arguments) {
  Text start = {"%"};
  for (at++; *at && strchr("#-+ '.*0123456789", *at); at++) {
    int number = *at == '*' ? TAKE(arguments, int) : 0;
    if (number < 0 && at[-1] == '.') // as if there were no precision
      start.chars[strlen(start.chars) - 1] = '\0';
    else
      start = *at == '*' ? text_format("%s%d", start.chars, number)
                         : text_format("%s%c", start.chars, *at);
  }
  const char *letter = at + strspn(at, "hljztL");
  if (!*letter) return letter;
  print_value(out, start.chars, at, *letter, arguments);
  return letter + 1;
}

// The text is put together first, so that a bad pointer faults with no lock held.
int print_packed(const char *format, const void *packed, const char *(*reach)(const char *)) {
  char *text;
  size_t size;
  FILE *out = format ? open_memstream(&text, &size) : NULL;
  if (!out) return -1;
  Arguments arguments = {packed, reach};
  while (*format) {
    format += fwrite(format, 1, strcspn(format, "%"), out);
    if (*format != '%') break;
    format = print_conversion(out, format, &arguments);
  }
  if (fclose(out) == 0) fwrite(text, 1, size, stdout);
  free(text);
  return arguments.count;
}
