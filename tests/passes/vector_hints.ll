; RUN: %opt -passes=ferry-vector_hints %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: br i1 %again, label %simd, label %unrolled{{$}}
; CHECK: br label %unrolled, !llvm.loop
define void @loops(i1 %again) {
  br label %simd
simd:
  br i1 %again, label %simd, label %unrolled, !llvm.loop !1
unrolled:
  br label %unrolled, !llvm.loop !2
}

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
!1 = distinct !{!1, !{!"llvm.loop.vectorize.enable", i1 true}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.enable"}}
