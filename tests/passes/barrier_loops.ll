; RUN: %opt -passes=ferry-barrier_loops %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

declare void @llvm.nvvm.barrier0()

; The outer loop has a barrier, and the inner one has none.
; CHECK: %row = phi
; CHECK-NEXT: %[[VECTOR:.*]] = bitcast i32 %row to <1 x i32>
; CHECK-NEXT: %[[ROW:.*]] = extractelement <1 x i32> %[[VECTOR]]
; CHECK: %column = phi
; CHECK-NEXT: add i32 %column, 1
; CHECK: %next_row = add i32 %[[ROW]], 1
define void @rows(i32 %count) {
entry:
  br label %outer
outer:
  %row = phi i32 [ 0, %entry ], [ %next_row, %wait ]
  br label %inner
inner:
  %column = phi i32 [ 0, %outer ], [ %next_column, %inner ]
  %next_column = add i32 %column, 1
  %more_columns = icmp slt i32 %next_column, %count
  br i1 %more_columns, label %inner, label %wait
wait:
  call void @llvm.nvvm.barrier0()
  %next_row = add i32 %row, 1
  %more_rows = icmp slt i32 %next_row, %count
  br i1 %more_rows, label %outer, label %done
done:
  ret void
}
