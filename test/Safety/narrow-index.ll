; Offsets wrap at the width of an index, which the model takes for a pointer's.
; RUN: opt %loadPolly -passes=polly -pass-remarks-missed=polly -disable-output %s 2>&1 | FileCheck %s
; UNSUPPORTED: llvm14
; CHECK: nest not optimized: the target's pointers are more than addresses

target datalayout = "e-p:64:64:64:32"

define void @clear(i32 %n, ptr %out) {
entry:
  br label %rows

rows:
  %i = phi i32 [ 0, %entry ], [ %i.next, %rows.end ]
  br label %columns

columns:
  %j = phi i32 [ 0, %rows ], [ %j.next, %columns ]
  %to = getelementptr [64 x i32], ptr %out, i32 %j, i32 %i
  store i32 0, ptr %to
  %j.next = add nsw i32 %j, 1
  %more.columns = icmp slt i32 %j.next, %n
  br i1 %more.columns, label %columns, label %rows.end

rows.end:
  %i.next = add nsw i32 %i, 1
  %more.rows = icmp slt i32 %i.next, %n
  br i1 %more.rows, label %rows, label %exit

exit:
  ret void
}
