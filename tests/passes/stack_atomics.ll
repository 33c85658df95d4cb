; RUN: %opt -passes=ferry-stack_atomics %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @kernel(
; CHECK-NOT: atomicrmw add ptr %own
; CHECK: store i32 %{{.*}}, ptr %own
; CHECK-NEXT: atomicrmw add ptr %mapped
define ptx_kernel void @kernel(ptr %mapped) {
  %own = alloca i32
  atomicrmw add ptr %own, i32 1 monotonic
  atomicrmw add ptr %mapped, i32 1 monotonic
  ret void
}

; CHECK-LABEL: @anywhere(
; CHECK: call i1 @llvm.nvvm.isspacep.local(ptr %count)
; CHECK: atomicrmw add ptr %count
; CHECK: phi i32
; CHECK: load i32, ptr %count
define i32 @anywhere(ptr %count) {
  %old = atomicrmw add ptr %count, i32 1 monotonic
  ret i32 %old
}
