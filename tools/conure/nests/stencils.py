"""Families after solvers on grids, filters and dynamic programming."""

from collections.abc import Callable

from .builder import Builder, Operand, Range
from .kernel import SizeKind
from .polynomial import Poly
from .values import Place, Value, average

Point = list[Poly]


class Grid:
    """A box of points, and a neighbourhood around each."""

    def __init__(self, b: Builder, rank: int) -> None:
        self.b = b
        self.sizes = b.sizes(rank)
        radius = b.rng.choice([1, 1, 1, 2, 4])
        self.border = b.rng.choice([None] * 10 + [b.clamped, b.wrapped])
        margin = 0 if self.border else radius
        self.ranges: list[Range] = [(margin, n - margin) for n in self.sizes]
        if b.chance(0.5):
            self.offsets = [[0] * rank] + [
                [distance * (d == axis) for d in range(rank)]
                for axis in range(rank) for distance in (-radius, radius)]
        else:
            self.offsets = [
                [b.rng.randint(-radius, radius) for _ in range(rank)]
                for _ in range(b.rng.randint(2, 7))]

    def neighbours(self, point: Point) -> list[Point]:
        return [[self.border(x + d, size) if self.border and d else x + d
                 for x, d, size in zip(point, offset, self.sizes)]
                for offset in self.offsets]

    def smoothed(self, read: Callable[[Point], Value], point: Point) -> Value:
        return average([read(at) for at in self.neighbours(point)])

    def sweep(self, source: Operand, target: Operand) -> None:
        b = self.b
        with b.routine(), b.nest(self.ranges, permute=0.05) as point:
            b.store(target[point], self.smoothed(source.__getitem__, point))


def random_rank(b: Builder) -> int:
    return b.rng.choice([1, 2, 2, 2, 2, 3])


def time_stepping(b: Builder) -> None:
    rank = random_rank(b)
    grid, old = Grid(b, rank), b.array(rank)
    new = b.twin(old)
    style = b.rng.choice(["back", "back", "copy", "copy", "swap", "rotate"])
    with b.loop(b.size(SizeKind.TIME)):
        grid.sweep(old, new)
        if style == "back":
            grid.sweep(new, old)
        elif style == "copy":
            with b.routine(), b.nest(grid.ranges, permute=0.05) as point:
                b.store(old[point], new[point])
        else:
            b.rotate([old, new] + [b.twin(old)
                                   for _ in range(style == "rotate")])


def planes(b: Builder) -> None:
    rank = random_rank(b)
    grid, field = Grid(b, rank), b.array(rank + 1)
    period = b.rng.choice([0, 2, 2, 3])
    with b.loop(b.size(SizeKind.TIME)) as t:
        before, now, after = (b.modulo(t + d, period) if period else t + d
                              for d in range(3))
        with b.routine(), b.nest(grid.ranges, permute=0.05) as point:
            value = grid.smoothed(lambda at: field[[now, *at]], point)
            if b.chance(0.5):
                value = value + value - field[[before, *point]]
            b.store(field[[after, *point]], value)


def staggered(b: Builder) -> None:
    """Fields that update each other in turn, with a source on one edge."""
    n, m = b.sizes(2)
    fields = [b.array(2) for _ in range(b.rng.randint(2, 3))]
    with b.loop(b.size(SizeKind.TIME)) as t:
        if b.chance(0.5):
            with b.loop(m) as j:
                b.store(fields[0][0, j], b.array(1)[t])
        for target, source in zip(fields, fields[1:] + fields[:1]):
            di, dj = b.rng.choice([(1, 0), (0, 1), (-1, 0), (0, -1)])
            ranges = [(int(di < 0), n - int(di > 0)),
                      (int(dj < 0), m - int(dj > 0))]
            with b.routine(), b.nest(ranges, 0.05) as (i, j):
                b.store(target[i, j], target[i, j] - b.alpha * (
                    source[i + di, j + dj] - source[i, j]))


