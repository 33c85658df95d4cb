#include "runtime/host_call/format.h"

#include "base/text.h"
#include "wire/format.h"
#include "wire/mailbox.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

// The format that the host's printf gets is put together here, so its arguments always suit it.
static Text rebuild(const Conversion *conversion) {
  char flags[8] = "", *end = flags;
  for (const char *flag = conversion->flags; flag < conversion->flags_end; flag++)
    if (!strchr(flags, *flag)) *end++ = *flag;
  bool is_text = conversion->letter == 'c' || conversion->letter == 's';
  const char *length = "";
  if (conversion->kind == VALUE_LONG || (is_text && conversion->size == 8)) length = "l";
  if (conversion->kind == VALUE_INT && !is_text && conversion->size < 4)
    length = conversion->size == 2 ? "h" : "hh";
  return text_format("%%%s*.*%s%c", flags, length, conversion->letter);
}

static int print_string(FILE *out, const char *format, int width, int precision, Bytes string) {
  char *ended = calloc(1, align_up(string.size, sizeof(wchar_t)) + sizeof(wchar_t));
  if (!ended) return -1;
  int length = fprintf(out, format, width, precision, memcpy(ended, string.data, string.size));
  free(ended);
  return length;
}

static int print_value(FILE *out, const Conversion *conversion, int width, int precision,
                       MailReader *values) {
  Text format = rebuild(conversion);
  if (conversion->kind == VALUE_STRING)
    return print_string(out, format.chars, width, precision, mail_take_blob(values));
  const union {
    uint64_t word;
    double real;
  } value = {mail_take_word(values)};
  switch (conversion->kind) {
  case VALUE_INT: return fprintf(out, format.chars, width, precision, (int)value.word);
  case VALUE_LONG: return fprintf(out, format.chars, width, precision, (long)value.word);
  case VALUE_DOUBLE: return fprintf(out, format.chars, width, precision, value.real);
  default: return fprintf(out, format.chars, width, precision, (void *)value.word);
  }
}

static int amount_of(int32_t written, int if_absent, MailReader *values) {
  if (written == AMOUNT_STAR) return (int)mail_take_word(values);
  return written == AMOUNT_ABSENT ? if_absent : written;
}

// What is no conversion is printed as it stands.
static bool convert(FILE *out, const Conversion *conversion, MailReader *values,
                    MailWords *counts) {
  const char *start = conversion->letter == '%' ? conversion->end - 1 : conversion->start;
  if (conversion->kind == VALUE_NONE)
    return fwrite(start, (size_t)(conversion->end - start), 1, out);
  int width = amount_of(conversion->width, 0, values);
  int precision = amount_of(conversion->precision, -1, values);
  if (conversion->kind == VALUE_COUNT) {
    Error *error = VECTOR_PUSH(counts, (uint64_t)ftell(out));
    error_free(error);
    return !error;
  }
  if (conversion->kind == VALUE_STRING) precision = MIN(precision, LARGEST_MAIL);
  if (labs(width) > LARGEST_MAIL || precision > LARGEST_MAIL) return errno = EOVERFLOW, false;
  return print_value(out, conversion, width, precision, values) >= 0;
}

static bool format_into(FILE *out, const char *format, MailReader *values, MailWords *counts) {
  while (*format && !values->is_damaged) {
    size_t plain = strcspn(format, "%");
    if (fwrite(format, 1, plain, out) != plain) return false;
    if (!format[plain]) break;
    const Conversion conversion = format_conversion_at(format + plain + 1);
    if (!convert(out, &conversion, values, counts)) return false;
    if (ftell(out) > LARGEST_MAIL) return errno = EOVERFLOW, false;
    format = conversion.end;
  }
  return !values->is_damaged;
}

bool mail_format(const char *format, MailReader *values, Formatted *formatted) {
  FILE *out = open_memstream(&formatted->text, &formatted->size);
  if (!out) return false;
  bool is_whole = format_into(out, format, values, &formatted->counts);
  int reason = errno; // which even a successful fclose may change
  bool is_closed = fclose(out) == 0;
  if (!is_whole) errno = reason;
  return is_closed && is_whole && formatted->text;
}
