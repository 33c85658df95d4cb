; RUN: %opt -passes=ferry-covered_loops,ferry-general_answers %s | FileCheck %s --implicit-check-not="call i1" --implicit-check-not=_variant_
; RUN: env FERRY_SKIP_PASSES=covered_loops %opt -passes=ferry-tune %s | FileCheck %s --check-prefix=SKIPPED
target triple = "nvptx64-nvidia-cuda"

; SKIPPED-NOT: {{_variant_|call i1}}

; CHECK-LABEL: define ptx_kernel void @plain(
; CHECK: br i1 false, label %end, label %body
define ptx_kernel void @plain(ptr %out, i64 %n, i1 %has_all_threads) "ferry-mode"="spmd" {
  %covers = call i1 @__ferry_grid_covers(i64 %n)
  %is_whole = call i1 @__ferry_usually(i1 %has_all_threads)
  store i1 %is_whole, ptr %out
  br label %body
body:
  %is_only = call i1 @__ferry_is_only_iteration()
  br i1 %is_only, label %end, label %body
end:
  ret void
}

define ptx_kernel void @only_iterations_act(ptr %out, i64 %n) "ferry-mode"="spmd" {
  %covers = call i1 @__ferry_grid_covers(i64 %n)
  %is_only = call i1 @__ferry_is_only_iteration()
  store i64 %n, ptr %out
  ret void
}

define ptx_kernel void @counts_teams(ptr %out, i64 %n) "ferry-mode"="spmd" {
  %covers = call i1 @__ferry_grid_covers(i64 %n)
  %is_only = call i1 @__ferry_is_only_iteration()
  call void @write_teams(ptr %out)
  ret void
}

define void @write_teams(ptr %out) {
  %teams = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  store i32 %teams, ptr %out
  ret void
}

define ptx_kernel void @count_in_memory(ptr %data) "ferry-mode"="spmd" {
  %n = load i64, ptr %data
  %covers = call i1 @__ferry_grid_covers(i64 %n)
  call void @llvm.nvvm.barrier0()
  %is_only = call i1 @__ferry_is_only_iteration()
  ret void
}

define ptx_kernel void @reads_its_own_cell(ptr %data) "ferry-mode"="spmd" {
  %team = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %cell = getelementptr i64, ptr %data, i32 %team
  %own = load i64, ptr %cell
  %n = load i64, ptr %data
  %covers = call i1 @__ferry_grid_covers(i64 %n)
  call void @llvm.nvvm.barrier0()
  %is_only = call i1 @__ferry_is_only_iteration()
  store i64 %own, ptr %data
  ret void
}

define ptx_kernel void @count_in_memory_again(ptr %data, i1 %again) "ferry-mode"="spmd" {
  br label %round
round:
  %n = load i64, ptr %data
  %covers = call i1 @__ferry_grid_covers(i64 %n)
  %is_only = call i1 @__ferry_is_only_iteration()
  store volatile i64 1, ptr %data
  br i1 %again, label %round, label %end
end:
  ret void
}

; CHECK-LABEL: define ptx_kernel void @plain_variant_1(
; CHECK: @__ferry_cover(i64 %n, i32 0)
; CHECK-NEXT: @__ferry_require(i1 %has_all_threads)
; CHECK-NEXT: store i1 true
; CHECK-NEXT: ret void

; CHECK-LABEL: define ptx_kernel void @only_iterations_act_variant_1(
; CHECK: and i64 %n, 2147483647
; CHECK: @__ferry_cover(i64 %n, i32 1)

; CHECK-LABEL: define ptx_kernel void @counts_teams_variant_1(
; CHECK: @__ferry_cover(i64 %n, i32 0)

; CHECK-LABEL: define ptx_kernel void @count_in_memory_variant_1(
; CHECK: @__ferry_guess(i64 %n,
; CHECK-NEXT: ret void

declare void @llvm.nvvm.barrier0()
declare i1 @__ferry_grid_covers(i64)
declare i1 @__ferry_usually(i1)
declare i1 @__ferry_is_only_iteration()
