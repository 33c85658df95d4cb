; RUN: %opt -passes=ferry-packed_integers %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @shorts
; CHECK-NOT: add <2 x i16>
; CHECK: add i16 %{{.*}}, 55
define <2 x i16> @shorts(<2 x i16> %pair) {
  %sum = add <2 x i16> %pair, <i16 0, i16 55>
  ret <2 x i16> %sum
}

; CHECK-LABEL: @bytes
; CHECK: call i8 @llvm.uadd.sat.i8
define <2 x i8> @bytes(<2 x i8> %pair) {
  %sum = call <2 x i8> @llvm.uadd.sat.v2i8(<2 x i8> %pair, <2 x i8> <i8 1, i8 2>)
  ret <2 x i8> %sum
}

; CHECK-LABEL: @halves
; CHECK: fadd <2 x half>
define <2 x half> @halves(<2 x half> %pair) {
  %sum = fadd <2 x half> %pair, %pair
  ret <2 x half> %sum
}

; CHECK-LABEL: @total
; CHECK-NOT: call
; CHECK: ret i16
define i16 @total(<4 x i16> %parts) {
  %sum = call i16 @llvm.vector.reduce.add.v4i16(<4 x i16> %parts)
  ret i16 %sum
}
