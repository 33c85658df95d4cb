// The format is that of LLVM's "Bitcode File Format". A module's attributes and triple come early,
// in records that are written without abbreviations, so that much of the format is enough.
#include "image/bitcode.h"

#include <stdio.h>
#include <string.h>

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD };
enum { MODULE_BLOCK = 8, ATTRIBUTE_GROUP_BLOCK = 10, TRIPLE_RECORD = 2, OUTERMOST_ID_WIDTH = 2 };

typedef struct {
  Bytes bytes;
  uint64_t bit;
  bool is_damaged; // after which everything reads as zero
} Reader;

static uint64_t bits_left(const Reader *reader) { return reader->bytes.size * 8 - reader->bit; }

static void skip(Reader *reader, uint64_t bits) {
  reader->is_damaged |= bits > bits_left(reader);
  if (!reader->is_damaged) reader->bit += bits;
}

static uint64_t read_fixed(Reader *reader, unsigned width) {
  uint64_t start = reader->bit, value = 0;
  skip(reader, width);
  for (uint64_t bit = start; bit < reader->bit; bit++)
    value |= (uint64_t)(reader->bytes.data[bit / 8] >> bit % 8 & 1) << (bit - start);
  return value;
}

// The top bit of each chunk says that another follows.
static uint64_t read_variable(Reader *reader, unsigned width) {
  uint64_t value = 0, more = (uint64_t)1 << (width - 1);
  for (unsigned shift = 0; shift < 64; shift += width - 1) {
    uint64_t chunk = read_fixed(reader, width);
    value |= (chunk & (more - 1)) << shift;
    if (!(chunk & more)) return value;
  }
  reader->is_damaged = true;
  return 0;
}

typedef struct {
  uint64_t id;
  unsigned id_width;
  Reader contents;
} Block;

// Leaves `reader` after the block.
static Block read_block(Reader *reader) {
  uint64_t id = read_variable(reader, 8), id_width = read_variable(reader, 4);
  skip(reader, -reader->bit % 32);
  uint64_t size = read_fixed(reader, 32) * 4, start = reader->bit / 8;
  skip(reader, size * 8);
  reader->is_damaged |= id_width < 2 || id_width > 32;
  if (reader->is_damaged) return (Block){0};
  return (Block){id, (unsigned)id_width, {{reader->bytes.data + start, size}}};
}

static void skip_abbreviation(Reader *reader) {
  enum { FIXED = 1, VARIABLE = 2 };
  for (uint64_t count = read_variable(reader, 5); count && !reader->is_damaged; count--) {
    uint64_t encoding = read_fixed(reader, 1) ? 0 : read_fixed(reader, 3);
    if (encoding <= VARIABLE) read_variable(reader, encoding >= FIXED ? 5 : 8);
  }
}

typedef struct {
  uint64_t code;
  size_t length;
  char text[4096]; // one character for each operand, as far as they fit, and a zero
} Record;

static void read_record(Reader *reader, Record *record) {
  record->code = read_variable(reader, 6);
  record->length = 0;
  for (uint64_t count = read_variable(reader, 6); count && !reader->is_damaged; count--) {
    char operand = (char)read_variable(reader, 6);
    if (record->length < sizeof record->text - 1) record->text[record->length++] = operand;
  }
  record->text[record->length] = '\0';
}

// A string attribute is its key and its value, each with a zero after it.
static void find_processor(Block groups, BitcodeTarget *target) {
  static const char key[] = "target-cpu";
  Record record;
  while (!*target->processor && read_fixed(&groups.contents, groups.id_width) == PLAIN_RECORD) {
    read_record(&groups.contents, &record);
    const char *found = memmem(record.text, record.length, key, sizeof key);
    if (found)
      snprintf(target->processor, sizeof target->processor, "%.*s",
               (int)sizeof target->processor - 1, found + sizeof key);
  }
}

static bool find_triple(Block module, BitcodeTarget *target) {
  Reader *reader = &module.contents;
  for (Record record = {0}; !reader->is_damaged;) {
    switch (read_fixed(reader, module.id_width)) {
    case ENTER_BLOCK: {
      Block block = read_block(reader);
      if (block.id == ATTRIBUTE_GROUP_BLOCK) find_processor(block, target);
      break;
    }
    case DEFINE_ABBREVIATION: skip_abbreviation(reader); break;
    case PLAIN_RECORD: read_record(reader, &record); break;
    default: return false;
    }
    if (record.code != TRIPLE_RECORD) continue;
    snprintf(target->triple, sizeof target->triple, "%.*s", (int)sizeof target->triple - 1,
             record.text);
    return !reader->is_damaged;
  }
  return false;
}

bool bitcode_has_magic(Bytes bytes) {
  return bytes.size >= 4 && memcmp(bytes.data, "BC\xc0\xde", 4) == 0;
}

Error *bitcode_read_target(Bytes bytes, BitcodeTarget *target) {
  *target = (BitcodeTarget){0};
  Reader reader = {bytes};
  skip(&reader, 32);
  while (read_fixed(&reader, OUTERMOST_ID_WIDTH) == ENTER_BLOCK) {
    Block block = read_block(&reader);
    if (block.id == MODULE_BLOCK && find_triple(block, target)) return NULL;
  }
  return error_new(ERROR_DAMAGED, "the LLVM bitcode is damaged or cut short");
}
