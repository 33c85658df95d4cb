; RUN: %opt -passes=ferry-chunks_in_order %s | FileCheck %s

; CHECK-LABEL: @with_lastprivate(
; CHECK: @__kmpc_dispatch_init_4(ptr null, i32 0, i32 536870947)
define i32 @with_lastprivate() {
  %is_last = alloca i32
  call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 1073741859)
  call i32 @__kmpc_dispatch_next_4(ptr null, i32 0, ptr %is_last)
  %was_last = load i32, ptr %is_last
  ret i32 %was_last
}

; CHECK-LABEL: @without(
; CHECK: @__kmpc_dispatch_init_4(ptr null, i32 0, i32 1073741859)
define void @without() {
  %is_last = alloca i32
  call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 1073741859)
  call i32 @__kmpc_dispatch_next_4(ptr null, i32 0, ptr %is_last)
  ret void
}

declare void @__kmpc_dispatch_init_4(ptr, i32, i32)
declare i32 @__kmpc_dispatch_next_4(ptr, i32, ptr)
