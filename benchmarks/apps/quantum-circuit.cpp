// A state-vector simulator: layers of one-qubit rotations, each followed by a
// chain of controlled-Z gates.
#include "harness.h"
#include <cmath>
#include <complex>
#include <vector>

using Amplitude = std::complex<double>;

struct Gate {
  Amplitude m00, m01, m10, m11;
};

class Register {
public:
  explicit Register(unsigned qubits) : state(size_t{1} << qubits) {
    state[0] = 1;
  }

  KERNEL void apply(const Gate &g, unsigned target) {
    const size_t stride = size_t{1} << target;
    for (size_t base = 0; base < state.size(); base += 2 * stride)
      for (size_t i = base; i < base + stride; ++i) {
        const Amplitude zero = state[i], one = state[i + stride];
        state[i] = g.m00 * zero + g.m01 * one;
        state[i + stride] = g.m10 * zero + g.m11 * one;
      }
  }

  KERNEL void controlledZ(unsigned a, unsigned b) {
    const size_t mask = (size_t{1} << a) | (size_t{1} << b);
    for (size_t i = 0; i < state.size(); ++i)
      if ((i & mask) == mask)
        state[i] = -state[i];
  }

  std::vector<Amplitude> state;
};

static Gate randomRotation() {
  const double theta = 0.3 + random_unit(), phi = 6 * random_unit();
  return {std::cos(theta), -std::polar(std::sin(theta), -phi),
          std::polar(std::sin(theta), phi), std::cos(theta)};
}

int main(int argc, char **argv) {
  const unsigned qubits = pick_size(argc, argv, 8, 15, 20);
  const int layers = pick_size(argc, argv, 2000, 31, 6);
  Register reg(qubits);
  std::vector<Gate> gates(size_t(layers) * qubits);
  for (Gate &gate : gates)
    gate = randomRotation();

  double start = now();
  for (int layer = 0; layer < layers; ++layer) {
    for (unsigned q = 0; q < qubits; ++q)
      reg.apply(gates[layer * qubits + q], q);
    for (unsigned q = layer % 2; q + 1 < qubits; q += 2)
      reg.controlledZ(q, q + 1);
  }
  report_time(now() - start);

  report_hash(reg.state.data(), reg.state.size() * sizeof(Amplitude));
  return 0;
}
