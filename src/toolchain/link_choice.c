#include "toolchain/link_choice.h"

#include "command/system.h"
#include "image/bitcode.h"
#include "toolchain/shims/device_code.h"
#include "toolchain/shims/link_inputs.h"

#include <string.h>

// As much of the linker's command line as names its inputs.
static Words linker_words(const Words *line) {
  Words words = {0}, folders = {0};
  for (size_t i = 0; i < line->count; i++) {
    const char *word = line->items[i], *value = NULL;
    if (option_takes_value(word) && i + 1 < line->count) value = line->items[++i];
    if (word_after(word, "-Wl,"))
      words_add_split(&words, word_after(word, "-Wl,"), ",");
    else if (strcmp(word, "-Xlinker") == 0)
      ADD(&words, value);
    else if (*word != '-' || is_one_of(word, "-l* -L* -static"))
      ADD(&words, word, value);
  }
  if (setting("LIBRARY_PATH")) words_add_split(&folders, setting("LIBRARY_PATH"), ":");
  FOR_EACH (folder, &folders) ADD(&words, "-L", *folder);
  return words;
}

typedef struct {
  const char *name;
  bool is_in_archive;
  Provenance provenance;
} Object;

typedef VECTOR(Object) Objects;

// Bitcode is slow to examine, and a link cannot leave out any of its devices. So the first such
// object with kernels speaks for the others, which the link itself will hold against it.
static Objects objects_with_device_code(const CommandLine *line, const char *tools) {
  Words words = linker_words(&line->rest);
  LinkInputs inputs = link_inputs_find(&words);
  Objects objects = {0};
  bool has_bitcode_kernels = false;
  FOR_EACH (input, &inputs) {
    FOR_EACH (object, &input->objects) {
      bool is_bitcode = bitcode_has_magic(object->bytes);
      if (is_bitcode && (!tools || has_bitcode_kernels)) continue;
      Object found = {object->name, input->is_archive,
                      device_code_provenance(object->name, object->bytes, tools)};
      has_bitcode_kernels |= is_bitcode && found.provenance.has_entries;
      if (found.provenance.devices.count) require(VECTOR_PUSH(&objects, found));
    }
  }
  return objects;
}

// CUDA and HIP need only their own vendor's devices.
static bool can_do_with(const Provenance *object, const char *device) {
  if (!object->has_entries || words_contain(&object->devices, device)) return true;
  const char *vendor = is_one_of(*object->devices.items, "gfx* sim64") ? "gfx* sim64" : "sm_* sim";
  return object->is_grid_language && !is_one_of(device, vendor);
}

static const Object *first_without(const Objects *objects, const char *device) {
  FOR_EACH (object, objects)
    if (!can_do_with(&object->provenance, device)) return object;
  return NULL;
}

static bool has_kernels_outside_archives(const Objects *objects) {
  FOR_EACH (object, objects)
    if (object->provenance.has_entries && !object->is_in_archive) return true;
  return false;
}

// A library may well serve more devices than a program wants, if the program has said which.
static void take_common_devices(const Objects *objects, const Object *object, const Words *recorded,
                                LinkChoice *choice) {
  FOR_EACH (device, &object->provenance.devices) {
    const Object *lacking = first_without(objects, *device);
    if (!lacking)
      words_add_once(&choice->devices, *device);
    else if (!choice->loss && (!object->is_in_archive || words_contain(recorded, *device) ||
                               !has_kernels_outside_archives(objects)))
      choice->loss = error_advise(error_new(ERROR_INVALID, "%s was compiled for %s, and %s was not",
                                            object->name, *device, lacking->name),
                                  "give the same --for to every compilation");
  }
}

LinkChoice link_choice_of(const CommandLine *line, const char *tools, const Words *recorded) {
  Objects objects = objects_with_device_code(line, tools);
  LinkChoice choice = {0};
  const Provenance *leader = NULL;
  FOR_EACH (object, &objects) {
    const Provenance *provenance = &object->provenance;
    choice.checks |= provenance->checks;
    choice.counts_branches |= provenance->counts_branches;
    if (!leader || (provenance->has_entries && !leader->has_entries)) leader = provenance;
    if (provenance->has_entries) take_common_devices(&objects, object, recorded, &choice);
  }
  if (!leader) return choice;
  choice.has_kernels = leader->has_entries;
  choice.release = leader->release;
  if (choice.devices.count) return choice;
  // If the kernels have no device in common, the link says which object is at odds with this one.
  choice.devices = leader->devices;
  error_free(choice.loss);
  choice.loss = NULL;
  return choice;
}
