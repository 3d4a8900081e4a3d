; A loaded pointer is known to lead somewhere only where its load runs, so the
; check may not follow it.
; UNSUPPORTED: llvm14
; RUN: opt %loadPolly -passes=polly -pass-remarks-missed=polly -disable-output %s 2>&1 | FileCheck %s
; CHECK: nest not optimized: the address of a store

define void @shift(i64 %n, ptr noalias %out, ptr noalias %x, ptr noalias align 8 dereferenceable(8) %cell) {
entry:
  br label %rows

rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %rows.end ]
  br label %columns

columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns.end ]
  %from = getelementptr i32, ptr %x, i64 %j
  %value = load i32, ptr %from
  %is.positive = icmp sgt i32 %value, 0
  br i1 %is.positive, label %positive, label %columns.end

positive:
  %reference = load ptr, ptr %cell, align 8, !dereferenceable !0, !align !0
  %offset = load i64, ptr %reference, align 8
  %column = add i64 %offset, %j
  %to = getelementptr [64 x i32], ptr %out, i64 %i, i64 %column
  store i32 %value, ptr %to
  br label %columns.end

columns.end:
  %j.next = add nsw i64 %j, 1
  %more.columns = icmp slt i64 %j.next, %n
  br i1 %more.columns, label %columns, label %rows.end

rows.end:
  %i.next = add nsw i64 %i, 1
  %more.rows = icmp slt i64 %i.next, %n
  br i1 %more.rows, label %rows, label %exit

exit:
  ret void
}

!0 = !{i64 8}
