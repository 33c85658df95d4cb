#include "passes/host/lastprivate_launch.h"

#include "passes/host/last_value.h"
#include "passes/host/map_arrays.h"

enum { RECORD_ARGUMENT = 5, BEGINS_FIELD = 3, TYPES_FIELD = 5, NAMES_FIELD = 6 };

void lastprivate_set_address(LLVMValueRef user, unsigned operand, LLVMValueRef address) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(user, operand));
  if (LLVMTypeOf(address) != type)
    address = LLVMBuildCast(ir_before(user), LLVMGetCastOpcode(address, false, type, false),
                            address, type, "");
  LLVMSetOperand(user, operand, address);
}

_Noreturn void lastprivate_refuse(LLVMValueRef instruction) {
  Error *error = error_new(ERROR_INVALID, "clang loses the last value of a lastprivate or linear "
                                          "variable of this target construct");
  ir_die_at(instruction, error_advise(error, "name the variable in a map(tofrom:) clause too"));
}

// A pointer is passed as it is, and any other scalar through a word of its own. Gives the store to
// that.
static LLVMValueRef capturing_store(LLVMValueRef value) {
  LLVMValueRef word = last_value_source(value);
  return word && LLVMIsAAllocaInst(word) ? last_value_first_store(word) : NULL;
}

static LLVMValueRef address_of_captured(LLVMValueRef value) {
  if (LLVMTypeOf(value) == ir_pointer_type()) return last_value_source(value);
  LLVMValueRef store = capturing_store(value);
  return store ? last_value_source(LLVMGetOperand(store, 0)) : NULL;
}

// A region does not use the first value of its counter. Notes the loads that only fetch one.
static void note_counter_loads(const HostRegion *region, Table *idle_loads) {
  EACH_USE (use, region->version)
    for (unsigned i = 0; i < LASTPRIVATE_BITS; i++) {
      if (!(region->converted.counters >> i & 1)) continue;
      LLVMValueRef store = capturing_store(LLVMGetOperand(LLVMGetUser(use), i));
      if (store) table_set(idle_loads, LLVMGetOperand(store, 0), true);
    }
}

static bool escapes(LLVMValueRef variable) {
  EACH_USE (use, variable) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) == variable
                               : !LLVMIsALoadInst(user) && !ir_calls(user, "llvm.lifetime."))
      return true;
  }
  return false;
}

// Whether some path from `at` on loads the variable before it stores to it.
static bool is_loaded_next(LLVMValueRef variable, LLVMValueRef at, const Table *idle_loads,
                           Table *seen) {
  for (; !LLVMIsATerminatorInst(at); at = LLVMGetNextInstruction(at)) {
    if (LLVMIsAStoreInst(at) && LLVMGetOperand(at, 1) == variable) return false;
    if (LLVMIsALoadInst(at) && LLVMGetOperand(at, 0) == variable && !table_get(idle_loads, at))
      return true;
  }
  for (unsigned i = 0; i < LLVMGetNumSuccessors(at); i++) {
    LLVMBasicBlockRef block = LLVMGetSuccessor(at, i);
    if (table_get(seen, block)) continue;
    table_set(seen, block, true);
    if (is_loaded_next(variable, LLVMGetFirstInstruction(block), idle_loads, seen)) return true;
  }
  return false;
}

static bool is_dead_after(LLVMValueRef variable, LLVMValueRef launch, const Table *idle_loads) {
  if (!LLVMIsAAllocaInst(variable) || escapes(variable)) return false;
  Table *seen = table_new();
  bool is_dead = !is_loaded_next(variable, launch, idle_loads, seen);
  table_free(seen);
  return is_dead;
}

static LLVMValueRef launch_field(LLVMValueRef launch, unsigned field) {
  LLVMValueRef record;
  for (LLVMValueRef at = launch; at; at = instruction_before(at)) {
    unsigned index;
    if (stores_to_element(at, &record, &index) &&
        record == LLVMGetOperand(launch, RECORD_ARGUMENT) && index == field)
      return LLVMGetOperand(at, 0);
  }
  return NULL;
}

typedef struct {
  LLVMValueRef launch;
  MapArrays arrays;
  unsigned item, parameter;
  LLVMValueRef address;
} Offer;

typedef VECTOR(Offer) Offers;

