; RUN: %opt -passes=ferry-terms,ferry-teams_in_turn %s | FileCheck %s --implicit-check-not=_variant_2
target triple = "nvptx64-nvidia-cuda"

; CHECK: @counts_variant_2_terms =
define ptx_kernel void @counts_variant_1(ptr %data, i64 %n) "ferry-variant-of"="counts" {
  call void @__ferry_cover(i64 %n, i32 1)
  %team = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %old = atomicrmw add ptr %data, i32 %team monotonic
  ret void
}

define ptx_kernel void @asks_in_callee_variant_1(i64 %n) "ferry-variant-of"="asks_in_callee" {
  call void @__ferry_cover(i64 %n, i32 1)
  %team = call i32 @team_number()
  ret void
}

define i32 @team_number() {
  %team = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  ret i32 %team
}

define ptx_kernel void @grows_stack_variant_1(i64 %n) "ferry-variant-of"="grows_stack" {
  call void @__ferry_cover(i64 %n, i32 1)
  %row = alloca i8, i64 %n
  ret void
}

declare void @__ferry_cover(i64, i32)

; CHECK: define ptx_kernel void @counts_variant_2(ptr %data, i64 %n, i64 %0)
; CHECK: [[FIRST:%.*]] = mul i32
; CHECK: [[TEAM:%.*]] = phi i32 [ [[FIRST]], {{.*}} ], [ [[NEXT:%[0-9]+]],
; CHECK-NEXT: atomicrmw add ptr %data, i32 [[TEAM]]
; CHECK: [[NEXT]] = add i32 [[TEAM]], 1
