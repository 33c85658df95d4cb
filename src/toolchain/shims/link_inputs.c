#include "toolchain/shims/link_inputs.h"

#include "command/response_file.h"
#include "command/system.h"
#include "toolchain/command_line.h"

#include <ar.h>
#include <ctype.h>
#include <string.h>

#define THIN_ARCHIVE_MAGIC "!<thin>\n"

static size_t number_in(const char *field, size_t length) {
  size_t number = 0;
  for (size_t i = 0; i < length && isdigit((unsigned char)field[i]); i++)
    number = number * 10 + (size_t)(field[i] - '0');
  return number;
}

// A long name is "/OFFSET" into the member "//", and ends at "/\n".
static const char *member_name(const struct ar_hdr *header, Bytes long_names) {
  const char *name = header->ar_name, *end = memchr(name, '/', sizeof header->ar_name);
  if (end != name) return string_format("%.*s", (int)(end ? end - name : 0), name);
  size_t offset = number_in(name + 1, sizeof header->ar_name - 1);
  if (offset >= long_names.size) return "";
  name = (const char *)long_names.data + offset;
  end = memmem(name, long_names.size - offset, "/\n", 2);
  return string_format("%.*s", (int)(end ? end - name : 0), name);
}

static void add_member(LinkInput *archive, const char *name, Bytes bytes, bool is_inside) {
  if (!is_inside) {
    int folder = *name == '/' ? 0 : (int)(basename(archive->path) - archive->path);
    error_free(file_map(string_format("%.*s%s", folder, archive->path, name), &bytes));
  }
  LinkObject member = {string_format("%s(%s)", archive->path, name), bytes, is_inside};
  require(VECTOR_PUSH(&archive->objects, member));
}

static void add_members(LinkInput *archive) {
  const Bytes file = archive->file;
  bool is_thin = bytes_start_with(file, THIN_ARCHIVE_MAGIC);
  Bytes long_names = {0};
  for (size_t at = SARMAG; fits_in(at, sizeof(struct ar_hdr), file.size);) {
    const struct ar_hdr *header = (const struct ar_hdr *)(file.data + at);
    bool is_table = *header->ar_name == '/' && !isdigit((unsigned char)header->ar_name[1]);
    size_t size = is_thin && !is_table ? 0 : number_in(header->ar_size, sizeof header->ar_size);
    at += sizeof *header;
    if (!fits_in(at, size, file.size)) return;
    Bytes contents = {file.data + at, size};
    if (!is_table) add_member(archive, member_name(header, long_names), contents, !is_thin);
    if (is_table && header->ar_name[1] == '/') long_names = contents;
    at += size + size % 2;
  }
}

static void add_input(LinkInputs *inputs, LinkInput input) {
  if (input.path) error_free(file_map(input.path, &input.file));
  if (!input.file.size) return;
  input.is_archive =
      bytes_start_with(input.file, ARMAG) || bytes_start_with(input.file, THIN_ARCHIVE_MAGIC);
  if (input.is_archive)
    add_members(&input);
  else
    require(VECTOR_PUSH(&input.objects, (LinkObject){input.path, input.file, true}));
  require(VECTOR_PUSH(inputs, input));
}

static const char *find_library(const char *name, const Words *folders, bool is_static) {
  Words files = {0};
  if (*name != ':' && !is_static) ADD(&files, string_format("lib%s.so", name));
  ADD(&files, *name == ':' ? name + 1 : string_format("lib%s.a", name));
  FOR_EACH (folder, folders) {
    FOR_EACH (file, &files) {
      const char *path = string_format("%s/%s", *folder, *file);
      if (file_exists(path)) return path;
    }
  }
  return NULL;
}

// Gives each of these options one spelling, in one word.
static void join_values(Words *line) {
  Words joined = {0};
  for (size_t i = 0; i < line->count; i++) {
    const char *word = line->items[i], *value;
    bool has_next = i + 1 < line->count;
    if (is_one_of(word, "-l --library") && has_next)
      word = string_format("-l%s", line->items[++i]);
    else if (is_one_of(word, "-L --library-path") && has_next)
      word = string_format("-L%s", line->items[++i]);
    else if ((value = word_after(word, "--library=")))
      word = string_format("-l%s", value);
    else if ((value = word_after(word, "--library-path=")))
      word = string_format("-L%s", value);
    ADD(&joined, word);
  }
  *line = joined;
}

// The options that hold for the inputs after them. Each is in the lowest bit, below the states that
// are pushed.
typedef struct {
  uint64_t is_static, is_whole;
} State;

static void note_state(State *state, const char *option) {
  if (is_one_of(option, "-Bstatic -static -dn -non_shared")) state->is_static |= 1;
  if (is_one_of(option, "-Bdynamic -dy -call_shared")) state->is_static &= ~(uint64_t)1;
  if (is_one_of(option, "--whole-archive -whole-archive")) state->is_whole |= 1;
  if (is_one_of(option, "--no-whole-archive -no-whole-archive")) state->is_whole &= ~(uint64_t)1;
  if (strcmp(option, "--push-state") == 0)
    *state = (State){state->is_static << 1 | (state->is_static & 1),
                     state->is_whole << 1 | (state->is_whole & 1)};
  if (strcmp(option, "--pop-state") == 0)
    *state = (State){state->is_static >> 1, state->is_whole >> 1};
}

LinkInputs link_inputs_find(Words *line) {
  join_values(line);
  Words folders = {0};
  FOR_EACH (word, line) ADD(&folders, word_after(*word, "-L"));
  LinkInputs inputs = {0};
  State state = {0};
  for (size_t i = 0; i < line->count; i++) {
    const char *word = line->items[i], *name = word_after(word, "-l");
    bool is_static = name && state.is_static & 1;
    const char *path = name ? find_library(name, &folders, is_static) : word;
    if (name || *word != '-')
      add_input(&inputs,
                (LinkInput){i, path, .is_static = is_static, .is_whole = state.is_whole & 1});
    else if (is_one_of(word, "-o --output"))
      i++;
    else
      note_state(&state, word);
  }
  return inputs;
}

uint8_t *link_input_writable(LinkInput *input, const LinkObject *object) {
  if (!input->copy) {
    if (!(input->copy = malloc(input->file.size))) die(error_out_of_host_memory());
    memcpy(input->copy, input->file.data, input->file.size);
  }
  return input->copy + (object->bytes.data - input->file.data);
}

const char *link_input_path(const LinkInput *input) {
  if (!input->copy) return input->path;
  const char *path =
      string_format("%s/%zu-%s", temporary_folder(), input->place, basename(input->path));
  file_write(path, (Bytes){input->copy, input->file.size});
  return path;
}

const char *link_input_members(const LinkInput *input) {
  const char *stem = string_format("%s/%zu", temporary_folder(), input->place);
  Words paths = {0};
  FOR_EACH (member, &input->objects) {
    Bytes bytes = member->bytes;
    if (input->copy) bytes.data = input->copy + (bytes.data - input->file.data);
    const char *path = string_format("%s-%zu-%s.o", stem, paths.count, basename(input->path));
    file_write(path, bytes);
    ADD(&paths, path);
  }
  response_file_write(stem, &paths);
  return string_format("@%s", stem);
}
