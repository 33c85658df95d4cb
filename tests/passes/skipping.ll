; Only a pass for speed can be left out.
; RUN: env FERRY_SKIP_PASSES=all %opt -passes=ferry-prepare %s | FileCheck %s
; RUN: env FERRY_SKIP_PASSES=all,stamp not %opt -passes=ferry-prepare %s 2>&1 | FileCheck %s --check-prefix=NEEDED
; RUN: env FERRY_SKIP_PASSES=nothing not %opt -passes=ferry-prepare %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
target triple = "nvptx64-nvidia-cuda"

; NEEDED: FERRY_SKIP_PASSES names "stamp", which is no pass for speed{{.*}}hoose from all
; UNKNOWN: FERRY_SKIP_PASSES names "nothing"

; CHECK: attributes #0 = { "ferry-
define void @function() {
  ret void
}
