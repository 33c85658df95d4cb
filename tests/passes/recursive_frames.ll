; RUN: %opt -passes=ferry-recursive_frames %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: @__ferry_recursive_frame = addrspace(1) constant i64 1004

define void @descend() {
  %row = alloca [1000 x i8]
  %count = alloca i32
  call void @descend()
  ret void
}

; It is on the stack only once.
define void @larger() {
  %row = alloca [5000 x i8]
  call void @descend()
  ret void
}
