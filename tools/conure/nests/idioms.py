"""Families after the ways in which programmers tune and bend their loops."""

from .builder import Builder
from .dense import combine
from .kernel import SizeKind
from .polynomial import Poly
from .values import INT32, INTEGERS, Value, convert

NARROW = [element for element in INTEGERS if element.bits <= 16]


def pixel_formula(b: Builder, x: str, y: str) -> str:
    """Signed arithmetic on two narrow values. It stays below 2 ** 21."""
    shift = b.rng.randint(1, 9)
    return b.rng.choice([
        f"({x} * ({y} & 15))", f"abs({x} - {y})", f"(({x} + {y} + 1) >> 1)",
        f"(({x} * 7 - {y} * 9) >> {shift})", f"({x} >> ({y} & 31))",
        f"MIN(MAX({x} + {y}, 0), 255)", f"({x} > {y} ? {x} : -{y})",
        f"({y} ? {x} / {y} : 0)", f"({y} > 0 ? {x} % {y} : {x})",
        f"(({x} - {y}) / {shift + 1})", f"({x} == {y})",
        f"(({x} & 255) * ({y} & 255))"])


def pixels(b: Builder) -> None:
    """The only signed arithmetic on data, so the only wrap flags there."""
    n, m = b.sizes(2)
    image, other = (b.array(2, b.rng.choice(NARROW), 0.2) for _ in range(2))
    out = b.array(2, b.rng.choice(INTEGERS), 0.2)
    window = b.window()
    b.wildness = 0  # A longer window could overflow the sum.
    with b.nest([n, m]) as (i, j):
        b.line("int sum = 0;")
        with b.nest([window, window if b.chance(0.6) else 1]) as (p, q):
            term = pixel_formula(b, image[i + p, j + q].lvalue, other[
                b.rng.choice([(p, q), (i, j), (p, j + q)])].lvalue)
            b.line(b.rng.choice([f"sum += {term};"] * 3
                                + [f"sum = MAX(sum, {term});"]))
        result = b.rng.choice(["sum", "(sum + 8) >> 4", "sum / 9",
                               "MIN(MAX(sum >> 3, -128), 127)"])
        b.store(out[i, j],
                Value(convert(f"({result})", INT32, b.type), b.type))


def search(b: Builder) -> None:
    """The nearest of some centres, and where it was found."""
    n, m, depth = b.sizes(3)
    points, centres = b.array(2, permute=0.4), b.array(2, permute=0.4)
    with b.loop(n) as i:
        best, where = b.scalar(b.alpha), b.scalar(b.zero)
        with b.loop(m) as j:
            distance = b.scalar(b.zero)
            with b.loop(depth if b.chance(0.6) else 1) as k:
                b.store(distance,
                        combine(b, distance, points[i, k], centres[j, k]))
            operator = b.rng.choice(["<", "<=", ">"])
            with b.when(f"{distance.signed} {operator} {best.signed}"):
                b.store(best, distance)
                b.store(where, b.counter_value())
        b.store(b.array(1)[i], where)
        b.store(b.array(1)[i], best)


def blocked(b: Builder) -> None:
    """A product that is already cut into blocks."""
    sizes = b.sizes(3)
    block = (Poly.of(b.rng.choice([4, 16, 24])) if b.chance(0.5)
             else b.size(SizeKind.WINDOW) + 1)
    x, y, out = (b.array(2, permute=0.3) for _ in range(3))
    cut = b.rng.sample(range(3), b.rng.randint(1, 3))
    size_type = b.kernel.index.size
    for d in cut:
        b.line(f"for ({size_type} from{d} = 0; from{d} < {sizes[d]}; "
               f"from{d} += {block}) {{")
    wildness, b.wildness = b.wildness, 0
    with b.nest([*sizes], permute=0.6) as counters:
        b.wildness = wildness
        for d in cut:
            loop, = (each for each in b.loops if each.counter == counters[d])
            loop.is_whole = False
            loop.header = (f"for ({size_type} {loop.counter} = from{d}; "
                           f"{loop.counter} < MIN(from{d} + {block}, "
                           f"{sizes[d]}); {loop.counter}++")
        i, j, k = counters
        b.store(out[i, j], combine(b, out[i, j], x[i, k], y[k, j]))
    for _ in cut:
        b.line("}")


