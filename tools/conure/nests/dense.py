"""Families after linear algebra and neural networks."""

from collections.abc import Callable

from .builder import Builder, Operand, Range, beside
from .kernel import SizeKind
from .polynomial import Poly
from .values import Place, Value, random_binary, random_unary

Counters = list[Poly]


def combine(b: Builder, so_far: Value, x: Value, y: Value) -> Value:
    return b.rng.choice([so_far + x * y] * 8 + [
        so_far - x * y, so_far + b.alpha * x * y, so_far + (x - y) * (x - y),
        so_far.extreme("MIN", x + y)])


def contract(b: Builder, outer: list[Range], inner: list[Range],
             target: Callable[[Counters], Place],
             factors: Callable[[Counters], tuple[Value, Value]]) -> None:
    """`factors` gets the outer counters, then the inner ones."""
    if b.chance(0.6):
        with b.nest(outer) as free:
            with b.accumulator(target(free), fresh=b.chance(0.7)) as place:
                with b.nest(inner) as bound:
                    b.store(place, combine(b, place, *factors(free + bound)))
        return
    if b.chance(0.4):
        with b.nest(outer) as free:
            b.store(target(free), b.zero)
    with b.nest(outer + inner, permute=0.7) as counters:
        place = target(counters[:len(outer)])
        b.store(place, combine(b, place, *factors(counters)))


def multiply(b: Builder, left: Operand, rows: Poly, depth: Poly,
             columns: Poly) -> Operand:
    right, result = b.array(2, permute=0.5), b.array(2, permute=0.2)
    contract(b, [rows, columns], [depth], result.__getitem__,
             lambda c: (left[c[0], c[2]], right[c[2], c[1]]))
    return result


def product(b: Builder) -> None:
    rows, depth, columns = b.sizes(3)
    result = multiply(b, b.array(2, permute=0.5), rows, depth, columns)
    if b.chance(0.25):
        multiply(b, result, rows, columns, b.size())


def contraction(b: Builder) -> None:
    """Bit 0 of a role puts a counter in the left operand, bit 1 the right."""
    free = [1, 2] + b.rng.choices([1, 2, 3], k=b.rng.randint(1, 2))
    bound = [3] * b.rng.randint(1, 2)
    roles = free + bound
    sizes: list[Range] = [*b.sizes(len(roles))]
    dimensions = [[d for d, role in enumerate(roles) if role & bit]
                  for bit in (1, 2)]
    left, right = (b.array(len(used), permute=0.6) for used in dimensions)
    result = b.array(len(free), permute=0.3)
    contract(b, sizes[:len(free)], sizes[len(free):], result.__getitem__,
             lambda c: (left[[c[d] for d in dimensions[0]]],
                        right[[c[d] for d in dimensions[1]]]))


def triangular_product(b: Builder) -> None:
    n, m = b.sizes(2)
    x, out = b.array(2, permute=0.7), b.array(2)
    y = b.rng.choice([x, out, b.array(2, permute=0.5)])
    with b.loop(n) as i:
        triangle = beside(i + b.rng.choice([-1, 0, 0, 1]), n, b.chance(0.5))
        if b.chance(0.5):
            with b.loop(triangle) as j:
                with b.accumulator(out[i, j], fresh=b.chance(0.6)) as place:
                    with b.loop(m) as k:
                        b.store(place, combine(b, place, x[i, k], y[j, k]))
                if b.chance(0.4):
                    b.store(out[j, i], out[i, j])
        else:
            with b.loop(m) as j, b.accumulator(out[i, j]) as place:
                with b.loop(triangle) as k:
                    b.store(place, combine(b, place, x[i, k], y[k, j]))


def matrix_vector(b: Builder) -> None:
    n, m = b.sizes(2)
    a = b.array(2, permute=0.4)
    x, y, z = b.array(1), b.array(1), b.array(1)
    style = b.rng.choice(["one", "fused", "chained", "updated"])
    if style == "updated":
        with b.nest([n, m]) as (i, j):
            b.store(a[i, j], a[i, j] + y[i] * z[j])
    with b.loop(n) as i:
        with b.accumulator(y[i], fresh=True) as place, b.loop(m) as j:
            b.store(place, combine(b, place, a[i, j], x[j]))
            if style == "fused":
                b.store(z[j], z[j] + a[i, j] * b.array(1)[i])
        if style == "chained":
            with b.loop(m) as j:
                b.store(z[j], z[j] + a[i, j] * y[i])


def normalisation(b: Builder) -> None:
    n, m = b.sizes(2)
    x = b.array(2, permute=0.8)
    out = x if b.chance(0.4) else b.array(2)
    largest = b.scalar(b.zero)
    with b.loop(n) as i:
        centre = b.scalar(b.zero)
        with b.loop(m) as j:
            b.store(centre, b.rng.choice(
                [centre + x[i, j], centre.extreme("MAX", x[i, j])]))
        spread = b.scalar(b.alpha)
        with b.loop(m) as j:
            term = b.scalar(random_unary(b.rng, x[i, j] - centre))
            if b.chance(0.5):
                b.store(out[i, j], term)
            b.store(spread, spread + term * term)
        with b.loop(m) as j:
            b.store(out[i, j], (out[i, j] - centre) / spread)
        if b.chance(0.3):
            b.store(largest, largest.extreme("MAX", spread))
    b.store(b.array(1)[0], largest)


