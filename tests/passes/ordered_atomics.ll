; RUN: %opt -passes=ferry-ordered_atomics %s | FileCheck %s --check-prefixes=CHECK,%if since-22 %{NEW%} %else %{OLD%}
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @orders
; CHECK-NEXT: atomicrmw add ptr %p, i32 1 monotonic
; CHECK-NEXT: atomicrmw xchg ptr %p, i32 1 monotonic
; CHECK-NEXT: @llvm.nvvm.membar.gl
; OLD-NEXT: @llvm.nvvm.membar.sys
; OLD-NEXT: store atomic i32 0, ptr %p monotonic
; OLD-NEXT: @llvm.nvvm.membar.sys
; OLD-NOT: fence
; NEW-NEXT: store atomic i32 0, ptr %p release
; NEW-NEXT: fence seq_cst
define void @orders(ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic
  atomicrmw xchg ptr %p, i32 1 acquire
  store atomic i32 0, ptr %p release, align 4
  fence seq_cst
  ret void
}
