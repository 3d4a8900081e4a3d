; Each way of naming the plugin to opt gives its passes.
; RUN: opt %loadPolly -passes='polly-prepare,scop(print<polly-ast>)' -S %s | FileCheck %s
; RUN: opt -load %plugin -passes=polly-canonicalize,polly-prepare -S %s | FileCheck %s
; RUN: opt -load-pass-plugin %plugin -passes=polly-canonicalize,polly-prepare -S %s | FileCheck %s

define void @empty() {
; CHECK:      entry:
; CHECK-NEXT:   br label %entry.split
; CHECK:      entry.split:
; CHECK-NEXT:   ret void
entry:
  ret void
}

define i32 @locals(i32 %x) {
; RUN: opt %loadPolly -passes=polly-prepare -S %s | FileCheck %s --check-prefix=LOCALS
; LOCALS:      define i32 @locals
; LOCALS-NEXT: entry:
; LOCALS-NEXT:   %early = alloca
; LOCALS-NEXT:   %late = alloca
; LOCALS-NEXT:   br label %entry.split
entry:
  %early = alloca i32
  %y = add i32 %x, 1
  %late = alloca i32
  ret i32 %y
}
