// Where new entries lie in device memory.
#include "openmp/map/internal.h"

enum {
  LEAST_ALIGNMENT = 16,
  POOL_ALIGNMENT = 256, // what the caller's allocations have by themselves
  MOST_ALIGNMENT = 4096,
  LARGEST_SHARED_BLOCK = 1 * MIB,
  // An entry of a target construct goes with its neighbours. One of a data construct may outlive
  // them and keep the whole block, so only tiny ones share there.
  LARGEST_SHARER_IN_TARGET = 64 * KIB,
  LARGEST_SHARER_IN_DATA = 2 * KIB,
};

// A new entry, with its device address congruent to `skew` modulo `alignment`.
typedef struct {
  const MapItem *item; // the first, and the largest of those that start there
  uintptr_t end;
  size_t alignment, skew;
} Request;

static size_t clamp_alignment(uintptr_t address, size_t most) {
  return MAX(LEAST_ALIGNMENT, lowest_bit(address | most));
}

// The item's type is unknown, but its alignment divides both the address and, if it is more than
// the pool's, the size. Arrays get the pool's at least, which GPUs read fastest.
static Request request_for(const MapItem *item) {
  Request request = {item, item->begin + item->size, 0, 0};
  if (item->flags & MAP_PART_OF_STRUCT) {
    request.alignment = clamp_alignment(item->base, MOST_ALIGNMENT);
    request.skew = item->begin % request.alignment;
    return request;
  }
  size_t most = MAX(POOL_ALIGNMENT, lowest_bit(item->size | MOST_ALIGNMENT));
  request.alignment = clamp_alignment(item->begin, most);
  if (item->size >= 2 * KIB) request.alignment = MAX(request.alignment, POOL_ALIGNMENT);
  return request;
}

// Items that overlap in part become one entry, in which each must keep its own alignment.
static void extend(Request *request, const Absent *absent) {
  if (absent->begin + absent->size <= request->end) return;
  request->end = absent->begin + absent->size;
  request->alignment = MAX(request->alignment, clamp_alignment(absent->begin, POOL_ALIGNMENT));
  request->skew = request->item->begin % request->alignment;
}

static Error *open_allocation(Plan *plan, uint32_t *index) {
  TRY(VECTOR_RESERVE(&plan->allocations, 1));
  MapBlock *block = arena_take(&plan->table->block_arena);
  if (!block) return error_out_of_host_memory();
  *index = (uint32_t)plan->allocations.count;
  VECTOR_PUT(&plan->allocations, (Allocation){.alignment = 1, .block = block});
  return NULL;
}

// *shared is the allocation that small entries are being packed into, or NO_USE.
static Error *find_room(Plan *plan, Use *use, const Request *request, uint32_t *shared) {
  MapEntry *entry = use->entry;
  size_t size = entry->end - entry->begin;
  if (plan->table->keeps_entries_apart ||
      size > (plan->kind == CONSTRUCT_TARGET ? LARGEST_SHARER_IN_TARGET : LARGEST_SHARER_IN_DATA)) {
    TRY(open_allocation(plan, &use->allocation));
  } else {
    if (*shared == NO_USE || plan->allocations.items[*shared].size + size > LARGEST_SHARED_BLOCK)
      TRY(open_allocation(plan, shared));
    use->allocation = *shared;
  }
  Allocation *allocation = &plan->allocations.items[use->allocation];
  entry->block = allocation->block;
  entry->block->entry_count++;
  entry->device = align_up(allocation->size, request->alignment) + request->skew;
  allocation->size = entry->device + size;
  allocation->alignment = MAX(allocation->alignment, request->alignment);
  return NULL;
}

static Error *make_entry(Plan *plan, const Request *request, uint32_t *shared, uint32_t *index) {
  const MapItem *item = request->item;
  MapEntry *entry = arena_take(&plan->table->entry_arena);
  if (!entry) return error_out_of_host_memory();
  *entry = (MapEntry){
      .begin = item->begin,
      .end = request->end,
      .base = item->base,
      .name = item->name,
      .site = plan->site,
      .is_private = item->kind == ITEM_PRIVATE,
  };
  Error *error = plan_use(plan, entry, index);
  if (error) {
    table_dispose(plan->table, entry);
    return error;
  }
  Use *use = &plan->uses.items[*index];
  use->is_new = true;
  use->arrives = !entry->is_private;
  TRY(find_room(plan, use, request, shared));
  return entry->is_private ? NULL : range_tree_put(&plan->table->entries, entry->begin, entry);
}

static int outermost_first(const void *left, const void *right) {
  const Absent *a = left, *b = right;
  if (a->begin != b->begin) return a->begin < b->begin ? -1 : 1;
  if (a->size != b->size) return a->size > b->size ? -1 : 1;
  return (a->item > b->item) - (a->item < b->item);
}

static Error *make_table_entries(Plan *plan, uint32_t *shared) {
  Absent *absent = plan->absent.items;
  size_t count = plan->absent.count;
  VECTOR_SORT(&plan->absent, outermost_first);
  for (size_t first = 0, next; first < count; first = next) {
    Request request = request_for(&plan->items.items[absent[first].item]);
    for (next = first + 1; next < count && absent[next].begin < request.end; next++)
      extend(&request, &absent[next]);
    uint32_t use = NO_USE;
    TRY(make_entry(plan, &request, shared, &use));
    for (size_t i = first; i < next; i++) plan->items.items[absent[i].item].use = use;
  }
  return NULL;
}

Error *layout_new_entries(Plan *plan) {
  uint32_t shared = NO_USE;
  FOR_EACH (item, &plan->items) {
    if (item->kind != ITEM_PRIVATE || !item->size) continue;
    const Request request = request_for(item);
    TRY(make_entry(plan, &request, &shared, &item->use));
  }
  TRY(make_table_entries(plan, &shared));
  FOR_EACH (allocation, &plan->allocations) {
    size_t slack = allocation->alignment - MIN(allocation->alignment, POOL_ALIGNMENT);
    allocation->size = MAX(allocation->size, allocation->alignment) + slack;
  }
  return NULL;
}