def solve(b: Builder) -> None:
    n, m = b.sizes(2)
    a, x = b.array(2, permute=0.4), b.array(2, permute=0.5)
    backward = b.chance(0.4)
    sides = m if b.chance(0.8) else Poly.of(1)
    if b.chance(0.5):
        with b.loop(sides) as j, b.loop(n, down=backward) as i:
            with b.accumulator(x[i, j]) as place:
                with b.loop(beside(i, n, backward)) as k:
                    b.store(place, place - a[i, k] * x[k, j])
                b.store(place, place / a[i, i])
        return
    with b.loop(n, down=backward) as k:
        with b.loop(sides) as j:
            b.store(x[k, j], x[k, j] / a[k, k])
        with b.nest([beside(k, n, not backward), sides]) as (i, j):
            b.store(x[i, j], x[i, j] - a[i, k] * x[k, j])


def factorization(b: Builder) -> None:
    n = b.size()
    a = b.array(2, permute=0.3)
    symmetric = b.chance(0.5)

    def eliminate(place: Place, i: Poly, j: Poly, k: Poly) -> None:
        b.store(place, place - a[i, k] * (a[j, k] if symmetric else a[k, j]))

    if b.chance(0.4):
        with b.loop(n) as k:
            with b.loop((k + 1, n)) as i:
                b.store(a[i, k], a[i, k] / a[k, k])
            with b.loop((k + 1, n)) as i:
                with b.loop((k + 1, i + 1 if symmetric else n)) as j:
                    eliminate(a[i, j], i, j, k)
        return
    with b.loop(n) as i:
        with b.loop(i) as j, b.accumulator(a[i, j]) as place:
            with b.loop(j) as k:
                eliminate(place, i, j, k)
            b.store(place, place / a[j, j])
        with b.loop((i, i + 1 if symmetric else n)) as j:
            with b.accumulator(a[i, j]) as place, b.loop(i) as k:
                eliminate(place, i, j, k)


def closure(b: Builder) -> None:
    """Shortest paths, and tables that are filled by interval."""
    n = b.size()
    d = b.array(2)
    if b.chance(0.5):
        with b.nest([n, n, n]) as (k, i, j):
            b.store(d[i, j], d[i, j].extreme(
                "MIN", b.alpha * (d[i, k] + d[k, j])))
        return
    with b.loop(n, down=True) as i, b.loop((i + 1, n)) as j:
        with b.accumulator(d[i, j]) as place, b.loop((i, j)) as k:
            b.store(place, place.extreme("MAX", d[i, k] + d[k + 1, j]))


def convolution(b: Builder) -> None:
    rank = b.rng.randint(1, 2)
    filters, channels, *space = b.sizes(2 + rank)
    window = b.window()
    stride = b.rng.choice([1] * 5 + [2, None]) or b.size(SizeKind.STRIDE)
    padding = b.rng.choice([Poly.of(1), Poly.of(2), window - 1])
    border = b.rng.choice(["none", "none", "skip", "zero", "clamp"])
    image, out = (b.array(1 + rank, permute=0.3) for _ in range(2))
    weights = b.array(2 + rank, permute=0.3)
    depthwise = b.chance(0.25)
    with b.nest([filters, *space]) as (f, *point):
        with b.accumulator(out[[f, *point]], fresh=True) as place:
            with b.nest([1 if depthwise else channels,
                         *[window] * rank]) as (c, *taps):
                at = [x * stride + tap - (0 if border == "none" else padding)
                      for x, tap in zip(point, taps)]
                inside = ""
                if border == "clamp":
                    at = list(map(b.clamped, at, space))
                elif border != "none":
                    inside, at = b.padded(at, space)
                pixel: Value = image[[f if depthwise else c, *at]]
                if border == "zero":
                    pixel = pixel.where(inside, b.zero)
                with b.when(inside if border == "skip" else None):
                    b.store(place, combine(b, place, pixel,
                                           weights[[f, c, *taps]]))


def permutation(b: Builder) -> None:
    rank = b.rng.choice([2, 2, 3, 3, 4])
    source, out = b.array(rank), b.array(rank, permute=0.3)
    sizes = b.sizes(rank)
    if b.chance(0.15):
        square = b.array(2)
        with b.loop(sizes[0]) as i, b.loop(i) as j:
            held = b.scalar(square[i, j])
            b.store(square[i, j], square[j, i])
            b.store(square[j, i], held)
        return
    with b.nest(sizes) as counters:
        value = source[b.rng.choice(
            [counters[::-1], b.rng.sample(counters, rank)])]
        b.store(out[counters], value if b.chance(0.6)
                else random_binary(b.rng, value, out[counters]))


def all_pairs(b: Builder) -> None:
    n, m = b.sizes(2)
    axes = range(b.rng.randint(1, 3))
    position, force = b.array(2, permute=0.5), b.array(2, permute=0.5)
    with b.loop(n) as i:
        sums = [b.scalar(b.zero) for _ in axes]
        with b.loop(m) as j:
            with b.when(b.compare(j, "!=", i) if b.chance(0.5) else None):
                gaps = [b.scalar(position[j, d] - position[i, d])
                        for d in axes]
                weight = b.scalar(b.alpha / random_unary(
                    b.rng, gaps[0] * gaps[0] + gaps[-1] * gaps[-1]))
                for place, gap in zip(sums, gaps):
                    b.store(place, place + gap * weight)
        for d in axes:
            b.store(force[i, d], sums[d])


def rows_by_routine(b: Builder) -> None:
    """A product whose outer loop calls a routine for each row."""
    b.has_routines = True
    n, m, depth = b.sizes(3)
    out, left, right = b.array(2), b.array(2), b.array(2, permute=0.5)
    with b.loop(n) as i:
        with b.routine(), b.loop(m) as j:
            with b.accumulator(out[i, j], True) as place, b.loop(depth) as k:
                b.store(place, place + left[i, k] * right[k, j])
        if b.chance(0.5):
            with b.routine(), b.loop(m) as j:
                b.store(b.rng.choice([out, out, left])[i, j],
                        out[i, j] * b.alpha)
