; RUN: %opt -passes=ferry-vector_hints -mtriple=nvptx64-nvidia-cuda %s | FileCheck %s --check-prefixes=CHECK,GPU
; RUN: %opt -passes=ferry-vector_hints -mtriple=x86_64-linux-gnu %s | FileCheck %s --check-prefixes=CHECK,HOST

; CHECK: br label %simd, !llvm.loop [[KERNEL:![0-9]+]]
define void @__omp_offloading_kernel() {
  br label %simd
simd:
  br label %simd, !llvm.loop !1
}

; CHECK: br label %simd, !llvm.loop [[OTHER:![0-9]+]]
define void @other() {
  br label %simd
simd:
  br label %simd, !llvm.loop !2
}

; CHECK: [[KERNEL]] = distinct !{[[KERNEL]], [[NOTE:![0-9]+]], [[UNROLL:![0-9]+]], [[NOTE]]}
; CHECK: [[NOTE]] = !{!"ferry.loop.simd"}
; CHECK: [[UNROLL]] = !{!"llvm.loop.unroll.enable"}
; GPU: [[OTHER]] = distinct !{[[OTHER]], [[NOTE]]}
; HOST: [[OTHER]] = distinct !{[[OTHER]], [[ORDER:![0-9]+]]}
; HOST: [[ORDER]] = !{!"llvm.loop.vectorize.enable", i1 true}
!1 = distinct !{!1, !{!"llvm.loop.vectorize.enable", i1 true}, !{!"llvm.loop.unroll.enable"},
                !{!"llvm.loop.vectorize.width", i32 4}}
!2 = distinct !{!2, !{!"llvm.loop.vectorize.enable", i1 true}}
