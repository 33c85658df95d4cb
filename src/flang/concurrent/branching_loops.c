// Lets a DO CONCURRENT with EXIT, SELECT CASE, DO WHILE, GO TO or STOP become a kernel. flang
// lowers such a loop to plain branches, and so leaves it on the host.
//
//          store (%n - 1 + 1) / 1 to %left; store 1 to %i; br ^test
//   ^test: cond_br %left > 0, ^body, ^after
//   ^body: ...
//   ^next: %left -= 1; %i += 1; br ^test
// becomes
//   fir.do_concurrent.loop (%i) = (1) to (%n) { scf.execute_region { ^body: ... ^next: scf.yield }
//   } br ^after
#include "flang/build.h"
#include "flang/concurrent/loops.h"
#include "flang/concurrent/reduce_carriers.h"
#include "wire/fortran_section.h"

typedef VECTOR(MlirBlock) Blocks;

typedef struct {
  MlirOperation start; // the store of the index's first value
  MlirValue left;      // the address of the count of iterations
  MlirValue bounds[LOOP_STEP + 1];
  MlirBlock test, body, after;
} Dimension;

typedef VECTOR(Dimension) Nest;

static MlirOperation source_of(MlirOperation operation, intptr_t operand) {
  return fir_definition(mlirOperationGetOperand(operation, operand));
}

// Unlike the program's other variables, an index has storage with no symbol.
static bool is_index(MlirOperation declaration) {
  if (!fir_is(declaration, "hlfir.declare")) return false;
  MlirOperation storage = source_of(declaration, 0);
  return fir_is(storage, "fir.alloca") && *fir_attribute(storage, "bindc_name") &&
         !*fir_attribute(storage, "uniq_name");
}

// The store of the count that goes with `start`; null if that starts no loop.
static MlirOperation count_for(MlirOperation start) {
  if (!fir_is(start, "fir.store") || !is_index(source_of(start, 1)) ||
      !fir_is(mlirOperationGetNextInBlock(start), "cf.br"))
    return (MlirOperation){0};
  MlirOperation at = mlirBlockGetFirstOperation(mlirOperationGetBlock(start)), before = {0};
  for (; !mlirOperationEqual(at, start); at = mlirOperationGetNextInBlock(at)) before = at;
  return fir_is(before, "fir.store") ? before : (MlirOperation){0};
}

static void require_form(bool holds, MlirOperation start) {
  if (holds) return;
  fir_refuse(start, error_advise(error_new(ERROR_INVALID, "flang cannot make a kernel of this DO "
                                                          "CONCURRENT, which has branches"),
                                 "move its statements to a pure subroutine, and call that"));
}

static MlirOperation expect_source(MlirOperation user, const char *name) {
  require_form(fir_is(source_of(user, 0), name), user);
  return source_of(user, 0);
}

static Dimension read_dimension(MlirOperation start) {
  MlirOperation count = count_for(start), quotient = expect_source(count, "arith.divsi");
  MlirOperation span = expect_source(expect_source(quotient, "arith.addi"), "arith.subi");
  MlirBlock test = mlirOperationGetSuccessor(mlirOperationGetNextInBlock(start), 0);
  MlirOperation choice = mlirBlockGetTerminator(test);
  require_form(fir_is(choice, "cf.cond_br"), start);
  return (Dimension){start,
                     mlirOperationGetOperand(count, 1),
                     {mlirOperationGetOperand(span, 1), mlirOperationGetOperand(span, 0),
                      mlirOperationGetOperand(quotient, 1)},
                     test,
                     mlirOperationGetSuccessor(choice, 0),
                     mlirOperationGetSuccessor(choice, 1)};
}

// One statement's indices have one location.
static Nest read_nest(MlirOperation start) {
  Nest nest = {0};
  fir_require(VECTOR_PUSH(&nest, read_dimension(start)));
  MlirOperation at = mlirBlockGetFirstOperation(nest.items[0].body);
  while (!mlirOperationIsNull(at) &&
         mlirLocationEqual(mlirOperationGetLocation(at), mlirOperationGetLocation(start))) {
    bool is_start = !mlirOperationIsNull(count_for(at));
    if (is_start) fir_require(VECTOR_PUSH(&nest, read_dimension(at)));
    at = is_start ? mlirBlockGetFirstOperation(nest.items[nest.count - 1].body)
                  : mlirOperationGetNextInBlock(at);
  }
  return nest;
}

static bool contains(const Blocks *blocks, MlirBlock block) {
  FOR_EACH (each, blocks) {
    if (mlirBlockEqual(*each, block)) return true;
  }
  return false;
}

static Blocks blocks_of_body(const Dimension *innermost) {
  Blocks blocks = {0};
  fir_require(VECTOR_PUSH(&blocks, innermost->body));
  for (size_t i = 0; i < blocks.count; i++) {
    MlirOperation end = mlirBlockGetTerminator(blocks.items[i]);
    for (intptr_t way = 0; way < mlirOperationGetNumSuccessors(end); way++) {
      MlirBlock next = mlirOperationGetSuccessor(end, way);
      if (!mlirBlockEqual(next, innermost->test) && !contains(&blocks, next))
        fir_require(VECTOR_PUSH(&blocks, next));
    }
  }
  return blocks;
}

// To the end of its block.
static void destroy_from(MlirOperation first) {
  if (mlirOperationIsNull(first)) return;
  destroy_from(mlirOperationGetNextInBlock(first));
  mlirOperationDestroy(first);
}

