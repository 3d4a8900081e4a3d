// Element stiffness matrices for diffusion on a mesh of hexahedra, by
// quadrature. The element's order is chosen at run time.
#include "harness.h"
#include <array>
#include <vector>

using Vec3 = std::array<double, 3>;

struct ReferenceElement {
  unsigned nodes, points;
  std::vector<double> weights;
  std::vector<Vec3> gradients; // [point][node]
};

struct Geometry {
  std::array<Vec3, 3> inverseJacobian;
  double determinant;
};

static double dot(const Vec3 &a, const Vec3 &b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

KERNEL void stiffness(const ReferenceElement &ref,
                      const std::vector<Geometry> &geometry,
                      const std::vector<double> &conductivity,
                      std::vector<double> &matrices) {
  const unsigned n = ref.nodes;
  std::vector<Vec3> grad(n);
  for (std::size_t e = 0; e < conductivity.size(); ++e) {
    double *Ke = &matrices[e * n * n];
    for (unsigned i = 0; i < n * n; ++i)
      Ke[i] = 0.0;
    for (unsigned q = 0; q < ref.points; ++q) {
      const Geometry &g = geometry[e * ref.points + q];
      for (unsigned a = 0; a < n; ++a)
        for (int d = 0; d < 3; ++d)
          grad[a][d] = dot(g.inverseJacobian[d], ref.gradients[q * n + a]);
      const double JxW = conductivity[e] * g.determinant * ref.weights[q];
      for (unsigned a = 0; a < n; ++a)
        for (unsigned b = 0; b < n; ++b)
          Ke[a * n + b] += dot(grad[a], grad[b]) * JxW;
    }
  }
}

static Vec3 randomVector() {
  return {random_unit() - 0.5, random_unit() - 0.5, random_unit() - 0.5};
}

int main(int argc, char **argv) {
  ReferenceElement ref;
  ref.nodes = pick_size(argc, argv, 8, 20, 27);
  ref.points = pick_size(argc, argv, 8, 27, 27);
  const std::size_t elements = pick_size(argc, argv, 16, 1009, 4000);
  const int reps = pick_size(argc, argv, 3000, 7, 12);
  for (unsigned q = 0; q < ref.points; ++q) {
    ref.weights.push_back(0.5 + random_unit());
    for (unsigned a = 0; a < ref.nodes; ++a)
      ref.gradients.push_back(randomVector());
  }
  std::vector<Geometry> geometry(elements * ref.points);
  for (Geometry &g : geometry)
    g = {{randomVector(), randomVector(), randomVector()}, 1 + random_unit()};
  std::vector<double> conductivity(elements),
      matrices(elements * ref.nodes * ref.nodes);
  for (double &k : conductivity)
    k = 1 + random_unit();

  double start = now();
  for (int rep = 0; rep < reps; ++rep)
    stiffness(ref, geometry, conductivity, matrices);
  report_time(now() - start);

  report_hash(matrices.data(), matrices.size() * sizeof(double));
  return 0;
}
