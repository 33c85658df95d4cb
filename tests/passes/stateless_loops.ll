; RUN: %opt -passes=ferry-stateless_loops %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @only_reduces(
; CHECK: call void @__kmpc_for_static_init_4({{.*}}) #[[MARK:[0-9]+]]
define void @only_reduces(i32 %weight) {
  %own_weight = alloca i32
  %sum = alloca i32
  %list = alloca [1 x ptr]
  store i32 %weight, ptr %own_weight
  store i32 0, ptr %sum
  call void @__kmpc_for_static_init_4(ptr null)
  %term = load i32, ptr %own_weight
  store i32 %term, ptr %sum
  store ptr %sum, ptr %list
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr %list)
  ret void
}

; CHECK-LABEL: @changes_its_copy(
; CHECK: call void @__kmpc_for_static_init_4(ptr null){{$}}
define void @changes_its_copy(i32 %weight) {
  %own_weight = alloca i32
  store i32 %weight, ptr %own_weight
  call void @__kmpc_for_static_init_4(ptr null)
  store i32 1, ptr %own_weight
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr null)
  ret void
}

; CHECK-LABEL: @hands_its_copy_on(
; CHECK: call void @__kmpc_for_static_init_4(ptr null){{$}}
define void @hands_its_copy_on(ptr %reference) {
  %copy = alloca i32
  store ptr %copy, ptr %reference
  call void @__kmpc_for_static_init_4(ptr null)
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr null)
  ret void
}

; CHECK: attributes #[[MARK]] = { "ferry-stateless" }
declare void @__kmpc_for_static_init_4(ptr)
declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr)
declare i32 @__kmpc_nvptx_teams_reduce_nowait_v2()

!llvm.ident = !{!0}
!0 = !{!"clang version 22"}
