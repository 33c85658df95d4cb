; RUN: %opt -passes=ferry-kernel_conventions %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: define ptx_kernel void @kernel(
define void @kernel() "kernel" {
  call void @helper()
  ret void
}

; CHECK: define void @helper(
define void @helper() {
  ret void
}
