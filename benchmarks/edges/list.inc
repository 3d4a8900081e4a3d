/* KERNEL(name, number of sizes, cell, body), with sizes n, m, p and arrays a, b, c. */
KERNEL(row_dots, 2, DOUBLES,
  FOR(i, n) { double s = 0; FOR(j, m) s += a[i * m + j] * b[i * m + j]; c[i] = s; })
KERNEL(column_norms, 2, FLOATS,
  FOR(j, m) { float s = 0; FOR(i, n) s += a[i * m + j] * a[i * m + j]; c[j] = s; })
KERNEL(column_maxima, 2, INTEGERS,
  FOR(j, m) { unsigned s = 0; FOR(i, n) s = GREATER(s, a[i * m + j]); c[j] = s; })
KERNEL(row_ranges, 2, FLOATS,
  FOR(i, n) {
    float low = a[i * m], high = low;
    FOR(j, m) { low = LESSER(a[i * m + j], low); high = GREATER(a[i * m + j], high); }
    c[i] = high - low;
  })
KERNEL(centre_columns, 2, DOUBLES,
  FOR(j, m) {
    double s = 0;
    FOR(i, n) s += a[i * m + j];
    FOR(i, n) c[i * m + j] = a[i * m + j] - s / n;
  })
KERNEL(scale_rows, 2, FLOATS,
  FOR(i, n) {
    float s = 0;
    FOR(j, m) s += fabsf(a[i * m + j]);
    FOR(j, m) c[i * m + j] = a[i * m + j] / s;
  })
KERNEL(rank_two, 2, DOUBLES,
  FOR(j, m) FOR(i, n) c[i * m + j] += a[i] * b[j] + b[i] * a[j];)
KERNEL(add_transposed, 2, FLOATS,
  FOR(i, n) FOR(j, m) c[i * m + j] = a[i * m + j] + b[j * n + i];)
KERNEL(transpose_doubles, 2, DOUBLES,
  FOR(i, n) FOR(j, m) c[j * n + i] = a[i * m + j];)
KERNEL(rotate_bytes, 2, BYTES,
  FOR(i, n) FOR(j, m) c[j * n + n - 1 - i] = a[i * m + j];)
KERNEL(running_sums, 2, INTEGERS,
  FOR(i, n) { unsigned s = 0; FOR(j, m) c[i * m + j] = s += a[i * m + j]; })
KERNEL(summed_area, 2, DOUBLES,
  FROM(i, 1, n) FROM(j, 1, m)
    c[i * m + j] = a[i * m + j] + c[(i - 1) * m + j] + c[i * m + j - 1] - c[(i - 1) * m + j - 1];)
KERNEL(smooth_rows, 2, FLOATS,
  FOR(i, n) FROM(j, 1, m) c[i * m + j] = 0.75f * c[i * m + j - 1] + a[i * m + j];)
KERNEL(smooth_columns, 2, FLOATS,
  FOR(j, m) FROM(i, 1, n) c[i * m + j] = 0.75f * c[(i - 1) * m + j] + a[i * m + j];)
KERNEL(horner, 2, DOUBLES,
  FOR(i, n) { double s = 0; FOR(j, m) s = s * a[i] + b[j]; c[i] = s; })
KERNEL(filter, 2, FLOATS,
  FOR(i, n) { float s = 0; FOR(j, m) s += a[i + j] * b[j]; c[i] = s; })
KERNEL(multiply_polynomials, 2, INTEGERS,
  FOR(i, n) FOR(j, m) c[i + j] += a[i] * b[j];)
KERNEL(cheapest_path, 2, INTEGERS,
  FROM(i, 1, n) FROM(j, 1, m)
    c[i * m + j] = a[i * m + j] + LESSER(c[(i - 1) * m + j], c[i * m + j - 1]);)
KERNEL(seams, 2, FLOATS,
  FROM(i, 1, n) FROM(j, 1, m - 1)
    c[i * m + j] = a[i * m + j] +
        fminf(c[(i - 1) * m + j], fminf(c[(i - 1) * m + j - 1], c[(i - 1) * m + j + 1]));)
KERNEL(sharpen, 2, BYTES,
  FROM(i, 1, n - 1) FROM(j, 1, m - 1) {
    int v = 5 * a[i * m + j] - a[i * m + j - 1] - a[i * m + j + 1] - a[(i - 1) * m + j] - a[(i + 1) * m + j];
    c[i * m + j] = v < 0 ? 0 : v > 255 ? 255 : v;
  })
KERNEL(two_passes, 2, FLOATS,
  FOR(i, n + 2) FOR(j, m) b[i * m + j] = a[i * m + j] + a[i * m + j + 1] + a[i * m + j + 2];
  FOR(i, n) FOR(j, m) c[i * m + j] = b[i * m + j] + b[(i + 1) * m + j] + b[(i + 2) * m + j];)
