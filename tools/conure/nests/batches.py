"""Families whose inner loops are so short that LLVM unrolls them."""

from .builder import Builder
from .dense import combine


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
