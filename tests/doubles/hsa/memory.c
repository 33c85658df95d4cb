// Allocations, who may reach them, and copies.
#include "base/range_tree.h"
#include "double.h"

// A GPU's address is the backing memory's with one of these bits, which no host address has.
#define DEVICE_BIT ((uintptr_t)1 << 62)
#define LOCKED_BIT ((uintptr_t)1 << 61)

typedef struct {
  size_t size;
  unsigned owner;
  PoolKind kind;
  uint64_t visitors; // a bit for each agent with access
  bool is_from_pool;
} Allocation;

static RangeTree allocations;
static size_t device_bytes;

static char *backing(uintptr_t address) { return (char *)(address & ~(DEVICE_BIT | LOCKED_BIT)); }
bool is_device_address(uintptr_t address) { return address >> 48 == DEVICE_BIT >> 48; }

static Allocation *keep(uintptr_t address, Allocation allocation) {
  Allocation *kept = malloc(sizeof *kept);
  insist(kept && !range_tree_put(&allocations, address, kept), "memory must last");
  return memcpy(kept, &allocation, sizeof allocation);
}

static Allocation *starting_at(uintptr_t address) {
  Allocation *allocation = range_tree_get(&allocations, address);
  insist(allocation, "the address must start a live allocation");
  return allocation;
}

static RangeHit around(uintptr_t address, size_t size) {
  RangeHit hit = range_tree_at_or_before(&allocations, address);
  bool is_inside = hit.found && fits_in(address - hit.key, size, ((Allocation *)hit.value)->size);
  return is_inside ? hit : (RangeHit){0};
}

uintptr_t add_allocation(unsigned owner, PoolKind kind, size_t size) {
  void *memory = aligned_alloc(4 * KIB, align_up(size, 4 * KIB));
  insist(memory, "memory must last");
  memset(memory, 0xa5, MIN(size, 64 * KIB));
  uintptr_t address = (uintptr_t)memory | (owner == HOST ? 0 : DEVICE_BIT);
  keep(address, (Allocation){size, owner, kind, 1ull << owner});
  return address;
}

void remove_allocation(uintptr_t address) {
  free(starting_at(address));
  range_tree_remove(&allocations, address);
  if (!(address & LOCKED_BIT)) free(backing(address));
}

char *reach(unsigned agent, uintptr_t address, size_t size) {
  const Allocation *allocation = around(address, size).value;
  insist(allocation, "a GPU's access must stay in one live allocation, or in locked memory");
  insist(allocation->visitors >> agent & 1, "a GPU must have been given access to what it uses");
  return backing(address);
}

