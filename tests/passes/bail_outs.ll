; RUN: %opt -passes=ferry-terms,ferry-bail_outs %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %data) {
  store i32 1, ptr %data
  ret void
}

; CHECK: define ptx_kernel void @k_variant_1(ptr %data, i64 %0)
; CHECK: [[IS_MORE:%.*]] = icmp ugt i64 %n, %0
; CHECK-NEXT: br i1 [[IS_MORE]], label %[[GENERAL:.*]], label %[[REST:.*]]
; CHECK: [[REST]]:
; CHECK-NEXT: store i32 2
; CHECK: [[GENERAL]]:
; CHECK-NEXT: store i32 1
; CHECK-NEXT: ret void
define ptx_kernel void @k_variant_1(ptr %data) "ferry-variant-of"="k" {
  %n = load i64, ptr %data
  call void @__ferry_guess(i64 %n, i32 0)
  store i32 2, ptr %data
  ret void
}

declare void @__ferry_guess(i64, i32)
