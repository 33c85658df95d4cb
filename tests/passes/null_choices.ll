; RUN: %opt -passes=ferry-null_choices,infer-address-spaces %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

@table = internal addrspace(3) global i32 poison

; CHECK: %[[NULL:.*]] = freeze ptr null
; CHECK: select i1 %is_empty, ptr %[[NULL]], ptr
define ptr @first(i1 %is_empty) {
  %generic = addrspacecast ptr addrspace(3) @table to ptr
  %choice = select i1 %is_empty, ptr null, ptr %generic
  store i32 0, ptr %choice
  ret ptr %choice
}
