; RUN: %opt -passes=ferry-team_variables %s | FileCheck %s
target datalayout = "p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"

; CHECK: @[[SUM:.*]] = internal addrspace(3) global [4 x i8] undef
; CHECK-LABEL: @kernel(
; CHECK-NEXT: %count = alloca
; CHECK-NEXT: %work = alloca
; CHECK-NEXT: %[[TILE:.*]] = call ptr @__ferry_heap_borrow(i64 70000)
; CHECK: store i32 %n, ptr addrspace(5) %count, {{.*}} !ferry.every
; CHECK: store i32 0, ptr addrspacecast (ptr addrspace(3) @[[SUM]] to ptr), align 4{{$}}
; CHECK: store i32 1, ptr addrspace(5) %work, {{.*}} !ferry.main
; CHECK: call void @llvm.memset.p0.i64(ptr %[[TILE]],
; CHECK: @__ferry_parallel({{.*}}, ptr %count_address, ptr addrspacecast ({{.*}}), ptr %[[TILE]])
; CHECK: call void @__ferry_heap_return(ptr %[[TILE]])
define amdgpu_kernel void @kernel(i32 %n) "ferry-mode"="spmd" {
  %count = alloca i32, addrspace(5)
  %sum = alloca i32, addrspace(5)
  %work = alloca i32, addrspace(5)
  %tile = alloca [70000 x i8], addrspace(5)
  store i32 %n, ptr addrspace(5) %count
  store i32 0, ptr addrspace(5) %sum
  store i32 1, ptr addrspace(5) %work
  call void @llvm.memset.p5.i64(ptr addrspace(5) %tile, i8 0, i64 70000, i1 false)
  %count_address = addrspacecast ptr addrspace(5) %count to ptr
  %sum_address = addrspacecast ptr addrspace(5) %sum to ptr
  %tile_address = addrspacecast ptr addrspace(5) %tile to ptr
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @body, ptr %count_address, ptr %sum_address, ptr %tile_address)
  ret void
}

define internal void @body(ptr %id, ptr %bound, ptr %count, ptr %sum, ptr %tile) {
  %n = load i32, ptr %count
  atomicrmw add ptr %sum, i32 %n monotonic
  ret void
}

declare void @__ferry_parallel(...)
declare void @llvm.memset.p5.i64(ptr addrspace(5), i8, i64, i1)

; Every thread changes the one at once, which is a race, and the other only after a lock.
; CHECK-LABEL: @ported(
; CHECK-NEXT: %row = alloca
; CHECK-NOT: alloca
; CHECK: ret void
define amdgpu_kernel void @ported() "ferry-mode"="spmd" {
  %row = alloca i32, addrspace(5)
  %total = alloca i32, addrspace(5)
  %row_address = addrspacecast ptr addrspace(5) %row to ptr
  %total_address = addrspacecast ptr addrspace(5) %total to ptr
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @shifts, ptr %row_address, ptr %total_address)
  ret void
}

define internal void @shifts(ptr %id, ptr %bound, ptr %row, ptr %total) {
  store i32 1, ptr %row
  call void @lock()
  store i32 1, ptr %total
  %last_row = load i32, ptr %row
  %last_total = load i32, ptr %total
  ret void
}

; Nothing can tell whose copy it is.
; CHECK-LABEL: @never_read(
; CHECK-NEXT: %counter = alloca
define amdgpu_kernel void @never_read() "ferry-mode"="spmd" {
  %counter = alloca i32, addrspace(5)
  %address = addrspacecast ptr addrspace(5) %counter to ptr
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @sets, ptr %address)
  ret void
}

define internal void @sets(ptr %id, ptr %bound, ptr %counter) {
  call void @lock()
  store i32 1, ptr %counter
  ret void
}

declare void @lock()
