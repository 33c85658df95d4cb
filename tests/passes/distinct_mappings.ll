; RUN: %opt -passes=ferry-distinct_mappings %s | FileCheck %s --implicit-check-not=_variant_ --implicit-check-not=invariant
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @plain(ptr %environment, ptr %out, ptr %in) "ferry-mode"="spmd" {
  store i32 1, ptr %out
  %x = load i32, ptr %in
  %y = load i32, ptr %out
  ret void
}

define ptx_kernel void @loaded_pointer(ptr %environment, ptr %out, ptr %in) "ferry-mode"="spmd" {
  store i32 1, ptr %out
  %other = load ptr, ptr %in
  store i32 2, ptr %other
  ret void
}

define ptx_kernel void @with_flag(ptr %environment, ptr %out, ptr %in, ptr %flag) "ferry-mode"="spmd" {
  %is_set = load volatile i32, ptr %flag
  store i32 %is_set, ptr %out
  %x = load i32, ptr %in
  ret void
}

define ptx_kernel void @with_call(ptr %environment, ptr %out, ptr %in) "ferry-mode"="spmd" {
  store i32 1, ptr %out
  %x = load i32, ptr %in
  call void @unknown(ptr %in)
  ret void
}

define ptx_kernel void @either(ptr %environment, ptr %a, ptr %b, ptr %c, i1 %which) "ferry-mode"="spmd" {
  %out = select i1 %which, ptr %a, ptr %b
  store i32 1, ptr %out
  %x = load i32, ptr %b
  ret void
}

define ptx_kernel void @loads_come_first(ptr %environment, ptr %out, ptr %in) "ferry-mode"="spmd" {
  %x = load i32, ptr %in
  store i32 %x, ptr %out
  ret void
}

declare void @unknown(ptr)

; CHECK-LABEL: define ptx_kernel void @plain_variant_1(
; CHECK-NEXT: @__ferry_distinct(i64 6, i64 2)
; CHECK-NEXT: store i32 1, ptr %out, align 4, !alias.scope [[FIRST:![0-9]+]], !noalias [[SECOND:![0-9]+]]
; CHECK-NEXT: load i32, ptr %in, align 4, !invariant.load {{![0-9]+}}, !alias.scope [[SECOND]], !noalias [[FIRST]]
; CHECK-NEXT: load i32, ptr %out, align 4, !alias.scope [[FIRST]]

; CHECK-LABEL: define ptx_kernel void @loaded_pointer_variant_1(
; CHECK: store i32 2, ptr %other, align 4{{$}}

; CHECK-LABEL: define ptx_kernel void @with_flag_variant_1(
; CHECK-NEXT: @__ferry_distinct(i64 14, i64 10)
; CHECK-NEXT: load volatile i32, ptr %flag, align 4{{$}}

; CHECK-LABEL: define ptx_kernel void @with_call_variant_1(

; CHECK-LABEL: define ptx_kernel void @either_variant_1(
; CHECK-NEXT: @__ferry_distinct(i64 6, i64 6)
; CHECK: store i32 1, ptr %out, align 4, !alias.scope [[BOTH:![0-9]+]], !noalias [[NONE:![0-9]+]]
; CHECK: [[BOTH]] = !{!{{[0-9]+}}, !{{[0-9]+}}}
