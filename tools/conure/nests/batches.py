"""Families whose inner loops are so short that LLVM unrolls them."""

from collections.abc import Callable

from .builder import Builder
from .dense import combine
from .kernel import Array, SizeKind
from .polynomial import Index, Poly
from .values import FLOAT, UINT8, UINT16, Place, average, total


def structures(b: Builder) -> None:
    """Each of many records is computed from the fields of others."""
    fields = b.rng.choice([2, 3, 3, 4, 5, 6, 8, 9, 12, 17])
    step = b.rng.choice([fields, fields, fields + 1, fields + 5])
    source = b.array(1)
    target = source if b.chance(0.3) else b.array(1)
    with b.loop(b.size(), down=b.chance(0.2)) as i:
        own = i * step
        total = b.scalar(source[own] * source[own + fields - 1])
        with b.when(b.condition(total) if b.chance(0.3) else None):
            with b.loop((b.rng.choice([0, 0, 1]), fields)) as k:
                other = source[own + b.rng.choice([0, 0, step]) + k]
                b.store(target[own + k], combine(b, total, other, b.alpha))


def small_products(b: Builder) -> None:
    """Some are large enough to have more statements than the search takes."""
    side = b.rng.choice([2, 3, 3, 4, 9])
    left, right, out = (b.array(1) for _ in range(3))
    with b.loop(b.size()) as m:
        first = m * side * side
        for i in range(side):
            with b.loop(side) as j:
                cell = out[first + i * side + j]
                with b.accumulator(cell, b.chance(0.7)) as place:
                    with b.loop(min(side, 3)) as k:
                        b.store(place, combine(
                            b, place, left[first + i * side + k],
                            right[first + k * side + j]))


def block_sums(b: Builder) -> None:
    """A sum of like terms over a short row, inside longer loops."""
    length = b.rng.choice([4, 8, 8, 11, 16])
    block, image, out = b.array(2), b.array(2), b.array(1)
    with b.loop(b.size()) as x, b.accumulator(out[x], True) as place:
        with b.loop(b.size()) as y, b.loop(length) as k:
            b.store(place, combine(b, place, block[y, k], image[y, x + k]))


def unrolled_by_hand(b: Builder) -> None:
    """Copies of a statement, and then a loop for the rest."""
    n, whole, rest = b.size(), b.size(), b.size(SizeKind.WINDOW)
    copies = b.rng.choice([2, 3, 4, 8])
    x, y, out = b.array(2, permute=0.2), b.array(2), b.array(2)
    sums = b.chance(0.4)
    with b.loop(n) as i:
        partial = [b.scalar(b.zero) for _ in range(copies * sums)]
        with b.loop(whole) as block:
            for copy in range(copies):
                j = block * copies + copy
                place = partial[copy] if sums else out[i + 1, j]
                b.store(place, combine(b, place if sums else out[i, j],
                                       x[i, j], y[0, j]))
        with b.loop((whole * copies, whole * copies + rest)) as j:
            b.store(out[i + 1, j], out[i, j] + x[i, j])
        if sums:
            b.store(out[i, 0], total([*partial]))


def block_transform(b: Builder) -> None:
    """Butterflies along the rows of each block, and then its columns."""
    side = b.rng.choice([2, 4, 4, 8])
    source = b.array(2)
    target = source if b.chance(0.4) else b.array(2)
    with b.nest([*b.sizes(2)]) as (i, j):
        for across in [True, False][:b.rng.randint(1, 2)]:
            with b.loop(side) as line:
                points = [(i * side + line, j * side + k) if across
                          else (i * side + k, j * side + line)
                          for k in range(side)]
                held = [b.scalar(source[at]) for at in points]
                for k, at in enumerate(points):
                    low, high = held[k // 2], held[-1 - k // 2]
                    b.store(target[at], (low - high) * b.constant() if k % 2
                            else low + high)
            source = target


def local_array(b: Builder, length: int) -> Callable[[Index], Place]:
    name = f"local{next(b.serials)}"
    b.line(f"{b.type.name} {name}[{length}] = {{0}};")
    return lambda index: Place.of(f"{name}[{index}]", b.type, b.type)


def records(b: Builder) -> None:
    """Each of many problems has its own work array, and loops of its own.
    Most have more statements than the search takes."""
    n, length = b.size(), b.size(SizeKind.WINDOW)
    source, out, rows = b.array(2, permute=0.2), b.array(2), b.array(2)
    b.kernel.requirements.append(-length + 9)
    b.wildness = 0  # Only the plain ranges keep within the work array.
    with b.loop(n, down=b.chance(0.2)) as m:
        work = local_array(b, 10)
        first, carried = 0, b.scalar(source[m, 0])
        for fields in b.rng.choice([[3, 4], [34, 33], [2, 66], [22] * 3]):
            with b.loop(length, down=b.chance(0.3)) as k:
                cell = b.rng.choice([work(k), work(k + 1), rows[m, k + 1]])
                term = b.rng.choice([work(k), work(length - k), rows[m, k]])
                with b.when(b.condition(term) if b.chance(0.2) else None):
                    b.store(cell, combine(b, carried, term, source[m, k]))
                if b.chance(0.4):
                    b.store(carried, average([carried, cell]))
            row = m + b.rng.choice([0] * 10 + [-1, 1])
            for field in range(first, first + fields):
                b.store(out[m, field], carried + b.rng.choice(
                    [work(field % 10), source[m, field], out[row, field]]))
            first += fields


def by_value(b: Builder) -> None:
    """Structures that pass through functions, as C++'s do."""
    element, members = b.rng.choice(
        [(FLOAT, 2), (FLOAT, 2), (FLOAT, 3), (UINT8, 3), (UINT16, 3)])
    name = f"{element.name}_{members}"
    n, m, depth = b.sizes(3)
    out, left, right = (b.new_array(2, element) for _ in range(3))
    out.members = left.members = right.members = members

    def whole(array: Array, *subscripts: Poly) -> Place:
        return b.cell(array, list(subscripts), whole=True)

    with b.nest([n, m]) as (i, j):
        start = b.rng.choice([whole(left, i, j).lvalue, "{3, 1}"])
        b.line(f"struct {name} sum = {start};")
        with b.loop(depth) as k:
            first = whole(left, *b.rng.choice([(i, k), (i, j + k)])).lvalue
            second = whole(b.rng.choice([right] * 5 + [out]),
                           *b.rng.choice([(k, j), (j, k)])).lvalue
            with b.when(f"{first}.m1 > 0" if b.chance(0.3) else None):
                b.line(f"sum = mix_{name}(sum, {first}, {second});")
        b.assign(whole(out, i, j), "sum")
    if b.chance(0.4):
        with b.nest([n, m], permute=0.5) as (i, j):
            b.assign(whole(left, i, j), whole(out, i, j).lvalue)


def gates(b: Builder) -> None:
    """Each row is written whole, and read in equal parts."""
    parts = b.rng.randint(2, 4)
    n, m = b.sizes(2)
    wide, state, weights = b.array(2), b.array(2), b.array(2, permute=0.5)
    with b.loop(b.size(SizeKind.TIME)):
        with b.nest([n, m * parts]) as (i, j):
            with b.accumulator(wide[i, j], True) as place, b.loop(m) as k:
                b.store(place, place + state[i, k] * weights[k, j])
        with b.nest([n, m]) as (i, j):
            b.store(state[i, j], average(
                [wide[i, m * part + j] for part in range(parts)]))
