; RUN: %opt -passes=ferry-chunk_order_hints %s | FileCheck %s
%ident = type { i32, i32, i32, i32, ptr }
@plain = constant %ident { i32 0, i32 2, i32 0, i32 0, ptr null }
; CHECK: @hinted = {{.*}} { i32 4, i32 2,

; CHECK-LABEL: define void @no_lastprivate
; CHECK: init_4(ptr @hinted)
define void @no_lastprivate() {
  %is_last = alloca i32
  store i32 0, ptr %is_last
  call void @__kmpc_dispatch_init_4(ptr @plain)
  call i32 @__kmpc_dispatch_next_4(ptr @plain, i32 0, ptr %is_last)
  ret void
}

; CHECK-LABEL: define i32 @lastprivate
; CHECK: init_4(ptr @plain)
define i32 @lastprivate() {
  %is_last = alloca i32
  call void @__kmpc_dispatch_init_4(ptr @plain)
  call i32 @__kmpc_dispatch_next_4(ptr @plain, i32 0, ptr %is_last)
  %was_last = load i32, ptr %is_last
  ret i32 %was_last
}

declare void @__kmpc_dispatch_init_4(ptr)
declare i32 @__kmpc_dispatch_next_4(ptr, i32, ptr)
