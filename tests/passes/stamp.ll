; RUN: %opt -passes=ferry-stamp %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: define void @defined() #[[STAMP:[0-9]+]]
define void @defined() {
  ret void
}

; CHECK: declare void @declared(){{$}}
declare void @declared()

; CHECK: attributes #[[STAMP]] = { "ferry-prepared" }
