; RUN: %opt -passes=ferry-waiting_loops %s | FileCheck %s --implicit-check-not=volatile

; CHECK-LABEL: @waits.omp_outlined
; CHECK: store volatile i32 1, ptr %flag
; CHECK: load volatile i32, ptr %flag
define void @waits.omp_outlined(ptr %flag) {
  store i32 1, ptr %flag
  br label %wait
wait:
  %set = load i32, ptr %flag
  %done = icmp ne i32 %set, 0
  br i1 %done, label %end, label %wait
end:
  ret void
}

; while (!flag && tries++ < limit)
; CHECK-LABEL: @gives_up.omp_outlined
; CHECK: load volatile i32, ptr %flag
define void @gives_up.omp_outlined(ptr %flag, ptr %limit) {
  %tries = alloca i32
  br label %wait
wait:
  %set = load i32, ptr %flag
  %done = icmp ne i32 %set, 0
  br i1 %done, label %decide, label %count
count:
  %before = load i32, ptr %tries
  %after = add i32 %before, 1
  store i32 %after, ptr %tries
  %most = load i32, ptr %limit
  %may_try = icmp slt i32 %before, %most
  br label %decide
decide:
  %again = phi i1 [ false, %wait ], [ %may_try, %count ]
  br i1 %again, label %wait, label %end
end:
  ret void
}

; A counter that threads share, and a test that is no exit.
; CHECK-LABEL: @counts.omp_outlined
define void @counts.omp_outlined(ptr %i, ptr %n, ptr %option) {
  br label %test
test:
  %now = load i32, ptr %i
  %last = load i32, ptr %n
  %more = icmp slt i32 %now, %last
  br i1 %more, label %body, label %end
body:
  %chosen = load i1, ptr %option
  br i1 %chosen, label %extra, label %step
extra:
  br label %step
step:
  %next = add i32 %now, 1
  store i32 %next, ptr %i
  br label %test
end:
  ret void
}

; Outside a region clang keeps the qualifier.
; CHECK-LABEL: @ordinary
define void @ordinary(ptr %flag) {
  br label %wait
wait:
  %done = load i1, ptr %flag
  br i1 %done, label %end, label %wait
end:
  ret void
}