def strided(b: Builder) -> None:
    """Vectors with run-time increments, forwards or backwards."""
    n, m = b.sizes(2)
    a, x, y = b.array(2, permute=0.5), b.array(1), b.array(1)

    def stepped(counter: Poly, size: Poly) -> Poly:
        if b.chance(0.3):
            up, down = b.size(SizeKind.STRIDE), b.size(SizeKind.STRIDE)
            return b.ranged(f"({counter} * ({up} - {down}) + {size * down})",
                            0, size * (up + down))
        index = size - 1 - counter if b.chance(0.3) else counter
        return index * b.size(SizeKind.STRIDE) if b.chance(0.7) else index

    b.wildness = 0  # Only the plain ranges keep within those limits.
    with b.nest([n, m], permute=0.5) as (i, j):
        row, column = y[stepped(i, n)], x[stepped(j, m)]
        if b.chance(0.6):
            b.store(row, combine(b, row, a[i, j], column))
        else:
            b.store(a[i, j], combine(b, a[i, j], row, column))


def collapsed(b: Builder) -> None:
    """Two counters that are recovered from one."""
    n, m, depth = b.sizes(3)
    x, y, out = (b.array(2, permute=0.3) for _ in range(3))
    width = m if b.chance(0.7) else Poly.of(b.rng.choice([3, 16, 20]))
    b.line(f"for ({b.kernel.index.size} flat = 0; flat < {n * width}; "
           "flat++) {")
    i = b.ranged(f"(flat / {width})", 0, n - 1)
    j = b.ranged(f"(flat % {width})", 0, width - 1)
    b.kernel.requirements.append(-n * width * depth + 3_000_000)
    with b.accumulator(out[i, j], fresh=True) as place, b.loop(depth) as k:
        b.store(place, combine(b, place, x[i, k], y[k, j]))
    b.line("}")


def packed_triangle(b: Builder) -> None:
    """A triangle's rows lie end to end."""
    n, m = b.sizes(2)
    packed, x = b.array(1), b.array(2, permute=0.5)
    b.wildness, walks = 0, b.chance(0.5)
    walker = f"next{next(b.serials)}"
    b.line(f"long {walker} = 0;")
    with b.loop(n) as i, b.loop(i + 1) as j:
        cell = packed[b.ranged(
            walker if walks else f"({i} * ({i} + 1) / 2 + {j})", 0, n * n - 1)]
        if b.chance(0.6):
            with b.accumulator(cell, fresh=True) as place, b.loop(m) as k:
                b.store(place, combine(b, place, x[i, k], x[j, k]))
        else:
            out = b.array(2, permute=0.5)
            with b.loop(m) as k:
                b.store(out[i, k], combine(b, out[i, k], cell, x[j, k]))
        b.line(f"{walker}++;")


def channels(b: Builder) -> None:
    """Cells of a few fields, most of which are used."""
    n, m = b.sizes(2)
    fields = range(b.rng.randint(2, 4))
    source, out = b.array(3), b.array(3)
    with b.nest([n, m], permute=0.4) as (i, j):
        at = b.rng.choice([[i, j], [j, i], [i + 1, j]])
        for field in b.rng.sample(fields, len(fields) - b.chance(0.2)):
            b.store(out[i, j, field], combine(
                b, b.rng.choice([out[i, j, field], out[i, j - 1, field]]),
                source[[*at, field]], source[[*at, b.rng.choice(fields)]]))


def streaming(b: Builder) -> None:
    """A row of scratch that is cleared, summed into and copied out. LLVM
    turns the plain loops into memset, memcpy and memmove."""
    n, m, depth = b.sizes(3)
    row, out = b.array(1, b.type), b.array(2, b.type)
    x, y = b.array(2, permute=0.3), b.array(2, permute=0.3)
    with b.loop(n) as i:
        with b.loop(m) as j:
            b.store(row[j], b.rng.choice([b.zero, out[i, j], row[j + 1]]))
        with b.nest([depth, m]) as (k, j):
            b.store(row[j], combine(b, row[j], x[i, k], y[k, j]))
        with b.loop(m) as j:
            b.store(out[i, j], row[j])
