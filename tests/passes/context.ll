; RUN: %opt -passes=ferry-zeroing,ferry-context %s | FileCheck %s --implicit-check-not=_context(
target triple = "nvptx64-nvidia-cuda"

@__ferry_zeroed_slots = internal addrspace(3) global [1024 x i8] undef
@table = global ptr @by_pointer

; CHECK-LABEL: @kernel(
; CHECK: store i8 0, ptr addrspace(3)
; CHECK: call i32 @by_name(i32 8192)
; CHECK: store i32 7, ptr addrspace(3)
; CHECK-NEXT: call i32 %function()
define ptx_kernel void @kernel(ptr %function) "ferry-context"="8192" {
  call i32 @by_name()
  call void @__ferry_set_context(i32 7)
  call i32 %function()
  ret void
}

; CHECK-LABEL: @needs_nothing(
; CHECK-NEXT: ret void
define ptx_kernel void @needs_nothing() { ret void }

; CHECK: define internal i32 @by_name(i32 %[[CONTEXT:.*]]) {
; CHECK: ret i32 %[[CONTEXT]]
define internal i32 @by_name() {
  store i8 1, ptr addrspace(3) @__ferry_zeroed_slots
  %context = call i32 @__ferry_context()
  ret i32 %context
}

; CHECK-LABEL: define internal i32 @by_pointer() {
; CHECK: %[[LOADED:.*]] = load i32, ptr addrspace(3)
; CHECK: ret i32 %[[LOADED]]
define internal i32 @by_pointer() {
  %context = call i32 @__ferry_context()
  ret i32 %context
}

; CHECK: declare void @__ferry_set_context(
declare i32 @__ferry_context()
declare void @__ferry_set_context(i32)
