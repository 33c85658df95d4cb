; RUN: %opt -passes='ferry-regions,function(sroa,instsimplify)' %s | FileCheck %s --implicit-check-not=@wrapper
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @teams(
; CHECK-NEXT: call void (...) @__ferry_parallel(i32 2, i32 %if, i32 7, ptr @body, ptr %sum, i64 %n)
define void @teams(ptr %sum, i64 %n, i32 %if) {
  %captures = alloca [2 x ptr]
  store ptr %sum, ptr %captures
  %second = getelementptr ptr, ptr %captures, i64 1
  %number = inttoptr i64 %n to ptr
  store ptr %number, ptr %second
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 %if, i32 7, i32 -1, ptr @body, ptr @wrapper, ptr %captures, i64 2, i32 1)
  ret void
}

define internal void @body(ptr %id, ptr %bound, ptr %sum, i64 %n) {
  ret void
}

define internal void @wrapper(i16 %level, i32 %thread) {
  call void @__kmpc_get_shared_variables(ptr null)
  ret void
}

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare void @__kmpc_get_shared_variables(ptr)
