// On a combined target construct, lastprivate and linear imply map(tofrom). clang passes such a
// scalar by value instead, and the loop stores the last value in its own copy. This passes the
// address.
//
//   define @kernel(i64 %x)                 define @kernel(i64 %x)
//     store i64 %x, ptr %copy                store i32 (load i32, ptr %x), ptr %copy
//     ...the loop...                  ->     ...the loop...
//     store i32 %last, ptr %copy             store i32 %last, ptr %x
//
// A device's image lists the parameters that have changed, and the host offers their addresses
// beside their values (wire/map_type.h). So a launch is right or refused, even if the two sides'
// code differs. A linear pointer starts as a device address, so its kernel reports how far it
// moved.
#include "passes/host/last_value.h"
#include "passes/host/lastprivate_launch.h"
#include "passes/pipeline.h"
#include "passes/races/checked.h"
#include "symbols/source.h"

#include <string.h>

static const char key_suffix[] = ".region_id";

static LLVMValueRef as_pointer(LLVMBuilderRef builder, LLVMValueRef parameter) {
  if (LLVMTypeOf(parameter) == ir_pointer_type()) return parameter;
  return LLVMBuildIntToPtr(builder, parameter, ir_pointer_type(), "");
}

static void store_distance(LLVMBuilderRef builder, LLVMValueRef last, LLVMValueRef move) {
  LLVMTypeRef word = ir_int_type(64);
  LLVMValueRef distance = LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, last, word, ""),
                                       LLVMBuildLoad2(builder, word, move, ""), "");
  LLVMBuildStore(builder, distance, lastprivate_distance_field(builder, move));
}

static LLVMValueRef distribute_before(LLVMValueRef handover) {
  EACH_INSTRUCTION (at, ir_function_of(handover)) {
    if (at == handover) break;
    if (ir_calls(at, "__kmpc_distribute_static_init") || ir_calls(at, "__kmpc_for_static_init"))
      return at;
  }
  return NULL;
}

// Each chunk of a combined loop stores a last value, in any order. So all but the one that ends the
// loop get the address of a variable that nobody reads.
static LLVMValueRef address_for(const Handover *handover) {
  enum { UPPER = 5, CHUNK = 8, WIDEST_VALUE = 256 };
  LLVMValueRef distribute = distribute_before(handover->user);
  if (!distribute) return handover->from;
  LLVMModuleRef module = ir_module_of(distribute);
  LLVMValueRef unread = LLVMAddGlobalInAddressSpace(module, ir_int_type(WIDEST_VALUE),
                                                    "unread_last_value", ir_is_for_amd(module));
  LLVMSetInitializer(unread, LLVMConstNull(ir_int_type(WIDEST_VALUE)));
  LLVMSetLinkage(unread, LLVMInternalLinkage);
  LLVMValueRef upper = LLVMGetOperand(distribute, UPPER);
  LLVMTypeRef counter = LLVMTypeOf(LLVMGetOperand(distribute, CHUNK));
  LLVMValueRef end = LLVMBuildLoad2(ir_before(distribute), counter, upper, "");
  LLVMBuilderRef builder = ir_before(handover->user);
  LLVMValueRef is_last =
      LLVMBuildICmp(builder, LLVMIntEQ, LLVMBuildLoad2(builder, counter, upper, ""), end, "");
  return LLVMBuildSelect(builder, is_last, as_pointer(builder, handover->from),
                         LLVMConstPointerCast(unread, ir_pointer_type()), "");
}

// Threads may read the variable while the last one writes it, but then have no use for the value.
static void pass_address_along(const LastValuePath *path, bool moves) {
  LLVMTypeRef type;
  LLVMValueRef copy = last_value_destination(path->stores.items[0], &type);
  FOR_EACH (parameter, &path->parameters) {
    LLVMValueRef store = last_value_initial_store(*parameter);
    LLVMBuilderRef builder = ir_before(store);
    if (path->is_counter) continue;
    LLVMSetOperand(store, 0, LLVMBuildLoad2(builder, type, as_pointer(builder, *parameter), ""));
    hide_from_sanitizer(LLVMGetOperand(store, 0));
  }
  FOR_EACH (handover, &path->handovers)
    lastprivate_set_address(handover->user, handover->operand, address_for(handover));
  FOR_EACH (store, &path->stores) {
    LLVMBuilderRef builder = ir_before(LLVMGetNextInstruction(*store));
    LLVMValueRef last = LLVMBuildLoad2(builder, type, copy, "");
    LLVMValueRef address = as_pointer(builder, path->innermost);
    if (moves)
      store_distance(builder, last, address);
    else
      hide_from_sanitizer(LLVMBuildStore(builder, last, address));
  }
}

