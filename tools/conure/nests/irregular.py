"""Families whose subscripts, arms or loop ends depend on their data."""

from collections.abc import Callable
from math import ceil, copysign, floor

from .builder import Builder
from .dense import combine
from .kernel import SizeKind
from .polynomial import Poly
from .values import DOUBLE, FLOAT, INTEGERS


def round_away(x: float) -> int:
    return int(x + copysign(0.5, x))


ROUNDINGS: dict[str, Callable[[float], int]] = {
    "": int, "trunc": int, "floor": floor, "ceil": ceil, "rint": round,
    "nearbyint": round, "round": round_away}


def arms(b: Builder) -> None:
    """A recurrence that stores in each arm of a test, or in most."""
    n, m = b.sizes(2)
    table, other = b.array(2, permute=0.2), b.array(2, permute=0.2)
    with b.nest([(1, n), (1, m)]) as (i, j):
        near = [(i - 1, j - 1), (i - 1, j), (i, j - 1), (i, j), (i, j + 1)]
        count = b.rng.randint(2, 3)
        for arm in range(count):
            key = b.rng.choice([b.array(1), other, table])
            test = key[[i, j - 1][-key.array.rank:]].signed
            b.line("} else {" if arm == count - 1 else
                   f"{'} else ' * (arm > 0)}if ({test} > 0) {{")
            for target in b.rng.choice([[table]] * 4 + [
                    [table, other], [other, table], [table, table], []]):
                b.store(target[i, j], combine(b, *(
                    b.rng.choice([table, table, other])[b.rng.choice(near)]
                    for _ in range(3))))
        b.line("}")


def position(b: Builder, counter: Poly, other: Poly,
             size: Poly) -> tuple[str | None, Poly]:
    """A subscript below `size` wherever the condition, if any, holds."""
    last = f"(int)({size - 1})"
    slope, offset = b.rng.choice([0.37, 1.5, -0.8]), b.rng.choice([0.0, 9.5])
    real = f"((int){counter} * {slope}f + (int){other} * 0.25f + {offset}f)"
    stored = b.array(1, b.rng.choice(
        [each for each in INTEGERS if each.bits <= 16]))[counter].lvalue
    raw = b.rng.choice([f"(int){real}", f"(int)floorf({real})",
                        f"(int){stored}", f"((int){counter} * (int){other})"])
    condition, text = b.rng.choice([
        (None, f"clamp({raw}, {last})"),
        (None, f"(int)MIN(MAX({real}, 0.5f), (float){last})"),
        (None, f"(int)((unsigned){raw} % (unsigned)({size}))"),
        (f"{raw} >= 0 && {raw} <= {last}", raw),
        (f"{raw} >= 0 && {raw} / 2 <= {last}", f"({raw} / 2)")])
    b.kernel.requirements.append(size - 1)
    return condition, b.ranged(text, 0, size - 1)


def resampling(b: Builder) -> None:
    n, m, height, width = b.sizes(4)
    source, out = b.array(2), b.array(2, permute=0.3)
    b.wildness = 0  # Only the plain subscripts keep within those limits.
    with b.nest([n, m]) as (i, j):
        in_rows, y = position(b, i, j, height) if b.chance(0.5) else (None, i)
        in_columns, x = position(b, j, i, width)
        with b.when(in_rows), b.when(in_columns):
            b.store(out[i, j], combine(b, out[i, j], source[y, x], b.alpha))


def escape(b: Builder) -> None:
    """An inner loop that ends early, in one way or in several."""
    n, m, limit = b.sizes(3)
    data, out = b.array(2, permute=0.5), b.array(2, permute=0.3)
    with b.nest([n, m]) as (i, j):
        state, steps = b.scalar(data[i, j]), b.scalar(b.zero)
        with b.loop(limit) as k:
            for _ in range(b.rng.randint(1, 2)):
                b.store(state, combine(b, state * b.constant(), data[j, k],
                                       b.alpha))
                with b.when(f"{state.signed} {b.rng.choice('<>')} 0"):
                    if b.chance(0.4):
                        b.store(steps, b.counter_value())
                    b.line("break;")
            b.store(steps, steps + b.constant())
        b.store(out[i, j], state + steps)


def butterflies(b: Builder) -> None:
    """Blocks whose length, and so the outer loop's step, is a parameter."""
    n, half = b.size(), b.size(SizeKind.WINDOW) + 1
    x, size_type = b.array(1), b.kernel.index.size
    first = b.ranged("first", 0, n - 1)
    b.line(f"for ({size_type} first = 0; first < {n}; "
           f"first += {half * b.rng.choice([1, 2, 2, 3])}) {{")
    with b.loop(half) as i:
        low, high = b.scalar(x[first + i]), b.scalar(x[first + i + half])
        b.store(x[first + i], low + high)
        b.store(x[first + i + half], low * b.constant())
    b.line("}")


def rounded_position(b: Builder, counter: Poly) -> Poly:
    """A subscript made from a float, with limits that are often reached."""
    real = b.rng.choice([FLOAT, DOUBLE])
    low = b.rng.choice([-2.5, -1.0, -0.5, -0.5, -0.5, -0.25, 0.0, 0.5])
    high = low + b.rng.choice([1.0, 2.0, 3.25, 7.0])
    name = b.rng.choice([*ROUNDINGS, "round"])
    data = b.array(1, real)[counter].lvalue
    text = (f"MIN(MAX({data} * 128, {low}{real.suffix}), "
            f"{high}{real.suffix})")
    if name:
        text = f"{name}{real.suffix}({text})"
    first, last = map(ROUNDINGS[name], (low, high))
    return b.ranged(f"(int){text}", first, last) * b.rng.choice([1, -1, -1, 2])


def rounded(b: Builder) -> None:
    """The table is just as long as its subscripts need."""
    n, m = b.sizes(2)
    out, table = b.array(2, b.type, 0.5), b.array(1, b.type)
    down = b.chance(0.4)
    with b.loop(n, down) as i, b.loop(m, down) as j:
        at = rounded_position(b, b.rng.choice([i, j]))
        at += b.rng.choice([Poly()] * 4 + [i, j])
        b.store(out[i, j], combine(b, out[i, j], b.alpha, table[at]))
