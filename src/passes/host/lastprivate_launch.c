#include "passes/host/lastprivate_launch.h"

#include "passes/host/last_value.h"
#include "passes/host/later_use.h"
#include "passes/host/map_arrays.h"

void lastprivate_set_address(LLVMValueRef user, unsigned operand, LLVMValueRef address) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(user, operand));
  if (LLVMTypeOf(address) != type)
    address = LLVMBuildCast(ir_before(user), LLVMGetCastOpcode(address, false, type, false),
                            address, type, "");
  LLVMSetOperand(user, operand, address);
}

LLVMValueRef lastprivate_distance_field(LLVMBuilderRef builder, LLVMValueRef move) {
  LLVMValueRef offset = ir_int64(offsetof(PointerMove, distance));
  return LLVMBuildGEP2(builder, ir_int_type(8), move, &offset, 1, "");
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

static LLVMValueRef captured_value(LLVMValueRef value) {
  if (LLVMTypeOf(value) == ir_pointer_type()) return value;
  LLVMValueRef store = capturing_store(value);
  return store ? LLVMGetOperand(store, 0) : NULL;
}

static LLVMValueRef address_of_captured(LLVMValueRef value) {
  LLVMValueRef captured = captured_value(value);
  return captured ? last_value_source(captured) : NULL;
}

// Whether a nowait construct has the variable in a lastprivate or linear clause. The mark is made
// by front_end/last_values.cpp.
static bool is_named(LLVMValueRef value) {
  LLVMValueRef captured = captured_value(value);
  return captured && LLVMIsALoadInst(captured) && LLVMGetVolatile(captured);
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

typedef struct {
  LLVMValueRef launch;
  MapArrays arrays;
  unsigned item, parameter;
  LLVMValueRef address;
  uint64_t flags; // for the item's type
  bool is_read;   // by the host, afterwards
} Offer;

typedef VECTOR(Offer) Offers;

static bool has_bit(uint64_t bits, unsigned parameter) { return bits >> parameter & 1; }

static bool is_in_task(const Offer *offer) { return offer->arrays.filled != offer->launch; }

static LLVMValueRef base_of(const Offer *offer) {
  return LLVMGetOperand(map_arrays_base_store(&offer->arrays, offer->item), 0);
}

// The program has to leave such a variable to the region, wherever it waits.
static bool is_promised(const Offer *offer) {
  return is_in_task(offer) && is_named(base_of(offer)) &&
         later_use_may_see(offer->address, offer->arrays.filled);
}

// A counter that nothing reads is not offered, which saves its kernel two copies.
static bool plan_scalar(const HostRegion *region, const Table *idle_loads, Offer *offer) {
  bool is_counter = has_bit(region->converted.counters, offer->parameter);
  uint64_t type = map_arrays_type(&offer->arrays, offer->item);
  LLVMValueRef start = offer->arrays.filled;
  offer->address =
      type & (TYPE_LITERAL | TYPE_IMPLICIT) ? address_of_captured(base_of(offer)) : NULL;
  if (!offer->address && region->version && !is_counter) lastprivate_refuse(offer->launch);
  if (!offer->address || (is_counter && later_use_is_none(offer->address, start, idle_loads)))
    return false;
  bool is_awaited =
      is_promised(offer) || (is_in_task(offer) && later_use_awaits(offer->address, start));
  offer->flags = TYPE_HAS_ADDRESS | (is_awaited ? TYPE_IS_AWAITED : 0);
  return true;
}

// A task may outlive a local pointer whose last value nobody wants. Without a host version the
// pointer may be an ordinary one, which is free to change before the task runs. So the runtime is
// told only that the host may read it, and refuses the launch if the kernel moves it.
static bool plan_pointer(const HostRegion *region, Offer *offer) {
  bool is_by_address = map_arrays_type(&offer->arrays, offer->item) & TYPE_POINTER_AND_OBJECT;
  if (!is_by_address && !LLVMIsALoadInst(base_of(offer))) return false;
  LLVMValueRef start = offer->arrays.filled;
  offer->address = is_by_address ? base_of(offer) : last_value_source(base_of(offer));
  offer->flags = is_by_address ? 0 : TYPE_BASE_BY_ADDRESS;
  if (!is_in_task(offer) || is_promised(offer)) return true;
  if (region->version)
    return later_use_may_see(offer->address, start) || later_use_awaits(offer->address, start);
  offer->flags = TYPE_IS_AWAITED;
  return later_use_may_see(offer->address, start);
}

// Without a host version nothing tells which variables the kernel wants, so all are offered.
static bool plan_offer(const HostRegion *region, const Table *idle_loads, Offer *offer) {
  if (!region->version)
    return map_arrays_type(&offer->arrays, offer->item) & TYPE_LITERAL
               ? plan_scalar(region, idle_loads, offer)
               : plan_pointer(region, offer);
  if (has_bit(region->converted.pointers, offer->parameter)) return plan_pointer(region, offer);
  return has_bit(region->converted.all, offer->parameter) && plan_scalar(region, idle_loads, offer);
}

static void plan_offers(const HostRegion *region, LLVMValueRef launch, const Table *idle_loads,
                        Offers *offers) {
  Offer offer = {launch};
  if (!map_arrays_of_launch(launch, &offer.arrays)) return;
  for (unsigned next = 0; offer.item < offer.arrays.count && next < LASTPRIVATE_BITS;
       offer.item++) {
    if (!(map_arrays_type(&offer.arrays, offer.item) & TYPE_KERNEL_PARAMETER)) continue;
    offer.parameter = next++;
    if (!plan_offer(region, idle_loads, &offer)) continue;
    offer.is_read = is_promised(&offer) || later_use_reads(offer.address, offer.arrays.filled);
    ir_require(VECTOR_PUSH(offers, offer));
  }
}

static void make_offer(const Offer *offer) {
  const MapArrays *arrays = &offer->arrays;
  if (offer->flags & TYPE_HAS_ADDRESS)
    LLVMSetOperand(map_arrays_begin_store(arrays, offer->item), 0, offer->address);
  if (offer->flags & TYPE_BASE_BY_ADDRESS)
    LLVMSetOperand(map_arrays_base_store(arrays, offer->item), 0, offer->address);
  map_arrays_set_type(arrays, offer->item, map_arrays_type(arrays, offer->item) | offer->flags);
}

static LLVMValueRef load_offered_address(const Offer *offer, LLVMValueRef before) {
  LLVMBuilderRef builder = ir_before(before);
  LLVMValueRef index = ir_int64(offer->item);
  LLVMValueRef array =
      launch_field(offer->launch, offer->flags & TYPE_HAS_ADDRESS ? BEGINS_FIELD : BASES_FIELD);
  return LLVMBuildLoad2(builder, ir_pointer_type(),
                        LLVMBuildGEP2(builder, ir_pointer_type(), array, &index, 1, ""), "");
}

// A construct with nowait or depend is a task, whose own variables are copies. The host's version
// follows a launch that fails, and finds the address where that does. If an `if` clause keeps the
// task on the host, it has no launch.
static LLVMValueRef variable_for(const HostRegion *region, LLVMValueRef call, unsigned parameter,
                                 const Offers *offers) {
  LLVMValueRef caller = ir_function_of(call), task = allocation_of_task(caller);
  bool is_counter = has_bit(region->converted.counters, parameter);
  bool is_needed = !is_counter && !has_bit(region->converted.pointers, parameter);
  is_needed |= !region->key && is_named(LLVMGetOperand(call, parameter));
  FOR_EACH (offer, offers) {
    if (offer->parameter != parameter || !is_in_task(offer)) continue;
    if (is_counter && !(offer->flags & TYPE_IS_AWAITED)) continue;
    if (ir_function_of(offer->launch) == caller) return load_offered_address(offer, call);
    is_needed |= offer->is_read;
  }
  if (task && is_needed) lastprivate_refuse(task);
  return address_of_captured(LLVMGetOperand(call, parameter));
}

// Gives a PointerMove for the call, after which `variable` moves as far.
static LLVMValueRef move_pointer(LLVMValueRef call, LLVMValueRef first, LLVMValueRef variable) {
  LLVMValueRef move = ir_add_variable(ir_function_of(call), LLVMArrayType2(ir_int_type(64), 2));
  LLVMBuilderRef builder = ir_before(call);
  LLVMValueRef field = lastprivate_distance_field(builder, move);
  LLVMBuildStore(builder, first, move);
  LLVMBuildStore(builder, ir_int64(0), field);
  builder = ir_before(LLVMGetNextInstruction(call));
  LLVMValueRef distance = LLVMBuildLoad2(builder, ir_int_type(64), field, "");
  LLVMBuildStore(builder, LLVMBuildGEP2(builder, ir_int_type(8), first, &distance, 1, ""),
                 variable);
  return move;
}

static void convert_call(const HostRegion *region, LLVMValueRef call, const Offers *offers) {
  for (unsigned i = 0; i < LASTPRIVATE_BITS; i++) {
    if (!has_bit(region->converted.all, i)) continue;
    LLVMValueRef address = variable_for(region, call, i, offers);
    if (!address) lastprivate_refuse(call);
    if (has_bit(region->converted.pointers, i))
      address = move_pointer(call, LLVMGetOperand(call, i), address);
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
