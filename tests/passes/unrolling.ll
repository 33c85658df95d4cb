; RUN: %opt -passes=ferry-unrolling,verify %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; There is room to unroll two of these loops wholly.
; CHECK: br i1 %first.ends, label %second, label %first{{$}}
; CHECK: br i1 %second.ends, label %third, label %second{{$}}
; CHECK: br i1 %third.ends, label %end, label %third, !llvm.loop
; CHECK: !{!"llvm.loop.unroll.count", i32 4}
define ptx_kernel void @long_loops(ptr %x) {
entry:
  br label %first
first:
  %first.i = phi i64 [ 0, %entry ], [ %first.next, %first ]
  store volatile i64 %first.i, ptr %x
  %first.next = add i64 %first.i, 1
  %first.ends = icmp eq i64 %first.next, 700
  br i1 %first.ends, label %second, label %first
second:
  %second.i = phi i64 [ 0, %first ], [ %second.next, %second ]
  store volatile i64 %second.i, ptr %x
  %second.next = add i64 %second.i, 1
  %second.ends = icmp eq i64 %second.next, 700
  br i1 %second.ends, label %third, label %second
third:
  %third.i = phi i64 [ 0, %second ], [ %third.next, %third ]
  store volatile i64 %third.i, ptr %x
  %third.next = add i64 %third.i, 1
  %third.ends = icmp eq i64 %third.next, 700
  br i1 %third.ends, label %end, label %third
end:
  ret void
}