// Without a host version nothing tells which scalars the kernel wants, so all are offered. A
// counter that nothing reads is not, which saves its kernel two copies.
static void plan_offers(const HostRegion *region, LLVMValueRef launch, const Table *idle_loads,
                        Offers *offers) {
  Offer offer = {launch};
  if (!map_arrays_find(launch, launch_field(launch, BEGINS_FIELD),
                       launch_field(launch, TYPES_FIELD), launch_field(launch, NAMES_FIELD),
                       &offer.arrays))
    return;
  for (unsigned next = 0; offer.item < offer.arrays.count && next < LASTPRIVATE_BITS;
       offer.item++) {
    uint64_t type = map_arrays_type(&offer.arrays, offer.item);
    if (!(type & TYPE_KERNEL_PARAMETER)) continue;
    offer.parameter = next++;
    bool is_wanted = region->converted.all >> offer.parameter & 1;
    if (!is_wanted && (region->version || !(type & TYPE_LITERAL))) continue;
    LLVMValueRef value = LLVMGetOperand(map_arrays_base_store(&offer.arrays, offer.item), 0);
    offer.address = type & (TYPE_LITERAL | TYPE_IMPLICIT) ? address_of_captured(value) : NULL;
    if (!offer.address && is_wanted) lastprivate_refuse(launch);
    bool is_counter = region->converted.counters >> offer.parameter & 1;
    if (offer.address &&
        !(is_counter && is_dead_after(offer.address, offer.arrays.filled, idle_loads)))
      ir_require(VECTOR_PUSH(offers, offer));
  }
}

static void make_offer(const Offer *offer) {
  const MapArrays *arrays = &offer->arrays;
  LLVMSetOperand(map_arrays_begin_store(arrays, offer->item), 0, offer->address);
  map_arrays_set_type(arrays, offer->item, map_arrays_type(arrays, offer->item) | TYPE_HAS_ADDRESS);
}

// A construct with nowait or depend is a task, whose own variables are copies. The host's version
// follows a launch that fails, and finds the address where that does. If an `if` clause keeps the
// task on the host, it has no launch.
static LLVMValueRef offered_address(LLVMValueRef call, unsigned parameter, const Offers *offers) {
  LLVMValueRef caller = ir_function_of(call);
  FOR_EACH (offer, offers) {
    if (offer->parameter != parameter || ir_function_of(offer->launch) != caller) continue;
    if (offer->arrays.filled == offer->launch) return offer->address;
    LLVMBuilderRef builder = ir_before(call);
    LLVMValueRef begins = launch_field(offer->launch, BEGINS_FIELD), index = ir_int64(offer->item);
    return LLVMBuildLoad2(builder, ir_pointer_type(),
                          LLVMBuildGEP2(builder, ir_pointer_type(), begins, &index, 1, ""), "");
  }
  if (allocation_of_task(caller)) lastprivate_refuse(allocation_of_task(caller));
  return address_of_captured(LLVMGetOperand(call, parameter));
}

static void convert_call(const HostRegion *region, LLVMValueRef call, const Offers *offers) {
  for (unsigned i = 0; i < LASTPRIVATE_BITS; i++) {
    if (!(region->converted.all >> i & 1)) continue;
    LLVMValueRef address = region->converted.counters >> i & 1
                               ? address_of_captured(LLVMGetOperand(call, i))
                               : offered_address(call, i, offers);
    if (!address) lastprivate_refuse(call);
    lastprivate_set_address(call, i, address);
  }
}

// All is planned before anything changes, since passing a variable's address makes it escape.
void lastprivate_convert_launches(const HostRegions *regions) {
  Table *idle_loads = table_new();
  Offers *offers = calloc(regions->count + 1, sizeof *offers);
  if (!offers) ir_die(error_out_of_host_memory());
  FOR_EACH (region, regions) {
    if (region->version) note_counter_loads(region, idle_loads);
  }
  FOR_EACH (region, regions) {
    if (!region->key) continue;
    EACH_USE (use, region->key)
      if (ir_calls(LLVMGetUser(use), "__tgt_target_kernel"))
        plan_offers(region, LLVMGetUser(use), idle_loads, &offers[region - regions->items]);
  }
  FOR_EACH (region, regions) {
    Offers *own = &offers[region - regions->items];
    if (region->version)
      EACH_USE (use, region->version) convert_call(region, LLVMGetUser(use), own);
    FOR_EACH (offer, own) make_offer(offer);
    VECTOR_FREE(own);
  }
  free(offers);
  table_free(idle_loads);
}
