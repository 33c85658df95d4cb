; LLVM's verifier refuses the input, as it would clang's.
; RUN: %opt -disable-verify -passes=ferry-bool_atomics,verify %s | FileCheck %s

; CHECK-LABEL: define i1 @bit
; CHECK: load atomic i8, ptr %p monotonic
; CHECK: cmpxchg ptr %p, i8 %{{.*}}, i8 1 monotonic monotonic
define i1 @bit(ptr %p) {
  %old = load atomic i1, ptr %p monotonic, align 1
  %pair = cmpxchg ptr %p, i1 %old, i1 true monotonic monotonic, align 1
  %done = extractvalue { i1, i1 } %pair, 1
  ret i1 %done
}

; CHECK-LABEL: define i1 @not_atomic
; CHECK-NEXT: load i8, ptr %p, align 1{{$}}
define i1 @not_atomic(ptr %p) {
  %value = load i1, ptr %p
  ret i1 %value
}
