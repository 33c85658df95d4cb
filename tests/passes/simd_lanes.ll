; RUN: %opt -passes=ferry-simd_lanes,verify %s | FileCheck %s --implicit-check-not=_variant_
target triple = "nvptx64-nvidia-cuda"

; CHECK: @sums_variant_1_terms =
; CHECK: @sums_variant_1(ptr %x,
; CHECK: @llvm.nvvm.bar.warp.sync(
; CHECK: add i32 %sum, %value
; CHECK-COUNT-5: call i32 @llvm.nvvm.shfl.sync.down.i32(
; CHECK: call i32 @llvm.nvvm.shfl.sync.idx.i32(
; CHECK-COUNT-2: call void @llvm.nvvm.bar.warp.sync(
; CHECK-NEXT: store i32 %{{.*}}, ptr %total
define ptx_kernel void @sums(ptr noalias %x, ptr %total, i32 %n) "ferry-mode"="serial" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 5, %entry ], [ %more, %loop ]
  %at = getelementptr i32, ptr %x, i32 %i
  %value = load i32, ptr %at, !llvm.access.group !3
  %more = add nsw i32 %sum, %value
  %next = add nsw i32 %i, 1
  %is_done = icmp eq i32 %next, %n
  br i1 %is_done, label %end, label %loop, !llvm.loop !0
end:
  store i32 %more, ptr %total
  ret void
}

define ptx_kernel void @with_safe_length(ptr noalias %x, ptr %total, i32 %n) "ferry-mode"="serial" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 5, %entry ], [ %more, %loop ]
  %at = getelementptr i32, ptr %x, i32 %i
  %value = load i32, ptr %at, !llvm.access.group !3
  %more = add nsw i32 %sum, %value
  %next = add nsw i32 %i, 1
  %is_done = icmp eq i32 %next, %n
  br i1 %is_done, label %end, label %loop, !llvm.loop !4
end:
  store i32 %more, ptr %total
  ret void
}

define ptx_kernel void @with_last_value(ptr noalias %x, ptr %total, i32 %n) "ferry-mode"="serial" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 5, %entry ], [ %more, %loop ]
  %at = getelementptr i32, ptr %x, i32 %i
  %value = load i32, ptr %at, !llvm.access.group !3
  %more = add nsw i32 %sum, %value
  %next = add nsw i32 %i, 1
  %is_done = icmp eq i32 %next, %n
  br i1 %is_done, label %end, label %loop, !llvm.loop !0
end:
  store i32 %more, ptr %total
  store i32 %value, ptr %x
  ret void
}

define ptx_kernel void @with_atomic(ptr noalias %x, ptr %total, i32 %n) "ferry-mode"="serial" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 5, %entry ], [ %more, %loop ]
  %at = getelementptr i32, ptr %x, i32 %i
  %value = load i32, ptr %at, !llvm.access.group !3
  %more = add nsw i32 %sum, %value
  %next = add nsw i32 %i, 1
  %is_done = icmp eq i32 %next, %n
  br i1 %is_done, label %end, label %loop, !llvm.loop !0
end:
  store i32 %more, ptr %total
  atomicrmw add ptr %x, i32 1 monotonic
  ret void
}

define ptx_kernel void @with_call(ptr noalias %x, ptr %total, i32 %n) "ferry-mode"="serial" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 5, %entry ], [ %more, %loop ]
  %at = getelementptr i32, ptr %x, i32 %i
  %value = load i32, ptr %at, !llvm.access.group !3
  %more = add nsw i32 %sum, %value
  %next = add nsw i32 %i, 1
  %is_done = icmp eq i32 %next, %n
  br i1 %is_done, label %end, label %loop, !llvm.loop !0
end:
  store i32 %more, ptr %total
  call void @other()
  ret void
}

declare void @other()

!0 = distinct !{!0, !1, !2}
!1 = !{!"ferry.loop.simd"}
!2 = !{!"llvm.loop.parallel_accesses", !3}
!3 = distinct !{}
!4 = distinct !{!4, !1}
