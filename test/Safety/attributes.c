// New code is compiled as its caller is, but is no such function itself.
//
// DEFINE: %{build} = %pollycc %force -mllvm -polly-codegen-verify %s %ir -o -
// RUN: %{build} -fno-math-errno --target=avr -mmcu=atmega2560 -w | FileCheck %s
// CHECK:     define internal {{.*}}@handler.polly({{.*}} #[[NEW:[0-9]+]]
// CHECK:     call {{.*}}@sinf(
// CHECK:     attributes #[[NEW]] = { disable_sanitizer_instrumentation
// CHECK-NOT: {{dontcall|signal}}
// CHECK-SAME: }{{$}}

/* Here, functions lie in another address space than data. */
float sinf(float), (*kept)(float) = sinf;
float cells[20][20];
int side;

#ifdef __AVR__
__attribute__((signal, warning("for the hardware alone")))
#endif
__attribute__((disable_sanitizer_instrumentation)) void handler(void) {
  for (int j = 0; j < side; j++)
    for (int i = 0; i < side; i++)
      if (cells[i][j] > 0)
        cells[i][j] = sinf(cells[i][j]);
}
