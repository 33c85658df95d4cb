; RUN: %opt -passes=ferry-static_locals %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

@_ZGVZ1fvE1s = internal global i8 0
@_ZGVN6Member1sE = linkonce_odr global i64 0

; CHECK-LABEL: @local
; CHECK: [[MINE:%.*]] = call i1 @__ferry_guard_claim(ptr @_ZGVZ1fvE1s_state)
; CHECK: br i1 [[MINE]]
; CHECK: call void @__ferry_guard_release(ptr @_ZGVZ1fvE1s_state)
; CHECK: end:
; CHECK-NEXT: call void @__ferry_guard_wait(ptr @_ZGVZ1fvE1s_state)
define void @local() {
  %guard = load i8, ptr @_ZGVZ1fvE1s
  %is_new = icmp eq i8 %guard, 0
  br i1 %is_new, label %initialize, label %end
initialize:
  store i8 1, ptr @_ZGVZ1fvE1s
  br label %end
end:
  ret void
}

; One thread initializes a class's static member, before any kernel.
; CHECK-LABEL: @member
; CHECK-NEXT: store i8 1, ptr @_ZGVN6Member1sE
define void @member() {
  store i8 1, ptr @_ZGVN6Member1sE
  ret void
}
