// For `int x; struct { long n; int *p; } s = {1, &x};` the trails are &x at depth 0, and &s at
// depth 1 with offset 8. A load of s.p gives a trail at depth 0 again, and a load of s.n none.
#include "passes/analysis/escape.h"

#include "passes/analysis/origins.h"
#include "passes/normalize/regions.h"

// The last depth stands for all greater ones too. A longer search counts as a publication.
enum { DEEPEST = 3, MOST_STEPS = 20000, RESULT = -1 };
enum { ADDRESS_SIZE = 8 };

// A value from which `depth` loads lead into the variable.
typedef struct {
  LLVMValueRef value;
  unsigned depth;
  int64_t offset; // of the first of those loads
  bool is_in_region;
} Trail;

// A call that the search has gone into.
typedef struct {
  LLVMValueRef call, callee;
  bool is_in_region; // the caller
} Entry;

// A trail that leaves a function by its result, or through the memory of a parameter.
typedef struct {
  Trail trail; // whose value is the function
  int parameter;
} Exit;

typedef struct {
  const CallGraph *graph;
  LLVMValueRef home; // the variable's function
  Escape escape;
  Table *seen[2][DEEPEST + 1]; // holds each value's encoded offset
  VECTOR(Trail) pending;
  VECTOR(Entry) entries;
  VECTOR(Exit) exits;
} Search;

// The optimizer cuts addresses into pieces, and so does a copy that goes byte by byte.
static bool can_hold_piece(LLVMTypeRef type) {
  return type != ir_void_type() && type != ir_int_type(1);
}

static bool is_usual_for_addresses(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind: return type == ir_int_type(8) || LLVMGetIntTypeWidth(type) >= 64;
  case LLVMVectorTypeKind: return is_usual_for_addresses(LLVMGetElementType(type));
  case LLVMPointerTypeKind:
  case LLVMStructTypeKind:
  case LLVMArrayTypeKind: return true;
  default: return false;
  }
}

static uintptr_t encoded(int64_t offset) {
  return offset == UNKNOWN_OFFSET ? 2 : (uintptr_t)offset << 2 | 1;
}

static void follow(Search *search, Trail trail, LLVMValueRef value) {
  if (!can_hold_piece(LLVMTypeOf(value))) return;
  Table **seen = &search->seen[trail.is_in_region][trail.depth];
  if (!*seen) *seen = table_new();
  uintptr_t before = table_get(*seen, value);
  if (!trail.depth || (before && before != encoded(trail.offset))) trail.offset = UNKNOWN_OFFSET;
  if (before == encoded(trail.offset)) return;
  table_set(*seen, value, encoded(trail.offset));
  trail.value = value;
  ir_require(VECTOR_PUSH(&search->pending, trail));
}

static Trail anywhere(Trail trail) { return trail.offset = UNKNOWN_OFFSET, trail; }

static int64_t plus(int64_t offset, int64_t other) {
  return offset == UNKNOWN_OFFSET || other == UNKNOWN_OFFSET ? UNKNOWN_OFFSET : offset + other;
}

static int shift_of_arguments(LLVMValueRef call) {
  return is_region(call) ? REGION_FIRST_CAPTURE - BODY_FIRST_CAPTURE : 0;
}

static void follow_memory(Search *search, Trail trail, LLVMValueRef address);

static void leave_by(Search *search, Entry entry, Exit exit) {
  bool is_in_region = entry.is_in_region || is_region(entry.call);
  if (entry.callee != exit.trail.value || is_in_region != exit.trail.is_in_region) return;
  exit.trail.is_in_region = entry.is_in_region;
  if (exit.parameter == RESULT)
    follow(search, exit.trail, entry.call);
  else
    follow_memory(search, exit.trail,
                  LLVMGetOperand(entry.call, exit.parameter + shift_of_arguments(entry.call)));
}

static void leave(Search *search, Trail trail, LLVMValueRef function, int parameter) {
  search->escape.is_published |= function == search->home;
  trail.value = function;
  FOR_EACH (known, &search->exits) {
    if (known->parameter != parameter || known->trail.value != function ||
        known->trail.depth != trail.depth || known->trail.is_in_region != trail.is_in_region)
      continue;
    if (known->trail.offset == trail.offset || known->trail.offset == UNKNOWN_OFFSET) return;
    trail.offset = UNKNOWN_OFFSET;
  }
  ir_require(VECTOR_PUSH(&search->exits, (Exit){trail, parameter}));
  for (size_t i = 0; i < search->entries.count; i++)
    leave_by(search, search->entries.items[i], (Exit){trail, parameter});
}

