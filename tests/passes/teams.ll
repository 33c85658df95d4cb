; RUN: %opt -passes=ferry-grids,ferry-teams %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration, ptr, ptr }

; Only two teams' variables fit in half of the heap.
; CHECK: @spmd_kernel_environment = {{.*}} i32 128, i32 0, i32 2,
@spmd_kernel_environment = constant %Environment { %Configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

; CHECK-LABEL: @spmd(
; CHECK: call void @__ferry_run_in_block(i32 0, i32 1, i32 7, ptr @outer_thunk, ptr %{{.*}}, i64 8)
define ptx_kernel void @spmd(ptr %data) "ferry-mode"="spmd" {
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 7, ptr @outer, ptr %data)
  ret void
}

; CHECK-LABEL: @outer(
; CHECK: call void @__ferry_run_nested(
define internal void @outer(ptr %id, ptr %bound, ptr %data) {
  call ptr @__ferry_heap_borrow(i64 1048576)
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @inner)
  ret void
}

; CHECK-LABEL: @machine(
; CHECK: call i1 @__ferry_start_workers()
; CHECK: call void @__ferry_run_anywhere(
; CHECK: call void @__ferry_dismiss_workers()
define ptx_kernel void @machine() "ferry-mode"="state-machine" {
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @inner)
  ret void
}

; CHECK-LABEL: @serial(
; CHECK-NEXT: %[[THREAD:.*]] = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; CHECK-NEXT: icmp eq i32 %[[THREAD]], 0
define ptx_kernel void @serial() "ferry-mode"="serial" { ret void }

define internal void @inner(ptr %id, ptr %bound) { ret void }
declare void @__ferry_parallel(...)
declare ptr @__ferry_heap_borrow(i64)
