// Linked into each executable, library and CPU image that `ferry cc --check` builds, and hidden
// there. The compiler calls these before every load and store, and most calls end after one look at
// the state of the page.
#include "observe/check/link.h"
#include "observe/check/records/shadow.h"
#include "wire/race_marks.h"
#include "wire/team_memory.h"

#include <string.h>

// Until the checker fills it in, if ever, every address has the one page that needs no look.
static const uint32_t quiet_page;
static ProbeView view = {&quiet_page};
static const CheckLink *checker;
static RaceLink races; // all NULL unless they are to be found

#define IF_PRESENT(symbol) __asm__(symbol) __attribute__((weak, visibility("hidden")))
extern const char is_marked[] IF_PRESENT(RACE_MARKED_SYMBOL);
extern const char team_memory[] IF_PRESENT("__start_" TEAM_MEMORY_SECTION);
extern const char team_memory_end[] IF_PRESENT("__stop_" TEAM_MEMORY_SECTION);

// Right after the images are registered, and before the program's own constructors.
__attribute__((constructor(101))) static void attach(void) {
  if (!(checker = ferry_check_link(CHECK_LINK_VERSION))) return;
  checker->attach(&view);
  const RaceLink *link = checker->attach_races(&view, is_marked, team_memory, team_memory_end);
  if (link) races = *link;
}

__attribute__((destructor(101))) static void detach(void) {
  if (checker) checker->detach(&view);
}

__attribute__((noinline)) static void ask(uintptr_t address, size_t size, bool is_write,
                                          const void *caller) {
  if (checker) checker->touch(&(Access){address, size, caller, is_write, view.is_device});
}

// For at most 8 bytes. Those that lie on the next page may be misjudged, either way.
__attribute__((always_inline)) static inline bool is_suspect(uintptr_t address, size_t size,
                                                             bool is_write) {
  uint32_t page = view.pages[address / SHADOW_PAGE & view.page_mask];
  if (!UNLIKELY(page & view.page_traps[is_write])) return false;
  if (UNLIKELY(page < SHADOW_FIRST_LEAF)) return true;
  uint64_t states = 0;
  memcpy(&states, view.leaves + (size_t)page * SHADOW_PAGE + address % SHADOW_PAGE, size);
  return states & view.byte_traps[is_write];
}

// Short ranges are those of vectors and small structs, which are too common to ask about.
static bool is_range_suspect(uintptr_t address, size_t size, bool is_write) {
  enum { LONGEST_SCANNED = 256 };
  if (size > LONGEST_SCANNED || address % SHADOW_PAGE + size > SHADOW_PAGE) return true;
  size_t at = 0;
  for (; at + 8 <= size; at += 8)
    if (is_suspect(address + at, 8, is_write)) return true;
  for (; at < size; at++)
    if (is_suspect(address + at, 1, is_write)) return true;
  return false;
}

#define CALLER __builtin_return_address(0)

static void touch_range(uintptr_t address, size_t size, bool is_write, const void *caller) {
  if (is_range_suspect(address, size, is_write)) ask(address, size, is_write, caller);
  if (races.touch_range) races.touch_range(address, size, is_write, caller);
}

__attribute__((noinline)) static void touch_suspect(uintptr_t address, const void *caller,
                                                    unsigned shift, bool is_write) {
  ask(address, (size_t)1 << shift, is_write, caller);
  if (races.touch[is_write][shift]) races.touch[is_write][shift](address, caller);
}

// Each call is the last thing that it does, so it needs no frame.
__attribute__((always_inline)) static inline void touch(uintptr_t address, unsigned shift,
                                                        bool is_write, const void *caller) {
  if (UNLIKELY(is_suspect(address, (size_t)1 << shift, is_write)))
    touch_suspect(address, caller, shift, is_write);
  else if (races.touch[is_write][shift])
    races.touch[is_write][shift](address, caller);
}

// The names are the address sanitizer's, under the prefix that toolchain/flags.c asks for.
#define HOOKS(kind, is_write)                                                                      \
  HOOK(kind, 1, 0, is_write)                                                                       \
  HOOK(kind, 2, 1, is_write)                                                                       \
  HOOK(kind, 4, 2, is_write)                                                                       \
  HOOK(kind, 8, 3, is_write)                                                                       \
  void __ferry_##kind##16_noabort(uintptr_t address) {                                             \
    touch_range(address, 16, is_write, CALLER);                                                    \
  }                                                                                                \
  void __ferry_##kind##N_noabort(uintptr_t address, size_t size) {                                 \
    touch_range(address, size, is_write, CALLER);                                                  \
  }

#define HOOK(kind, size, shift, is_write)                                                          \
  __attribute__((aligned(64))) void __ferry_##kind##size##_noabort(uintptr_t address) {            \
    touch(address, shift, is_write, CALLER);                                                       \
  }

HOOKS(load, false)
HOOKS(store, true)

static void *move(void *to, const void *from, size_t size, const void *caller) {
  if (checker && (is_range_suspect((uintptr_t)from, size, false) ||
                  is_range_suspect((uintptr_t)to, size, true)))
    checker->copy(&(Access){(uintptr_t)from, size, caller, false, view.is_device}, (uintptr_t)to);
  if (races.touch_range) {
    races.touch_range((uintptr_t)from, size, false, caller);
    races.touch_range((uintptr_t)to, size, true, caller);
  }
  return memmove(to, from, size);
}

void *__ferry_memcpy(void *to, const void *from, size_t size) {
  return move(to, from, size, CALLER);
}

void *__ferry_memmove(void *to, const void *from, size_t size) {
  return move(to, from, size, CALLER);
}

void *__ferry_memset(void *to, int byte, size_t size) {
  touch_range((uintptr_t)to, size, true, CALLER);
  return memset(to, byte, size);
}

// Those of wire/race_marks.h.

void __ferry_race_iteration(uint64_t number) {
  if (races.iteration) races.iteration(number);
}

void __ferry_race_variable(uintptr_t address, size_t size, const char *name) {
  if (races.variable) races.variable(address, size, name, CALLER);
}

void __ferry_race_atomic(uintptr_t address, size_t size, uint32_t flags) {
  bool is_write = flags & ATOMIC_WRITES;
  if (is_range_suspect(address, size, is_write)) ask(address, size, is_write, CALLER);
  if (races.atomic) races.atomic(address, size, flags, CALLER);
}

void __ferry_race_reduction(uint32_t begins) {
  if (races.reduction) races.reduction(begins);
}

// The instrumentation calls this under its own name, and there is nothing to do.
void __asan_handle_no_return(void) {}
