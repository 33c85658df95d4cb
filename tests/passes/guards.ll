; RUN: %opt -passes=ferry-guards %s | FileCheck %s --implicit-check-not='call void @__ferry_sync'
target triple = "nvptx64-nvidia-cuda"

; The others skip the whole loop, and get the atomic's result.
; CHECK-LABEL: @effects(
; CHECK: br i1 %{{.*}}, label %loop, label %rest
; CHECK: atomicrmw
; CHECK-NEXT: store i32 %row, ptr addrspace(3) @broadcast
; CHECK: call void @__ferry_sync_block()
; CHECK-NEXT: %[[ROW:.*]] = load i32, ptr addrspace(3) @broadcast
; CHECK-NEXT: %twice = mul i32 %[[ROW]], 2
; CHECK-NEXT: @__ferry_parallel(
; CHECK-NEXT: call void @__ferry_sync_block()
; CHECK: store i32 0, ptr %next
define ptx_kernel void @effects(ptr %log, ptr %next, i32 %n) "ferry-mode"="spmd" {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %place = getelementptr i32, ptr %log, i32 %k
  store i32 0, ptr %place
  %k.next = add i32 %k, 1
  %goes_on = icmp slt i32 %k.next, %n
  br i1 %goes_on, label %loop, label %rest
rest:
  %row = atomicrmw add ptr %next, i32 1 monotonic
  %twice = mul i32 %row, 2
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr null, i32 %twice)
  store i32 0, ptr %next
  ret void
}

; The chunks of a combined loop need neither guards nor barriers.
; CHECK-LABEL: @chunks(
; CHECK-NOT: sreg.tid
; CHECK: ret void
define ptx_kernel void @chunks(i1 %goes_on) "ferry-mode"="spmd" {
entry:
  br label %loop
loop:
  call void (...) @__ferry_parallel(i32 1, i32 1, i32 -1, ptr null)
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}

; Other regions wait for each other.
; CHECK-LABEL: @steps(
; CHECK: call void @__ferry_sync_block()
; CHECK-NEXT: @__ferry_parallel(
define ptx_kernel void @steps(i1 %goes_on) "ferry-mode"="spmd" {
entry:
  br label %loop
loop:
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr null)
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}

declare void @__ferry_parallel(...)