// With -g each function is a wrapper, whose body takes the scalar in its own type.
static void inline_debug_bodies(const LastValuePath *path) {
  Values calls = {0};
  FOR_EACH (handover, &path->handovers) {
    LLVMValueRef callee = ir_callee(handover->user);
    if (callee && text_ends_with(ir_name(callee), "_debug__")) values_add(&calls, handover->user);
  }
  FOR_EACH (call, &calls) {
    LLVMValueRef body = ir_callee(*call);
    if (!ir_inline(*call)) lastprivate_refuse(*call);
    if (!LLVMGetFirstUse(body)) LLVMDeleteFunction(body);
  }
  VECTOR_FREE(&calls);
}

static bool holds_counter(LLVMValueRef region, unsigned index) {
  LastValuePath path;
  unsigned line = source_of_kernel(ir_name(region)).line;
  bool is_counter = last_value_follow(LLVMGetParam(region, index), line, &path) && path.is_counter;
  last_value_free(&path);
  return is_counter;
}

static void convert_parameter(LLVMValueRef region, unsigned index, unsigned bit, bool is_counter,
                              Lastprivates *converted) {
  LLVMValueRef parameter = LLVMGetParam(region, index);
  unsigned line = source_of_kernel(ir_name(region)).line;
  LastValuePath path;
  if (!last_value_follow(parameter, line, &path)) return;
  inline_debug_bodies(&path);
  last_value_free(&path);
  if (!last_value_follow(parameter, line, &path)) {
    if (!is_counter)
      lastprivate_refuse(LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(region)));
    return;
  }
  path.is_counter = is_counter; // inlining folds its last value, which then looks like a copy
  if (bit < LASTPRIVATE_BITS) {
    bool moves =
        LLVMTypeOf(parameter) == ir_pointer_type() && path.reads_initial_value && !path.is_counter;
    pass_address_along(&path, moves);
    converted->pointers |= (uint64_t)moves << bit;
    converted->all |= (uint64_t)1 << bit;
    converted->counters |= (uint64_t)path.is_counter << bit;
  } else if (!path.is_counter) {
    lastprivate_refuse(path.stores.items[0]);
  }
  last_value_free(&path);
}

static Lastprivates convert_region(LLVMValueRef region, unsigned first_counted) {
  Lastprivates converted = {0};
  unsigned count = LLVMCountParams(region);
  bool is_counter[count + 1]; // of all, before converting one inlines the body
  for (unsigned i = first_counted; i < count; i++) is_counter[i] = holds_counter(region, i);
  for (unsigned i = first_counted; i < count; i++)
    convert_parameter(region, i, i - first_counted, is_counter[i], &converted);
  return converted;
}

static void convert_kernel(LLVMModuleRef module, LLVMValueRef kernel) {
  Lastprivates converted = convert_region(kernel, 1);
  if (!converted.all) return;
  LLVMValueRef bits =
      LLVMConstStructInContext(ir_context(),
                               ARGUMENTS(ir_int64(converted.all), ir_int64(converted.counters),
                                         ir_int64(converted.pointers)),
                               false);
  LLVMValueRef list = LLVMAddGlobalInAddressSpace(
      module, LLVMTypeOf(bits), string_format("%s" LASTPRIVATES_SUFFIX, ir_name(kernel)),
      ir_is_for_amd(module));
  LLVMSetInitializer(list, bits);
  LLVMSetGlobalConstant(list, true);
  LLVMSetLinkage(list, LLVMWeakODRLinkage);
  LLVMSetVisibility(list, LLVMProtectedVisibility);
}

static void convert_host_code(LLVMModuleRef module, const Values *versions) {
  HostRegions regions = {0};
  FOR_EACH (version, versions) {
    const HostRegion region = {
        LLVMGetNamedGlobal(module, string_format(".%s%s", ir_name(*version), key_suffix)), *version,
        convert_region(*version, 0)};
    if (region.converted.all) ir_require(VECTOR_PUSH(&regions, region));
  }
  EACH_GLOBAL (key, module) {
    const char *name = ir_name(key);
    if (!text_ends_with(name, key_suffix)) continue;
    int length = (int)(strlen(name) - strlen(key_suffix)) - 1;
    if (!LLVMGetNamedFunction(module, string_format("%.*s", length, name + 1)))
      ir_require(VECTOR_PUSH(&regions, (HostRegion){key}));
  }
  lastprivate_convert_launches(&regions);
  VECTOR_FREE(&regions);
}

// A kernel's name ends in its line and perhaps a count. Its outlined functions' names go on from
// there.
static bool is_target_region(LLVMValueRef function) {
  const char *name = ir_name(function);
  return !LLVMIsDeclaration(function) && text_starts_with(name, "__omp_offloading_") &&
         !strstr(name, "omp_outlined") && !strstr(name, "_debug__") && source_of_kernel(name).line;
}

void pass_lastprivate(LLVMModuleRef module) {
  static const char flag[] = "openmp-device";
  Values regions = {0};
  EACH_FUNCTION (function, module)
    if (is_target_region(function)) values_add(&regions, function);
  if (LLVMGetModuleFlag(module, flag, strlen(flag)))
    FOR_EACH (kernel, &regions) convert_kernel(module, *kernel);
  else
    convert_host_code(module, &regions);
  VECTOR_FREE(&regions);
}
