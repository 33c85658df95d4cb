; RUN: %opt -passes=ferry-strided_loops,verify %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define float @sum(
; CHECK-COUNT-3: icmp slt
; CHECK-COUNT-4: load float
; CHECK: {{^}}loop:
; CHECK: load float
; CHECK: phi float [ %more, %loop ], [ %{{.*}}, %{{.*}} ]
define float @sum(ptr %x, i32 %first, i32 %stride, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr float, ptr %x, i32 %i
  %value = load float, ptr %at
  %more = fadd float %sum, %value
  %next = add nsw i32 %i, %stride
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %end
end:
  ret float %more
}

; CHECK-LABEL: define void @constant_step(
; CHECK: load
; CHECK-NOT: load
define void @constant_step(ptr %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = load float, ptr %x
  %next = add i32 %i, 128
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @step_from_memory(
; CHECK: load
; CHECK-NOT: load
define void @step_from_memory(ptr %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = load i32, ptr %x
  %next = add i32 %i, %step
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @with_call(
; CHECK: load
; CHECK-NOT: load
define void @with_call(ptr %x, i32 %stride, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = load float, ptr %x
  call void @wait()
  %next = add i32 %i, %stride
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @forbidden(
; CHECK: load
; CHECK-NOT: load
define void @forbidden(ptr %x, i32 %stride, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = load float, ptr %x
  %next = add i32 %i, %stride
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

declare void @wait() convergent

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