bool holds_kernel_arguments(uintptr_t address) {
  const Allocation *allocation = around(address, 0).value;
  return allocation && allocation->kind == POOL_KERNEL_ARGUMENTS;
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool, size_t size, uint32_t flags,
                                          void **memory) {
  CALL();
  PoolKind kind;
  unsigned owner = pool_decode(pool, &kind);
  size_t total = (size_t)setting("HSA_DOUBLE_MEMORY", 1L << 30);
  LOG("allocate %zu on %s\n", size, owner == HOST ? "the host" : "a GPU");
  insist(size && !flags && kind != POOL_GROUP, "an allocation needs a size and a global pool");
  if (size > (size_t)1 << 40) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  if (owner != HOST && size > total - device_bytes) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  if (owner != HOST) device_bytes += size;
  *memory = (void *)add_allocation(owner, kind, size);
  starting_at((uintptr_t)*memory)->is_from_pool = true;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_free(void *memory) {
  CALL();
  const Allocation *allocation = starting_at((uintptr_t)memory);
  insist(allocation->is_from_pool, "only what a pool gave may be freed");
  if (allocation->owner != HOST) device_bytes -= allocation->size;
  remove_allocation((uintptr_t)memory);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t count, const hsa_agent_t *agents,
                                         const uint32_t *flags, const void *memory) {
  CALL();
  Allocation *allocation = starting_at((uintptr_t)memory);
  insist(count && !flags, "a grant needs agents, and has no flags");
  if (!allocation->is_from_pool) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  allocation->visitors = 1ull << allocation->owner;
  for (uint32_t i = 0; i < count; i++) {
    insist(may_be_given_access(agent_number(agents[i]), allocation->owner),
           "each agent of a grant must be able to reach the pool");
    allocation->visitors |= 1ull << agent_number(agents[i]);
  }
  return HSA_STATUS_SUCCESS;
}

// The first parameter is const only in later headers.
hsa_status_t pointer_info(const void *address,
                          hsa_amd_pointer_info_t *info) __asm__("hsa_amd_pointer_info")
    __attribute__((visibility("default")));
hsa_status_t pointer_info(const void *address, hsa_amd_pointer_info_t *info) {
  HOLD(&big_lock);
  hsa_status_t planned = begin_call("hsa_amd_pointer_info");
  insist(info->size == sizeof *info, "the size of the answer must be given");
  RangeHit hit = around((uintptr_t)address, 1);
  const Allocation *allocation = hit.value;
  info->type = allocation ? HSA_EXT_POINTER_TYPE_HSA : HSA_EXT_POINTER_TYPE_UNKNOWN;
  if (planned || !allocation) return planned;
  info->agentBaseAddress = (void *)hit.key;
  info->sizeInBytes = allocation->size;
  info->agentOwner.handle = AGENT_BASE + allocation->owner;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock(void *host, size_t size, hsa_agent_t *agents, int count,
                                 void **for_agents) {
  CALL();
  uintptr_t address = (uintptr_t)host | LOCKED_BIT;
  insist(host && size && !agents && !count, "a lock needs a range, and is for all agents");
  insist(!around(address, 1).found, "memory must not be locked twice");
  keep(address, (Allocation){size, HOST, POOL_COARSE, UINT64_MAX});
  *for_agents = (void *)address;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_unlock(void *host) {
  CALL();
  remove_allocation((uintptr_t)host | LOCKED_BIT);
  return HSA_STATUS_SUCCESS;
}

void run_transfer(unsigned agent, const Transfer *t) {
  char *to = reach(agent, t->to, (t->rows - 1) * t->to_pitch + t->size);
  const char *from = reach(agent, t->from, (t->rows - 1) * t->from_pitch + t->size);
  insist(to + t->size <= from || from + t->size <= to, "a copy's ranges must not overlap");
  for (size_t row = 0; row < t->rows; row++)
    memcpy(to + row * t->to_pitch, from + row * t->from_pitch, t->size);
}

static bool agrees(unsigned agent, const void *address) {
  return (agent != HOST) == is_device_address((uintptr_t)address);
}

hsa_status_t hsa_amd_memory_async_copy(void *to, hsa_agent_t to_agent, const void *from,
                                       hsa_agent_t from_agent, size_t size, uint32_t count,
                                       const hsa_signal_t *after, hsa_signal_t done) {
  CALL();
  unsigned receiver = agent_number(to_agent), sender = agent_number(from_agent);
  LOG("copy %zu %s\n", size, !sender ? "up" : !receiver ? "down" : "across");
  insist(size, "an empty copy might never signal");
  insist(receiver || sender, "a GPU must take part in a copy");
  insist((receiver || agrees(HOST, to)) && (sender || agrees(HOST, from)),
         "the host's agent cannot reach a GPU's memory");
  queue_transfer(sender ? sender : receiver, (Transfer){(uintptr_t)to, (uintptr_t)from, size, 1},
                 count, after, done);
  return HSA_STATUS_SUCCESS;
}

static uintptr_t corner(const hsa_pitched_ptr_t *side, const hsa_dim3_t *offset, size_t width) {
  insist(((uintptr_t)side->base | side->pitch | side->slice) % 4 == 0,
         "a rectangle's base and pitches must be multiples of 4");
  insist(offset->x + width <= side->pitch, "a rectangle's rows must fit its pitch");
  return (uintptr_t)side->base + offset->z * side->slice + offset->y * side->pitch + offset->x;
}

hsa_status_t hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t *to,
                                            const hsa_dim3_t *to_offset,
                                            const hsa_pitched_ptr_t *from,
                                            const hsa_dim3_t *from_offset, const hsa_dim3_t *range,
                                            hsa_agent_t agent, hsa_amd_copy_direction_t direction,
                                            uint32_t count, const hsa_signal_t *after,
                                            hsa_signal_t done) {
  CALL();
  if (!setting("HSA_DOUBLE_COPY_ENGINES", 1)) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  LOG("copy %u rows of %u\n", range->y, range->x);
  insist(agent_number(agent) && range->x && range->y && range->z == 1,
         "a rectangle needs a GPU and an area");
  insist(agrees(HOST, direction == hsaHostToDevice ? from->base : to->base),
         "a rectangle's direction must be true");
  const Transfer transfer = {corner(to, to_offset, range->x),
                             corner(from, from_offset, range->x),
                             range->x,
                             range->y,
                             to->pitch,
                             from->pitch};
  queue_transfer(agent_number(agent), transfer, count, after, done);
  return HSA_STATUS_SUCCESS;
}

static char *reach_as_owner(const void *address, size_t size) {
  const Allocation *allocation = around((uintptr_t)address, size).value;
  return reach(allocation ? allocation->owner : HOST, (uintptr_t)address, size);
}

hsa_status_t hsa_memory_copy(void *to, const void *from, size_t size) {
  CALL();
  LOG("copy %zu by way of the host\n", size);
  memcpy(reach_as_owner(to, size), reach_as_owner(from, size), size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_fill(void *address, uint32_t word, size_t count) {
  CALL();
  insist((uintptr_t)address % sizeof word == 0, "a fill must start at a word");
  uint32_t *words = (uint32_t *)reach_as_owner(address, count * sizeof word);
  while (count) words[--count] = word;
  return HSA_STATUS_SUCCESS;
}
