; RUN: %opt -passes=ferry-restrict %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: define void @with_barrier(ptr noalias %in, ptr %out)
define void @with_barrier(ptr noalias %in, ptr noalias %out) {
  %value = load i32, ptr %in
  store i32 %value, ptr %out
  call void @__kmpc_barrier(ptr null, i32 0)
  ret void
}

; CHECK: define void @without(ptr noalias %out)
define void @without(ptr noalias %out) {
  store i32 1, ptr %out
  ret void
}

declare void @__kmpc_barrier(ptr, i32)
