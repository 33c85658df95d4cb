; RUN: %opt -passes=ferry-aligned_mappings %s | FileCheck %s --implicit-check-not=_variant_
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

define ptx_kernel void @pairs(ptr %environment, ptr %out, ptr %in, i64 %i) "ferry-mode"="spmd" {
  %pair = getelementptr [2 x double], ptr %in, i64 %i
  %second = getelementptr i8, ptr %pair, i64 8
  %x = load double, ptr %pair
  %y = load double, ptr %second
  %place = getelementptr double, ptr %out, i64 %i
  store double %x, ptr %place
  ret void
}

define ptx_kernel void @neighbours(ptr %environment, ptr %in, i64 %i) "ferry-mode"="spmd" {
  %first = getelementptr double, ptr %in, i64 %i
  %second = getelementptr i8, ptr %first, i64 8
  %x = load double, ptr %first
  %y = load double, ptr %second
  ret void
}

; CHECK-LABEL: define ptx_kernel void @pairs_variant_1(ptr %environment, ptr %out, ptr align 16 %in,
; CHECK-NEXT: [[BITS:%.*]] = ptrtoint ptr %in to i64
; CHECK-NEXT: [[REST:%.*]] = and i64 [[BITS]], 15
; CHECK-NEXT: [[FITS:%.*]] = icmp eq i64 [[REST]], 0
; CHECK-NEXT: @__ferry_require(i1 [[FITS]])
