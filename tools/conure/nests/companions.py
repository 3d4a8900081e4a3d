"""Families in which other statements keep a sum company."""

from .builder import Builder
from .dense import Counters, combine
from .kernel import SizeKind
from .polynomial import Poly
from .values import Place, Value


def folded(b: Builder, so_far: Value, term: Value) -> Value:
    """An update whose order cannot show."""
    if not b.type.is_float:
        return b.rng.choice([
            so_far + term, so_far + term, so_far - term,
            so_far.extreme("MIN", term), so_far.extreme("MAX", term),
            so_far.binary(b.rng.choice("^|&"), term)])
    # Never zero, or fmax might choose between zeros.
    magnitude = (term + b.alpha).call("fabs")
    return b.rng.choice([magnitude.extreme("MAX", so_far)] + [so_far.like(
        f"fmax{b.type.suffix}({so_far.text}, {magnitude.text})")] * 2)


def some_cell(b: Builder, counters: Counters) -> Place:
    rank = b.rng.choice([1, 2, 2, 2])
    return b.array(rank, b.type)[b.rng.sample(counters, rank)]


def folds(b: Builder) -> None:
    """A product whose terms are also folded along other axes."""
    x, y, out = (b.array(2, permute=0.3) for _ in range(3))
    with b.nest([*b.sizes(3)], permute=1) as counters:
        i, j, k = counters
        term = b.scalar(x[i, k] / y[k, j] if b.chance(0.4)
                        else x[i, k] * y[k, j])
        if b.chance(0.8):
            b.store(out[i, j], out[i, j] + term)
        for _ in range(b.rng.randint(1, 2)):
            cell = some_cell(b, counters)
            b.store(cell, folded(b, cell, b.rng.choice(
                [term, term, term, x[i, k], y[k, j]])))


def large_windows(b: Builder) -> None:
    """An unrolled window, whose result is stored, tested and folded."""
    n, m = b.sizes(2)
    rows, columns = b.rng.choice([(5, 5), (5, 5), (7, 3), (7, 7)])
    source = b.array(2, b.type)
    with b.nest([n, m], permute=0.5) as (i, j):
        # Among so many taps, one would nearly always be disturbed.
        wildness, b.wildness = b.wildness, 0
        taps = [source[i + y, j + x]
                for y in range(rows) for x in range(columns)]
        b.wildness = wildness
        value: Value = taps[0]
        for tap in taps[1:]:
            value = (value + tap if b.type.is_float
                     else (value * b.alpha).binary("^", tap))
        result = b.scalar(value)
        if b.chance(0.8):
            b.store(b.array(2)[i, j], result)
        for _ in range(b.rng.randint(1, 2)):
            at = b.rng.choice([[j], [j], [i], [i + j], [i, j], [i, j],
                               [b.modulo(i, 2), j]])
            cell = b.array(len(at), b.type)[at]
            with b.when(b.condition(result) if b.chance(0.3) else None):
                b.store(cell, folded(b, cell, result))


def part_of(b: Builder, k: Poly, depth: Poly, others: Counters) -> str:
    """A test that holds for some of a sum's terms, or for none."""
    if b.chance(0.15):
        return f"{b.modulo(k, b.rng.choice([2, 3]))} == 1"
    few = (b.size(SizeKind.WINDOW) if b.chance(0.3)
           else Poly.of(b.rng.choice([1, 20])))
    edge = b.rng.choice([depth - few, depth - few, few, *others])
    return b.compare(k, b.rng.choice([">=", ">=", "<", "=="]), edge)


def partial_sums(b: Builder) -> None:
    """Sums share a loop, but start, end or have terms at different times."""
    n, m = b.sizes(2)
    depth = Poly.of(b.rng.choice([200, 1000])) if b.chance(0.4) else b.size()
    x, y = b.array(2, permute=0.3), b.array(2, permute=0.3)
    with b.nest([n, m]) as (i, j):
        cells = [b.array(2)[i, j] for _ in range(b.rng.randint(2, 3))]
        for cell in cells:
            if b.chance(0.6):
                b.store(cell, b.rng.choice([b.zero, b.zero, cell * b.alpha]))
        with b.loop(depth) as k:
            b.store(cells[0], combine(b, cells[0], x[i, k], y[k, j]))
            for cell in cells[1:]:
                with b.when(part_of(b, k, depth, [i, j])):
                    b.store(cell, b.rng.choice([
                        cell + cells[0], cell + x[i, k] * y[k, j], cells[0],
                        folded(b, cell, y[k, j])]))
        for cell in cells:
            if b.chance(0.3):
                b.store(cell, cell * b.alpha + b.rng.choice(cells))