static int place_of(LLVMValueRef parameter) {
  int place = 0;
  while ((parameter = LLVMGetPreviousParam(parameter))) place++;
  return place;
}

static bool is_fresh_memory(LLVMValueRef object) {
  static const char fresh[] = "noalias";
  unsigned kind = LLVMGetEnumAttributeKindForName(fresh, sizeof fresh - 1);
  return LLVMIsAAllocaInst(object) ||
         (LLVMIsACallInst(object) &&
          LLVMGetCallSiteEnumAttribute(object, LLVMAttributeReturnIndex, kind));
}

// `address` has become such a trail, and so has each object that it may point into.
static void follow_memory(Search *search, Trail trail, LLVMValueRef address) {
  Origins origins = origins_of(LLVMGetGlobalParent(search->home), address);
  trail.offset = plus(trail.offset, origins.offset);
  FOR_EACH (object, &origins.objects) {
    if (LLVMIsAArgument(*object)) {
      leave(search, trail, LLVMGetParamParent(*object), place_of(*object));
    } else if (!is_fresh_memory(*object)) {
      search->escape.is_published = true;
      continue;
    } else if (ir_function_of(*object) == search->home) {
      values_add(&search->escape.containers, *object);
    }
    follow(search, trail, *object);
  }
  VECTOR_FREE(&origins.objects);
}

static void note_access(Search *search, Trail trail, LLVMValueRef instruction, bool writes) {
  if (ir_function_of(instruction) == search->home)
    values_add(&search->escape.accesses, instruction);
  search->escape.is_read |= !LLVMIsAStoreInst(instruction);
  search->escape.is_written |= writes;
  if (trail.is_in_region) values_add(&search->escape.region_accesses, instruction);
  if (writes && trail.is_in_region) values_add(&search->escape.region_writes, instruction);
}

static void follow_load(Search *search, Trail trail, LLVMValueRef load) {
  int64_t size = (int64_t)ir_size_of(ir_module_of(load), LLVMTypeOf(load));
  if (trail.offset == UNKNOWN_OFFSET ? !is_usual_for_addresses(LLVMTypeOf(load))
                                     : trail.offset <= -ADDRESS_SIZE || trail.offset >= size)
    return;
  if (trail.depth == DEEPEST) follow(search, anywhere(trail), load);
  trail.depth--;
  follow(search, anywhere(trail), load);
}

static void follow_access(Search *search, Trail trail, LLVMValueRef access, bool is_address) {
  if (!is_address) {
    bool is_whole = ir_size_of(ir_module_of(access), LLVMTypeOf(trail.value)) <= ADDRESS_SIZE;
    trail.depth = MIN(trail.depth + 1, DEEPEST);
    trail.offset = is_whole ? 0 : UNKNOWN_OFFSET;
    follow_memory(search, trail, ir_accessed_address(access));
  } else if (!trail.depth) {
    note_access(search, trail, access, !LLVMIsALoadInst(access));
  } else if (!LLVMIsAStoreInst(access)) {
    follow_load(search, trail, access);
  }
}

static void enter(Search *search, Trail trail, Entry entry, unsigned place) {
  place -= shift_of_arguments(entry.call);
  if (place >= LLVMCountParams(entry.callee)) {
    search->escape.is_published = true;
    return;
  }
  trail.is_in_region |= is_region(entry.call);
  follow(search, trail, LLVMGetParam(entry.callee, place));
  FOR_EACH (known, &search->entries) {
    if (known->call == entry.call && known->callee == entry.callee &&
        known->is_in_region == entry.is_in_region)
      return;
  }
  ir_require(VECTOR_PUSH(&search->entries, entry));
  for (size_t i = 0; i < search->exits.count; i++) leave_by(search, entry, search->exits.items[i]);
}

