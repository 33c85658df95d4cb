; RUN: %opt -passes=ferry-conditional_regions %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @conditional(
; CHECK: [[FALSE:%.*]] = icmp eq i32 %condition, 0
; CHECK: [[THREADS:%.*]] = zext i1 [[FALSE]] to i32
; CHECK: call void @__kmpc_push_num_threads(ptr %place, i32 %{{.*}}, i32 [[THREADS]])
; CHECK-NEXT: @__kmpc_fork_call(ptr %place, i32 1, ptr %body, ptr %captures)
; CHECK-NEXT: ret void
define void @conditional(ptr %place, ptr %body, i32 %condition, ptr %captures) {
  call void @__kmpc_fork_call_if(ptr %place, i32 1, ptr %body, i32 %condition, ptr %captures)
  ret void
}

; CHECK-LABEL: @plain(
; CHECK-NEXT: @__kmpc_fork_call(ptr %place, i32 0, ptr %body)
define void @plain(ptr %place, ptr %body) {
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr %place, i32 0, ptr %body)
  ret void
}

declare void @__kmpc_fork_call_if(ptr, i32, ptr, i32, ptr)
declare void @__kmpc_fork_call(ptr, i32, ptr, ...)
