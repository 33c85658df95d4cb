#include "toolchain/shims/link_inputs.h"

#include "command/response_file.h"
#include "command/system.h"
#include "image/bitcode.h"
#include "toolchain/command_line.h"
#include "toolchain/shims/linker_script.h"

#include <ar.h>
#include <ctype.h>
#include <string.h>

#define THIN_ARCHIVE_MAGIC "!<thin>\n"

enum { MOST_SCRIPTS = 1000 }; // one may name itself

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

static bool has_device_code(const LinkInput *input) {
  FOR_EACH (object, &input->objects) {
    Elf elf;
    ElfSection section;
    Error *other = elf_open(object->bytes, &elf);
    bool has_code =
        other ? bitcode_has_magic(object->bytes) &&
                    bytes_mention(object->bytes, "llvm.embedded.object")
              : elf.header.e_type == ET_REL && elf_find_section(&elf, ".llvm.offloading", &section);
    error_free(other);
    if (has_code) return true;
  }
  return false;
}

typedef struct {
  Words folders;
  State state;
  unsigned open_groups, script_count;
} Search;

// The file that a word of a line names, or NULL.
static const char *path_of(const char *word, const Search *search) {
  const char *name = word_after(word, "-l");
  if (name) return find_library(name, &search->folders, search->state.is_static & 1);
  return *word == '-' ? NULL : word;
}

// A script's name for a file is tried beside the script, here, and where libraries are.
static const char *resolve(const char *name, const char *script, const Search *search) {
  if (*name == '-' || *name == '/') return name;
  Words folders = {0};
  ADD(&folders, string_format("%.*s.", (int)(basename(script) - script), script), ".");
  words_append(&folders, &search->folders);
  const char *path = find_library(string_format(":%s", name), &folders, false);
  return path ? path : string_format("-l:%s", name);
}

static bool add_expanded(const char *word, bool is_option, Search *search, Words *line);

// Groups cannot nest, and the outer one serves for both.
static bool add_scripts_words(const char *path, const LinkerScript *script, Search *search,
                              Words *line) {
  bool has_code = false;
  words_append(&search->folders, &script->folders);
  FOR_EACH (folder, &script->folders) ADD(line, string_format("-L%s", *folder));
  FOR_EACH (word, &script->words) {
    if (strcmp(*word, "--start-group") == 0 && search->open_groups++) continue;
    if (strcmp(*word, "--end-group") == 0 && --search->open_groups) continue;
    const char *name = resolve(*word, path, search);
    LinkInputs named = {0};
    add_input(&named, (LinkInput){.path = path_of(name, search)});
    has_code |= add_expanded(name, false, search, line);
    has_code |= named.count && has_device_code(named.items);
  }
  return has_code;
}

// Adds the word, or what it stands for if it is a script that leads to device code. Returns whether
// it is. A script that is an option's value cannot be replaced.
static bool add_expanded(const char *word, bool is_option, Search *search, Words *line) {
  const char *path = path_of(word, search);
  Bytes file = {0};
  if (path) error_free(file_map(path, &file));
  const LinkerScript script = linker_script_read(file);
  Words words = {0};
  bool has_code = script.words.count && search->script_count++ < MOST_SCRIPTS &&
                  add_scripts_words(path, &script, search, &words);
  if (has_code && (script.does_more || is_option))
    die(error_advise(error_new(ERROR_INVALID,
                               "the linker script %s names files whose kernels would be lost",
                               path),
                     "name them on the command line instead, or in a script that has only INPUT "
                     "and GROUP and is given without -T"));
  if (has_code)
    words_append(line, &words);
  else
    ADD(line, word);
  return has_code;
}

static void expand_scripts(Words *line, Search *search) {
  Words expanded = {0};
  for (size_t i = 0; i < line->count; i++) {
    const char *word = line->items[i], *before = i ? line->items[i - 1] : "";
    const char *joined = word_after(word, word_after(word, "-T") ? "-T" : "--script=");
    if (joined && *joined) add_expanded(joined, true, search, &(Words){0});
    if (is_one_of(before, "-o --output -soname --soname -h -Map"))
      ADD(&expanded, word);
    else
      add_expanded(word, is_one_of(before, "-T --script"), search, &expanded);
    note_state(&search->state, word);
    search->open_groups += is_one_of(word, "--start-group -(");
    search->open_groups -= search->open_groups && is_one_of(word, "--end-group -)");
  }
  *line = expanded;
}

LinkInputs link_inputs_find(Words *line) {
  join_values(line);
  Search search = {0};
  FOR_EACH (word, line) ADD(&search.folders, word_after(*word, "-L"));
  expand_scripts(line, &search);
  search.state = (State){0};
  LinkInputs inputs = {0};
  for (size_t i = 0; i < line->count; i++) {
    const char *word = line->items[i], *name = word_after(word, "-l");
    bool is_static = name && search.state.is_static & 1;
    const char *path = path_of(word, &search);
    if (name || *word != '-')
      add_input(&inputs, (LinkInput){i, path, .is_static = is_static,
                                     .is_whole = search.state.is_whole & 1});
    else if (is_one_of(word, "-o --output"))
      i++;
    else
      note_state(&search.state, word);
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