// A body that always stops has no step to the next iteration.
static void yield_in_place_of_step(const Dimension *innermost) {
  EACH_USE (use, innermost->left) {
    MlirOperation step = mlirOpOperandGetOwner(use);
    if (!fir_is(step, "fir.load") || mlirBlockEqual(mlirOperationGetBlock(step), innermost->test))
      continue;
    build_before(step);
    build("scf.yield", NULL, NO_OPERANDS, "");
    destroy_from(step);
    return;
  }
}

static void append(MlirBlock block, MlirOperation operation) {
  mlirOperationRemoveFromParent(operation);
  mlirBlockAppendOwnedOperation(block, operation);
}

// The blocks keep their order, which is that of the program's text.
static MlirOperation build_body(const Dimension *innermost) {
  const Blocks blocks = blocks_of_body(innermost);
  MlirOperation body = build_holder("scf.execute_region", NO_OPERANDS, "");
  yield_in_place_of_step(innermost);
  for (MlirBlock block = innermost->body, next; !mlirBlockIsNull(block); block = next) {
    next = mlirBlockGetNextInRegion(block);
    if (!contains(&blocks, block)) continue;
    mlirBlockDetach(block);
    mlirRegionAppendOwnedBlock(mlirOperationGetRegion(body, 0), block);
  }
  return body;
}

static MlirBlock add_block(MlirOperation holder) {
  MlirBlock block = mlirBlockCreate(0, NULL, NULL);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(holder, 0), block);
  return block;
}

static MlirOperation build_concurrent(const Nest *nest, MlirOperation body) {
  build_before(nest->items[0].start);
  Operands bounds = {0};
  for (unsigned which = LOOP_LOWER; which <= LOOP_STEP; which++)
    FOR_EACH (dimension, nest)
      fir_require(VECTOR_PUSH(&bounds, build_convert(dimension->bounds[which], "index")));
  MlirBlock wrapper = add_block(build_holder("fir.do_concurrent", NO_OPERANDS, ""));
  MlirOperation loop =
      build_holder("fir.do_concurrent.loop", bounds,
                   string_format("operandSegmentSizes = array<i32: %zu, %zu, %zu, 0, 0>",
                                 nest->count, nest->count, nest->count));
  append(add_block(loop), body);
  build_before(body);
  FOR_EACH (dimension, nest) {
    MlirOperation index = source_of(dimension->start, 1);
    append(wrapper, source_of(index, 0));
    append(wrapper, index);
    MlirValue value =
        mlirBlockAddArgument(fir_body(loop), fir_type("index"), mlirOperationGetLocation(loop));
    build_store(build_convert(value, fir_type_of(dimension->bounds[LOOP_LOWER])),
                mlirOperationGetResult(index, 0));
  }
  append(wrapper, loop);
  return loop;
}

// Between two dimensions lie a block that starts the inner one, and one that steps the outer.
static void remove_branches(const Nest *nest) {
  MlirOperation start = nest->items[0].start;
  mlirOperationSetSuccessor(mlirOperationGetNextInBlock(start), 0, nest->items[0].after);
  mlirOperationDestroy(start);
  Blocks blocks = {0};
  FOR_EACH (dimension, nest) {
    fir_require(VECTOR_PUSH(&blocks, dimension->test));
    if (dimension == nest->items) continue;
    fir_require(VECTOR_PUSH(&blocks, dimension[-1].body));
    fir_require(VECTOR_PUSH(&blocks, dimension->after));
  }
  FOR_EACH (block, &blocks) destroy_from(mlirBlockGetFirstOperation(*block));
  FOR_EACH (block, &blocks) {
    mlirBlockDetach(*block);
    mlirBlockDestroy(*block);
  }
}

static bool serves_only(MlirOperation operation, MlirOperation loop) {
  MlirValue result = mlirOperationGetResult(operation, 0);
  EACH_USE (use, result)
    if (!fir_is_inside(mlirOpOperandGetOwner(use), loop)) return false;
  return fir_is_used(result) && !fir_is_inside(operation, loop);
}

// flang has put the body's temporaries, and the indices of inner loops, at the procedure's top.
static void take_temporaries(MlirOperation loop, MlirOperation body) {
  MlirOperation function = fir_enclosing(loop, "func.func");
  const Operations declarations = fir_find(function, "hlfir.declare");
  FOR_EACH (index, &declarations) {
    if (is_index(*index) && serves_only(*index, body)) {
      mlirOperationMoveBefore(source_of(*index, 0), body);
      mlirOperationMoveBefore(*index, body);
    }
  }
  const Operations temporaries = fir_find(function, "fir.alloca");
  FOR_EACH (temporary, &temporaries) {
    if (!mlirOperationGetNumOperands(*temporary) && serves_only(*temporary, body))
      mlirOperationMoveBefore(*temporary, body);
  }
}

// A loop within another keeps its branches. Returns false if there is no other.
static bool repair_first_loop(MlirOperation function) {
  const Operations stores = fir_find(function, "fir.store");
  FOR_EACH (start, &stores) {
    if (mlirOperationIsNull(count_for(*start)) ||
        !mlirOperationIsNull(fir_enclosing(*start, "fir.do_concurrent")))
      continue;
    const Nest nest = read_nest(*start);
    build_before(*start);
    MlirOperation body = build_body(&nest.items[nest.count - 1]);
    MlirOperation loop = build_concurrent(&nest, body);
    remove_branches(&nest);
    carriers_give_reductions(loop, body);
    take_temporaries(loop, body);
    return true;
  }
  return false;
}

void repair_branching_loops(MlirOperation module) {
  if (!getenv(FORTRAN_CONCURRENT_VARIABLE)) return;
  const Operations functions = fir_find(module, "func.func");
  FOR_EACH (function, &functions)
    while (repair_first_loop(*function)) {
    }
  carriers_remove(module);
}
