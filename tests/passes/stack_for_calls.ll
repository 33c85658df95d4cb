; RUN: %opt -passes=ferry-stack_for_calls %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; 1.5 * (5000 + 1004 + 1004) + 8 * 1004, in whole KiB.
; CHECK: @__ferry_stack_for_calls = addrspace(1) constant i64 18432

define void @descend() {
  %row = alloca [1000 x i8]
  %count = alloca i32
  call void @descend()
  ret void
}

define ptx_kernel void @kernel() {
  %own = alloca [9000 x i8]
  call void @larger()
  ret void
}

; It is on the stack only once.
define void @larger() {
  %row = alloca [5000 x i8]
  call void @descend()
  ret void
}
