#include "image/msgpack.h"

#include <string.h>

typedef enum { INVALID, NUMBER, STRING, ARRAY, MAP, OTHER } Kind;

// `value` is a number, a count of items or pairs, or else the size of what follows.
typedef struct {
  Kind kind;
  uint64_t value;
} Head;

// For the first bytes from 0xc0 to 0xdf: `width` bytes hold the value, to which `extra` is added.
static const struct {
  uint8_t kind, width, extra;
} formats[32] = {
    {OTHER},       {INVALID},     {NUMBER, 0, 0}, {NUMBER, 0, 1}, // nil, unused, false, true
    {OTHER, 1},    {OTHER, 2},    {OTHER, 4},                     // bin
    {OTHER, 1, 1}, {OTHER, 2, 1}, {OTHER, 4, 1},                  // ext
    {OTHER, 0, 4}, {OTHER, 0, 8},                                 // float
    {NUMBER, 1},   {NUMBER, 2},   {NUMBER, 4},    {NUMBER, 8},    // uint
    {OTHER, 0, 1}, {OTHER, 0, 2}, {OTHER, 0, 4},  {OTHER, 0, 8},  // int
    {OTHER, 0, 2}, {OTHER, 0, 3}, {OTHER, 0, 5},  {OTHER, 0, 9},  {OTHER, 0, 17}, // fixext
    {STRING, 1},   {STRING, 2},   {STRING, 4},    {ARRAY, 2},     {ARRAY, 4},
    {MAP, 2},      {MAP, 4},
};

static void spoil(Msgpack *reader) { *reader = (Msgpack){.is_damaged = true}; }

static Bytes take(Msgpack *reader, uint64_t size) {
  if (size > reader->rest.size) spoil(reader);
  if (reader->is_damaged || !size) return (Bytes){0};
  const Bytes taken = {reader->rest.data, size};
  reader->rest = (Bytes){taken.data + size, reader->rest.size - size};
  return taken;
}

static uint64_t take_big_endian(Msgpack *reader, size_t width) {
  Bytes bytes = take(reader, width);
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size; i++) value = value << 8 | bytes.data[i];
  return value;
}

static Head take_head(Msgpack *reader) {
  unsigned first = (unsigned)take_big_endian(reader, 1);
  if (first < 0x80) return (Head){NUMBER, first};
  if (first < 0xa0) return (Head){first < 0x90 ? MAP : ARRAY, first & 0xf};
  if (first < 0xc0) return (Head){STRING, first & 0x1f};
  if (first >= 0xe0) return (Head){OTHER, 0};
  first -= 0xc0;
  return (Head){formats[first].kind,
                take_big_endian(reader, formats[first].width) + formats[first].extra};
}

// Each item takes a byte at least, so a count is bounded by the size of the input.
static uint64_t take_value(Msgpack *reader, Kind kind) {
  Head head = take_head(reader);
  if (head.kind != kind || head.value > (kind == NUMBER ? UINT32_MAX : reader->rest.size))
    spoil(reader);
  return reader->is_damaged ? 0 : head.value;
}

uint32_t msgpack_number(Msgpack *reader) { return (uint32_t)take_value(reader, NUMBER); }
Bytes msgpack_string(Msgpack *reader) { return take(reader, take_value(reader, STRING)); }
size_t msgpack_array(Msgpack *reader) { return take_value(reader, ARRAY); }
size_t msgpack_map(Msgpack *reader) { return take_value(reader, MAP); }

void msgpack_skip(Msgpack *reader) {
  for (uint64_t left = 1; left && !reader->is_damaged; left--) {
    Head head = take_head(reader);
    if (head.kind == STRING || head.kind == OTHER) take(reader, head.value);
    if (head.kind == ARRAY || head.kind == MAP)
      left += head.kind == MAP ? 2 * head.value : head.value;
    if (head.kind == INVALID || left - 1 > reader->rest.size) spoil(reader);
  }
}

bool msgpack_is(Bytes string, const char *text) {
  return string.size == strlen(text) && memcmp(string.data, text, string.size) == 0;
}
