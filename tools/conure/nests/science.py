"""Families after simulations and signal processing."""

from collections.abc import Callable

from .builder import Builder, beside
from .dense import combine
from .kernel import SizeKind
from .stencils import Grid, random_rank
from .values import Value, random_unary


def scatter(b: Builder) -> None:
    """Each input adds to the outputs around it."""
    rank = b.rng.randint(1, 2)
    space = b.sizes(rank)
    window = b.window() if rank > 1 or b.chance(0.5) else b.size()
    source, taps, out = (b.array(rank, permute=0.2) for _ in range(3))
    stride, sign = b.rng.choice([1, 1, 1, 2, 2, 3]), b.rng.choice([1, 1, -1])
    with b.nest([*space, *[window] * rank]) as counters:
        point, offsets = counters[:rank], counters[rank:]
        cell = [x * stride + d * sign for x, d in zip(point, offsets)]
        inside = None
        if b.chance(0.3):
            inside, cell = b.padded(cell, [n * stride for n in space])
        with b.when(inside):
            place = out[cell]
            b.store(place, combine(b, place, source[point], taps[offsets]))


def by_length(b: Builder) -> None:
    """A table of intervals, from the shortest to the longest."""
    n = b.size()
    cost, weight = b.array(2, permute=0.2), b.array(1)
    with b.loop((1, n)) as length, b.loop(n - length) as i:
        with b.accumulator(cost[i, i + length], b.chance(0.5)) as place:
            with b.loop((i, i + length)) as k:
                own = cost[i, k] + cost[k + 1, i + length] + weight[k]
                b.store(place, place.extreme(b.rng.choice(["MIN", "MAX"]),
                                             own))


def costly(b: Builder, x: Value) -> Value:
    if not x.type.is_float:
        return b.alpha / x
    return b.rng.choice([x.call("cos") + x.call("sin"), x.call("exp"),
                         x.call("log").extreme("MAX", b.zero),
                         random_unary(b.rng, x)])


def repeated_calls(b: Builder) -> None:
    """The argument of a costly function skips one of the counters."""
    rows, n, m = b.sizes(3)
    b.kernel.requirements.append(-rows * n * m + 400_000)
    x, out = b.array(2, permute=0.3), b.array(2, permute=0.3)
    with b.nest([rows, n]) as (r, k):
        with b.accumulator(out[r, k], fresh=True) as place:
            with b.loop(b.rng.choice([m, m, k, r])) as j:
                argument = b.rng.choice([
                    b.array(1)[j] * b.array(1)[k], x[r, j],
                    b.counter_value() * b.alpha])
                with b.when(b.condition(x[r, j]) if b.chance(0.2) else None):
                    b.store(place,
                            combine(b, place, x[r, j], costly(b, argument)))


def residual(b: Builder) -> None:
    """A sweep that also measures how much it changed."""
    rank = random_rank(b)
    grid, old = Grid(b, rank), b.array(rank)
    new = old if b.chance(0.4) else b.twin(old)
    with b.loop(b.size(SizeKind.WINDOW) if b.chance(0.3) else 1) as t:
        start = b.rng.choice([b.zero, b.zero, b.alpha, old[[t] * rank]])
        total = b.scalar(start)
        with b.nest(grid.ranges, permute=0.05) as point:
            before = b.scalar(old[point])
            b.store(new[point], grid.smoothed(old.__getitem__, point))
            change = new[point] - before
            choices = [total + change]
            if b.type.is_float and b.chance(0.8):
                change = change.call("fabs")
                if start == b.zero:  # or fmax might choose between zeros
                    choices.append(total.like(
                        f"fmax{b.type.suffix}({total.text}, {change.text})"))
            choices += [change.extreme("MAX", total),
                        total.extreme(b.rng.choice(["MIN", "MAX"]), change)]
            with b.when(b.condition(before) if b.chance(0.2) else None):
                b.store(total, b.rng.choice(choices))
        b.store(b.array(1)[t], total)


def symmetric_pairs(b: Builder) -> None:
    """Each pair acts on both of its ends."""
    n = b.size()
    axes = range(b.rng.randint(1, 3))
    position, force = b.array(2, permute=0.5), b.array(2, permute=0.5)
    with b.loop(n) as i, b.loop(beside(i, n, b.chance(0.6))) as j:
        gaps = [b.scalar(position[j, d] - position[i, d]) for d in axes]
        pull = b.scalar(b.alpha / (gaps[0] * gaps[-1]))
        with b.when(b.condition(gaps[0]) if b.chance(0.3) else None):
            for d, gap in enumerate(gaps):
                b.store(force[i, d], force[i, d] + gap * pull)
                b.store(force[j, d], force[j, d] - gap * pull)


def escape(b: Builder) -> None:
    """An inner loop that ends when its data say so."""
    n, m = b.sizes(2)
    x = b.array(2, permute=0.3)
    with b.nest([n, m if b.chance(0.7) else 1]) as (i, j):
        z, steps = b.scalar(x[i, j]), b.scalar(b.zero)
        with b.loop(b.size(SizeKind.TIME)) as k:
            term = b.rng.choice([x[i, j], b.array(1)[k], x[i, j + k]])
            lines: list[Callable[[], None]] = [
                lambda: b.store(z, z * b.alpha + term),
                lambda: b.store(steps, steps + b.alpha),
                lambda: b.line(f"if ({z.signed} < {term.signed}) break;")]
            for line in b.rng.sample(lines, len(lines)):
                line()
        b.store(b.array(2)[i, j], b.rng.choice([steps, z, z + steps]))


def work_array(b: Builder) -> None:
    """Each row fills a scratch array, or part of it, and then reads it."""
    rows, n, m = b.sizes(3)
    work, x, out = b.array(1), b.array(2, permute=0.3), b.array(2)
    with b.loop(rows) as r:
        with b.loop(b.rng.choice([n, n, n, n - 1, r])) as j:
            with b.when(b.condition(x[r, j]) if b.chance(0.15) else None):
                if b.chance(0.5):
                    b.store(work[j], x[r, j] + b.alpha * work[
                        j - b.rng.choice([1, 1, 0])])
                else:
                    with b.accumulator(work[j], True) as place, b.loop(m) as k:
                        b.store(place, combine(b, place, x[r, k],
                                               b.array(2)[j, k]))
        if b.chance(0.5):
            with b.loop(n, down=b.chance(0.5)) as j:
                b.store(out[r, j], work[j] * out[r, j + 1] + x[r, j])
        else:
            with b.nest([n, n]) as (i, j):
                b.store(out[i, j], combine(b, out[i, j], work[i], work[j]))