static void follow_intrinsic(Search *search, Trail trail, LLVMValueRef call, unsigned place) {
  if (ir_calls(call, "llvm.lifetime") || ir_calls(call, "llvm.assume")) return;
  bool is_source = place == 1 && (LLVMIsAMemCpyInst(call) || LLVMIsAMemMoveInst(call));
  if (!trail.depth && (ir_may_read(call) || ir_may_write(call)))
    note_access(search, trail, call, !is_source && ir_may_write(call));
  if (trail.depth && is_source) follow_memory(search, trail, LLVMGetOperand(call, 0));
  search->escape.is_published |= ir_calls(call, "llvm.va_") && trail.depth;
  follow(search, anywhere(trail), call);
}

// What has no body is the driver's, or in another file.
static void follow_call(Search *search, Trail trail, LLVMValueRef call, unsigned place) {
  if (place >= LLVMGetNumArgOperands(call)) return;
  if (LLVMIsAIntrinsicInst(call)) {
    follow_intrinsic(search, trail, call, place);
    return;
  }
  bool is_copied = !trail.depth && ir_argument_attribute(call, place, "byval");
  if (is_region(call))
    search->escape.is_captured = true;
  else
    note_access(search, trail, call, false);
  Values callees = graph_callees(search->graph, call, INTO_REGIONS);
  search->escape.is_published |= LLVMIsAInlineAsm(LLVMGetCalledValue(call)) != NULL;
  FOR_EACH (callee, &callees) {
    if (is_copied) break;
    if (LLVMIsDeclaration(*callee))
      note_access(search, trail, call, true);
    else
      enter(search, trail, (Entry){call, *callee, trail.is_in_region}, place);
  }
  VECTOR_FREE(&callees);
}

static void follow_step(Search *search, Trail trail, LLVMValueRef step) {
  int64_t added = 0;
  bool is_known = ir_add_constant_offset(ir_module_of(step), step, &added);
  trail.offset = plus(trail.offset, is_known ? -added : UNKNOWN_OFFSET);
  follow(search, trail, step);
}

static void follow_operand(Search *search, Trail trail, LLVMValueRef user, unsigned place) {
  switch (LLVMGetInstructionOpcode(user)) {
  case LLVMLoad:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg: follow_access(search, trail, user, place == 0); break;
  case LLVMStore: follow_access(search, trail, user, place == 1); break;
  case LLVMCall: follow_call(search, trail, user, place); break;
  case LLVMRet: leave(search, trail, ir_function_of(user), RESULT); break;
  case LLVMGetElementPtr:
    if (place == 0) follow_step(search, trail, user);
    break;
  case LLVMAddrSpaceCast:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMPHI:
  case LLVMSelect:
  case LLVMFreeze: follow(search, trail, user); break;
  case LLVMSub: // a difference of two addresses is none
    if (place == 0 && !LLVMIsAPtrToIntInst(LLVMGetOperand(user, 1)))
      follow(search, anywhere(trail), user);
    break;
  default: follow(search, anywhere(trail), user);
  }
}

static void follow_uses(Search *search, Trail trail) {
  EACH_USE (use, trail.value) {
    LLVMValueRef user = LLVMGetUser(use);
    unsigned place = 0;
    while (LLVMGetOperandUse(user, place) != use) place++;
    follow_operand(search, trail, user, place);
  }
}

Escape escape_of(const CallGraph *graph, LLVMValueRef variable) {
  Search search = {graph, LLVMIsAArgument(variable) ? LLVMGetParamParent(variable)
                                                    : ir_function_of(variable)};
  follow(&search, (Trail){0}, variable);
  for (size_t steps = 0; search.pending.count && !search.escape.is_published; steps++) {
    search.escape.is_published = steps == MOST_STEPS;
    follow_uses(&search, search.pending.items[--search.pending.count]);
  }
  for (unsigned depth = 0; depth <= DEEPEST; depth++) {
    table_free(search.seen[false][depth]);
    table_free(search.seen[true][depth]);
  }
  VECTOR_FREE(&search.pending);
  VECTOR_FREE(&search.entries);
  VECTOR_FREE(&search.exits);
  return search.escape;
}

void escape_free(Escape *escape) {
  VECTOR_FREE(&escape->region_accesses);
  VECTOR_FREE(&escape->region_writes);
  VECTOR_FREE(&escape->accesses);
  VECTOR_FREE(&escape->containers);
}
