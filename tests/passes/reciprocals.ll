; RUN: %opt -passes=ferry-reciprocals %s | FileCheck %s --implicit-check-not=_variant_
; RUN: %opt -passes=ferry-reciprocals,ferry-terms %s | FileCheck %s --check-prefix=TERMS --implicit-check-not="call {"
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define ptx_kernel void @collapsed(
; CHECK: sdiv
define ptx_kernel void @collapsed(ptr %out, i64 %area, i64 %width, ptr %in) "ferry-mode"="spmd" {
  %word = load i64, ptr %in
  %i = and i64 %word, 2147483647
  %layer = sdiv i64 %i, %area
  %before = mul i64 %area, %layer
  %rest = sub i64 %i, %before
  %row = sdiv i64 %rest, %width
  %any = udiv i64 %word, %width
  store volatile i64 %layer, ptr %out
  store volatile i64 %row, ptr %out
  store volatile i64 %any, ptr %out
  ret void
}

define ptx_kernel void @left_alone(ptr %data, i32 %n, i32 %step) "ferry-mode"="spmd" {
  %word = load i32, ptr %data
  %by_loaded = sdiv i32 %n, %word
  %by_constant = sdiv i32 %word, 7
  %once = sdiv i32 %n, %step
  ret void
}

; CHECK-LABEL: define ptx_kernel void @collapsed_variant_1(
; CHECK-NOT: div
; CHECK: @__ferry_reciprocal(i64 %area, i32 31)
; CHECK: @__ferry_reciprocal(i64 %width, i32 31)
; CHECK: @__ferry_reciprocal(i64 %width, i32 64)
; CHECK-NOT: div

; The quotient and the remainder share their parameters.
; TERMS: @collapsed_variant_1_terms = protected addrspace(1) constant [112 x i8]
; TERMS: @collapsed_variant_1(ptr %out, i64 %area, i64 %width, ptr %in, i64 %0, i64 %1, i64 %2, i64 %3, i64 %4, i64 %5)
