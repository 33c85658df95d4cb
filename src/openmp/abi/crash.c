#include "openmp/abi/crash.h"

#include "base/log.h"
#include "openmp/construct.h"
#include "platform/fault_context.h"
#include "symbols/source.h"
#include "wire/simulator.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

// The process is about to end, so the handler risks calls that are not async-signal-safe.

static bool is_in_device_code(void) {
  void *frames[64];
  int count = backtrace(frames, (int)COUNT_OF(frames));
  for (int i = 0; i < count; i++) {
    Dl_info where;
    if (dladdr(frames[i], &where) && text_starts_with(where.dli_fname, "/proc/")) return true;
  }
  return false;
}

// The thread may be one of libomp's, so which kernel it serves is sure only if just one is running.
static const Construct *running_construct(bool *is_only_kernel) {
  const Construct *found = NULL;
  *is_only_kernel = true;
  for (int i = 0; i < target_count_so_far(); i++) {
    const Target *target = target_numbered(i);
    if (!target->device->info.is_synchronous) continue;
    for (const Construct *construct = target->constructs; construct; construct = construct->next) {
      if (!construct->kernel_is_running) continue;
      if (found && found->kernel != construct->kernel) *is_only_kernel = false;
      found = construct;
    }
  }
  return found;
}

static Text describe_neighbour(const Target *target, uintptr_t address) {
  Mapping near;
  if (!map_find_nearest(target->table, address, &near)) return (Text){""};
  bool is_before = address < near.device;
  uintptr_t distance = is_before ? near.device - address : address - (near.device + near.size);
  return text_format(", %s %s the nearest mapping, %s", text_of_bytes(distance).chars,
                     is_before ? "before" : "after",
                     source_variable_name(near.name, near.host).chars);
}

static Text describe_fault(int signal, uintptr_t address, const Target *target) {
  if (signal == SIGFPE) return text_format("it divided an integer by zero. Check its divisors");
  if (signal == SIGILL || signal == SIGTRAP)
    return text_format("it trapped. Look for __builtin_trap or undefined behaviour in it");
  return text_format("it touched the invalid address 0x%" PRIxPTR "%s. Check that all it reads and "
                     "writes is mapped, and that its indices stay in range",
                     address, address < 64 * KIB ? "" : describe_neighbour(target, address).chars);
}

static const MapItem *item_returning_to(const Plan *plan, uintptr_t address) {
  if (!plan->downloads.count && !plan->row_downloads.count) return NULL;
  FOR_EACH (item, &plan->items) {
    if (item->kind != ITEM_DATA || !(item->flags & MAP_FROM)) continue;
    size_t extent = item->size + (item->row_count ? (item->row_count - 1) * item->pitch : 0);
    if (address - item->begin < extent) return item;
  }
  return NULL;
}

// Asking the system beforehand whether memory can be written would slow every copy.
static void explain_protected_download(uintptr_t address) {
  for (int i = 0; i < target_count_so_far(); i++) {
    const Target *target = target_numbered(i);
    for (const Construct *construct = target->constructs; construct; construct = construct->next) {
      const Plan *plan = &construct->plan;
      const MapItem *item = item_returning_to(plan, address);
      if (!item) continue;
      Error *error = error_new(ERROR_INVALID, "%s cannot be copied back to write-protected memory",
                               source_variable_name(item->name, item->begin).chars);
      error = error_advise(error, "name it in a map(to:) clause");
      log_error("error", construct_blame(error, plan->kind, plan->site, construct->kernel, target),
                NULL);
      abort();
    }
  }
}

static Text describe_device_address(uintptr_t address) {
  for (int i = 0; i < target_count_so_far(); i++) {
    const Target *target = target_numbered(i);
    Mapping near;
    if (map_find_nearest(target->table, address, &near) && address - near.device < near.size)
      return text_format(", in the copy of %s on %s",
                         source_variable_name(near.name, near.host).chars,
                         target_name(target).chars);
  }
  return (Text){""};
}

static void explain_device_address(uintptr_t address, const void *context) {
  if (!sim_is_device_address(address) || !fault_context_is_mapped(sim_place_of(address))) return;
  log_line("error: the host %s the device address 0x%" PRIxPTR "%s. The host cannot reach a GPU's "
           "memory, so copy the data back first, or allocate it as managed or page-locked memory.",
           fault_context_verb(context), address, describe_device_address(address).chars);
  abort();
}

static void on_fault(int number, siginfo_t *info, void *context) {
  static atomic_flag is_reported = ATOMIC_FLAG_INIT;
  bool is_only_kernel;
  const Construct *construct = info->si_code > 0 ? running_construct(&is_only_kernel) : NULL;
  if (!construct || !is_in_device_code()) {
    if (number == SIGSEGV && info->si_code == SEGV_ACCERR)
      explain_protected_download((uintptr_t)info->si_addr);
    if (number == SIGSEGV && info->si_code > 0)
      explain_device_address((uintptr_t)info->si_addr, context);
    signal(number, SIG_DFL);
    raise(number);
    return;
  }
  while (atomic_flag_test_and_set(&is_reported)) pause();
  log_line("error: %s%s, on %s: %s.",
           source_kernel_name(construct->kernel->name, construct->plan.site).chars,
           is_only_kernel ? "" : " or one running beside it", target_name(construct->target).chars,
           describe_fault(number, (uintptr_t)info->si_addr, construct->target).chars);
  abort();
}

static void install(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  const struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    struct sigaction before;
    if (sigaction(faults[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
      sigaction(faults[i], &ours, NULL);
  }
}

void crash_watch(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install);
}
