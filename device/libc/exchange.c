#include "device/libc/exchange.h"

#include "device/context.h"
#include "device/support/services.h"
#include "wire/format.h"

// Each access crosses the bus, so bytes move as whole words.
typedef struct {
  volatile MailSlot *slot;
  uint32_t *lock;
  uint32_t at;
} Exchange;

// The lock keeps changing, which tells a simulator that this is no deadlock.
__attribute__((noinline)) static void hand_to_host(Exchange *exchange, MailTurn turn) {
  exchange->slot->count = exchange->at;
  gpu_fence_system();
  exchange->slot->turn = turn;
  for (uint32_t round = 1; exchange->slot->turn != MAIL_DEVICES_TURN; round += 2) {
    PUBLISH(exchange->lock, round);
    gpu_pause();
  }
  gpu_fence_system();
  exchange->at = 0;
}

static void put(Exchange *exchange, uint64_t word) {
  if (exchange->at == MAIL_SLOT_WORDS) hand_to_host(exchange, MAIL_REQUEST_PART);
  exchange->slot->words[exchange->at++] = word;
}

static uint64_t take(Exchange *exchange) {
  if (exchange->at == MAIL_SLOT_WORDS) hand_to_host(exchange, MAIL_REPLY_PART);
  return exchange->slot->words[exchange->at++];
}

__attribute__((noinline)) static void put_blob(Exchange *exchange, Blob blob) {
  put(exchange, blob.size);
  for (size_t at = 0; at < blob.size;) {
    uint64_t word = 0;
    for (int shift = 0; shift < 64 && at < blob.size; shift += 8)
      word |= (uint64_t)((const uint8_t *)blob.data)[at++] << shift;
    put(exchange, word);
  }
}

static void take_blob(Exchange *exchange, uint8_t *bytes) {
  for (size_t size = take(exchange), at = 0; at < size;) {
    uint64_t word = take(exchange);
    for (int shift = 0; shift < 64 && at < size; shift += 8) bytes[at++] = (uint8_t)(word >> shift);
  }
}

static uint32_t next_int(Values *values) {
  values->next += sizeof(uint32_t);
  return ((const uint32_t *)values->next)[-1];
}

static uint64_t next_long(Values *values) {
  values->next += -(uintptr_t)values->next & (values->most_alignment - 1);
  uint64_t low = next_int(values);
  return (uint64_t)next_int(values) << 32 | low;
}

static Values values_of(const Mail *mail) {
  return (Values){mail->values.next, mail->values.most_alignment};
}

// Returns false at the format's end.
static bool next_conversion(const char **at, Conversion *conversion) {
  while (**at) {
    if (*(*at)++ != '%') continue;
    *conversion = format_conversion_at(*at);
    *at = conversion->end;
    if (conversion->kind != VALUE_NONE) return true;
  }
  return false;
}

// The arguments before it have the types that the format gives them, anywhere in it.
__attribute__((noinline)) static Values values_from(const Mail *mail, int32_t position) {
  Values values = values_of(mail);
  for (int32_t earlier = 1; earlier < position; earlier++) {
    bool is_long = false;
    Conversion conversion;
    for (const char *at = mail->blobs->data; next_conversion(&at, &conversion);)
      is_long |= conversion.positions[2] == earlier && conversion.kind != VALUE_INT;
    is_long ? next_long(&values) : next_int(&values);
  }
  return values;
}

static uint64_t next_value(const Mail *mail, Values *values, int32_t position, bool is_long) {
  if (position) *values = values_from(mail, position);
  return is_long ? next_long(values) : next_int(values);
}

// A string with a precision need not end. A null one is printed as glibc prints it.
static Blob string_for(const void *string, bool is_wide, int32_t precision) {
  size_t most = precision < 0 ? SIZE_MAX : (size_t)precision, length = 0;
  if (!string) return is_wide ? (Blob){U"(null)", 24} : (Blob){"(null)", most < 6 ? 0 : 6};
  if (!is_wide) return (Blob){string, strnlen(string, most)};
  while (length < most && ((const uint32_t *)string)[length]) length++;
  return (Blob){string, length * sizeof(uint32_t)};
}

static void store_count(void *place, uint32_t size, uint64_t count) {
  for (uint32_t i = 0; i < size; i++) ((uint8_t *)place)[i] = (uint8_t)(count >> 8 * i);
}

// Goes through the values twice: to put them in the request, and to store each %n of the reply.
// Returns whether there is one.
__attribute__((noinline)) static bool visit_values(Exchange *exchange, const Mail *mail,
                                                   bool is_reply) {
  Values values = values_of(mail);
  bool has_count = false;
  Conversion conversion;
  for (const char *at = mail->blobs->data; next_conversion(&at, &conversion);) {
    int32_t star = 0;
    for (int i = 0; i < 2; i++) {
      if ((i ? conversion.precision : conversion.width) != AMOUNT_STAR) continue;
      star = (int32_t)next_value(mail, &values, conversion.positions[i], false);
      if (!is_reply) put(exchange, (uint32_t)star);
    }
    uint64_t value =
        next_value(mail, &values, conversion.positions[2], conversion.kind != VALUE_INT);
    int32_t precision = conversion.precision == AMOUNT_STAR ? star : conversion.precision;
    has_count |= conversion.kind == VALUE_COUNT;
    if (conversion.kind == VALUE_COUNT && is_reply)
      store_count((void *)value, conversion.size, take(exchange));
    if (conversion.kind == VALUE_COUNT || is_reply) continue;
    if (conversion.kind == VALUE_STRING)
      put_blob(exchange, string_for((void *)value, conversion.size == 8, precision));
    else
      put(exchange, value);
  }
  return has_count;
}

int64_t exchange_mail(volatile MailSlot *slot, uint32_t *lock, Mail *mail) {
  Exchange exchange = {slot, lock};
  put(&exchange, mail->operation);
  for (int i = 0; i < MAIL_NUMBERS; i++) put(&exchange, mail->numbers[i]);
  for (int i = 0; i < MAIL_BLOBS; i++) put_blob(&exchange, mail->blobs[i]);
  bool has_count = mail->values.most_alignment && visit_values(&exchange, mail, false);
  hand_to_host(&exchange, MAIL_REQUEST_END);

  int64_t result = (int64_t)take(&exchange);
  mail->error = (int)take(&exchange);
  take_blob(&exchange, mail->reply);
  if (has_count && result >= 0) visit_values(&exchange, mail, true);
  return result;
}