def temporaries(b: Builder) -> None:
    """Each step allocates its result, as Fortran's array syntax does."""
    # A mutation might read a cell that nothing has written.
    b.wildness = 0
    n, m = b.sizes(2)
    field, other = b.array(2), b.array(2)
    grid, element = Grid(b, 2), b.type.name
    grid.sizes, grid.ranges = [n, m], [(1, n - 1), (1, m - 1)]
    with b.loop(b.size(SizeKind.TIME)):
        for stage in range(b.rng.randint(1, 2)):
            name = f"work{stage}"
            b.line(f"{element} *{name} = ({element} *)"
                   f"malloc(sizeof({element}) * ({n * m + 1}));")

            def held(i: Poly, j: Poly) -> Place:
                return Place.of(f"{name}[{i * m + j}]", b.type, b.type)

            with b.nest(grid.ranges) as point:
                b.store(held(*point), grid.smoothed(field.__getitem__, point))
            with b.nest(grid.ranges) as (i, j):
                mirrored = held(b.rng.choice([i, i, i, n - 1 - i]), j)
                b.store(field[i, j], b.rng.choice(
                    [held(i, j), mirrored * b.alpha + other[i, j]]))
            b.line(f"free({name});")
            field, other = other, field


def pipeline(b: Builder) -> None:
    rank = b.rng.randint(2, 3)
    first = source = b.array(rank)
    sizes = b.sizes(rank)
    for _ in range(b.rng.randint(2, 3)):
        grid = Grid(b, rank)
        target = first if b.chance(0.2) else b.array(rank)
        grid.sizes, grid.ranges = sizes, [(1, n - 1) for n in sizes]
        grid.sweep(source, target)
        source = target


def relaxation(b: Builder) -> None:
    rank = random_rank(b)
    grid, field = Grid(b, rank), b.array(rank)
    with b.loop(b.size(SizeKind.TIME) if b.chance(0.8) else 1):
        grid.sweep(field, field)


def chessboard(b: Builder) -> None:
    """Each row of a colour starts at the parity of the counters around it."""
    rank = b.rng.randint(2, 3)
    grid, field = Grid(b, rank), b.array(rank)
    *outer, n = grid.sizes
    with b.loop(b.size(SizeKind.TIME)), b.loop(2) as colour:
        with b.nest([(1, size - 1) for size in outer]) as row:
            parity = b.modulo(sum(row, colour), 2)
            with b.loop((parity + 1, n - 1), step=2) as i:
                b.store(field[[*row, i]],
                        grid.smoothed(field.__getitem__, [*row, i]))


def wavefront(b: Builder) -> None:
    n, m = b.sizes(2)
    table, left, right = b.array(2, permute=0.3), b.array(1), b.array(1)
    if b.chance(0.4):
        with b.loop(m + 1) as j:
            b.store(table[0, j], b.counter_value())
    macro = b.rng.choice(["MIN", "MAX"])
    with b.nest([(1, n + 1), (1, m + 1)]) as (i, j):
        up, back, both = table[i - 1, j], table[i, j - 1], table[i - 1, j - 1]
        cost = left[i - 1] - right[j - 1]
        b.store(table[i, j], b.rng.choice([
            (both + cost).extreme(macro, up.extreme(macro, back) + b.alpha),
            table[i, j] + up + back - both,
            average([up, back, both, cost])]))


def sweep_lines(b: Builder, x: Operand, lines: Poly, length: Poly) -> None:
    with b.loop(lines) as i:
        if b.chance(0.5):
            last, older = b.scalar(b.zero), b.scalar(b.zero)
            with b.loop(length, down=b.chance(0.4)) as j:
                b.store(x[i, j], average([x[i, j], last, older]))
                b.store(older, last)
                b.store(last, x[i, j])
            return
        ratio = b.array(2, permute=0.5)
        b.store(ratio[i, 0], b.zero)
        with b.loop((1, length)) as j:
            b.store(ratio[i, j], b.alpha / ratio[i, j - 1])
            b.store(x[i, j], x[i, j] - b.alpha * x[i, j - 1])
        with b.loop(length - 1, down=True) as j:
            b.store(x[i, j], ratio[i, j] * x[i, j + 1] + x[i, j])


def line_sweeps(b: Builder) -> None:
    n, m = b.sizes(2)
    x = b.array(2, permute=0.5)
    with b.loop(b.size(SizeKind.WINDOW) if b.chance(0.4) else 1):
        sweep_lines(b, x, n, m)
        if b.chance(0.5):
            sweep_lines(b, Operand(b, x.array, x.order[::-1]), m, n)