KERNEL(halve, 2, BYTES,
  FOR(i, n) FOR(j, m)
    c[i * m + j] = (a[4 * i * m + 2 * j] + a[4 * i * m + 2 * j + 1] +
                    a[(4 * i + 2) * m + 2 * j] + a[(4 * i + 2) * m + 2 * j + 1] + 2) / 4;)
KERNEL(double_size, 2, FLOATS,
  FOR(i, n) FOR(j, m) c[i * m + j] = a[i / 2 * m + j / 2];)
KERNEL(count_smaller, 2, INTEGERS,
  FOR(i, n) { unsigned s = 0; FOR(j, m) s += b[j] < a[i]; c[i] = s; })
KERNEL(potentials, 2, DOUBLES,
  FOR(i, n) { double s = 0; FOR(j, m) s += 1 / (1 + (a[i] - b[j]) * (a[i] - b[j])); c[i] = s; })
KERNEL(both_margins, 2, FLOATS,
  FOR(i, n) FOR(j, m) { b[i] += a[i * m + j]; c[j] += a[i * m + j]; })
KERNEL(checksums, 2, INTEGERS,
  FOR(i, n) { unsigned s = 17; FOR(j, m) s = s * 31 + a[i * m + j]; c[i] = s; })
KERNEL(complex_rows, 2, FLOATS,
  FOR(i, n) {
    float re = 0, im = 0;
    FOR(j, m) {
      re += a[2 * (i * m + j)] * b[2 * j] - a[2 * (i * m + j) + 1] * b[2 * j + 1];
      im += a[2 * (i * m + j)] * b[2 * j + 1] + a[2 * (i * m + j) + 1] * b[2 * j];
    }
    c[2 * i] = re;
    c[2 * i + 1] = im;
  })
KERNEL(product_by_rows, 3, FLOATS,
  FOR(i, n) FOR(k, p) FOR(j, m) c[i * m + j] += a[i * p + k] * b[k * m + j];)
KERNEL(product_of_rows, 3, DOUBLES,
  FOR(i, n) FOR(j, m) { double s = 0; FOR(k, p) s += a[i * p + k] * b[j * p + k]; c[i * m + j] = s; })
KERNEL(integer_product, 3, INTEGERS,
  FOR(i, n) FOR(j, m) { unsigned s = 0; FOR(k, p) s += a[i * p + k] * b[j * p + k]; c[i * m + j] = s; })
KERNEL(triangle_of_dots, 3, FLOATS,
  FOR(i, LESSER(n, m)) FOR(j, i + 1) {
    float s = 0;
    FOR(k, p) s += a[i * p + k] * a[j * p + k];
    c[i * m + j] = s;
  })
KERNEL(greatest_difference, 3, BYTES,
  FOR(i, n) FOR(j, m) {
    int s = 0;
    FOR(k, p) s = GREATER(s, abs(a[i * p + k] - b[j * p + k]));
    c[i * m + j] = s;
  })
KERNEL(shared_bits, 3, INTEGERS,
  FOR(i, n) FOR(j, m) {
    unsigned s = 0;
    FOR(k, p) s += __builtin_popcount(a[i * p + k] & b[j * p + k]);
    c[i * m + j] = s;
  })
KERNEL(widest_paths, 3, FLOATS,
  FOR(i, n) FOR(j, m) FOR(k, p) {
    float through = LESSER(a[i * p + k], b[k * m + j]);
    c[i * m + j] = GREATER(through, c[i * m + j]);
  })
KERNEL(middle_sums, 3, FLOATS,
  FOR(i, n) FOR(k, p) { float s = 0; FOR(j, m) s += a[(i * m + j) * p + k]; c[i * p + k] = s; })
KERNEL(planes_to_pixels, 3, FLOATS,
  FOR(i, n) FOR(j, m) FOR(k, p) c[(j * p + k) * n + i] = a[(i * m + j) * p + k];)
KERNEL(filter_rows, 3, DOUBLES,
  FOR(i, n) FOR(j, m) {
    double s = 0;
    FOR(k, p) s += a[i * (m + p) + j + k] * b[k];
    c[i * m + j] = s;
  })
KERNEL(many_products, 3, DOUBLES,
  FOR(i, n) FOR(j, m) { double s = 0; FOR(k, p) s += a[(i * m + j) * p + k] * b[i * p + k]; c[i * m + j] = s; })
KERNEL(diffuse, 3, FLOATS,
  FOR(t, n) {
    FROM(i, 1, m - 1) FROM(j, 1, p - 1)
      b[i * p + j] = 0.25f * (a[i * p + j - 1] + a[i * p + j + 1] + a[(i - 1) * p + j] + a[(i + 1) * p + j]);
    FROM(i, 1, m - 1) FROM(j, 1, p - 1) a[i * p + j] = b[i * p + j];
  })
