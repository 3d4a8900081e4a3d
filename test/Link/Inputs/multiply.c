double multiply_add(double sum, double a, double b) { return sum + a * b; }
