"""Families after image processing and multigrid solvers."""

from itertools import product

from .builder import Builder, Operand
from .dense import combine
from .kernel import SizeKind
from .polynomial import Poly
from .values import INT32, UINT8, Value, average, random_binary

ROW, COLUMN = [(0, -1), (0, 0), (0, 1)], [(-1, 0), (0, 0), (1, 0)]


def frame(b: Builder, image: Operand, n: Poly, m: Poly) -> None:
    """Clears the outermost cells, or fills them from within."""
    copies = b.chance(0.6)
    b.kernel.requirements += [n - 2, m - 2]
    with b.loop(n) as i:
        b.store(image[i, 0], image[i, 1] if copies else b.zero)
        b.store(image[i, m - 1], image[i, m - 2] if copies else b.zero)
    if b.chance(0.7):
        with b.loop(m) as j:
            b.store(image[0, j], image[1, j] if copies else b.zero)
            b.store(image[n - 1, j], image[n - 2, j] if copies else b.zero)


def stages(b: Builder) -> None:
    """Each stage reads some earlier ones, and has its way with borders."""
    n, m = b.sizes(2)
    images, margin = [b.array(2)], 0
    for _ in range(b.rng.randint(2, 4)):
        target = b.rng.choice(images) if b.chance(0.15) else b.array(2)
        offsets = b.rng.choice([ROW, COLUMN, ROW[::2] + COLUMN[::2], [(0, 0)]])
        border = b.rng.choice(["shrink", "shrink", "frame", "test", "clamp"])
        margin = {"shrink": margin + 1, "frame": 1}.get(border, 0)
        with b.nest([(margin, n - margin), (margin, m - margin)], 0) as (i, j):
            near = [[i + di, j + dj] for di, dj in offsets]
            inside = None
            if border == "clamp":
                near = [[b.clamped(y, n) if y != i else y,
                         b.clamped(x, m) if x != j else x] for y, x in near]
            elif border == "test":
                inside = b.padded([i - 1, j - 1], [n - 2, m - 2])[0]
            value = average([images[-1][at] for at in near])
            if b.chance(0.5):
                value = random_binary(b.rng, value, b.rng.choice(images)[i, j])
            b.store(target[i, j],
                    value.where(inside, images[-1][i, j]) if inside else value)
        if border == "frame":
            frame(b, target, n, m)
        images.append(target)


def interleaved(b: Builder) -> None:
    """A filter, or a mix of channels, on pixels that have a few."""
    n, m = b.sizes(2)
    channels, window = b.rng.choice([2, 3, 3, 4, 4]), b.window()
    source = b.array(3, UINT8 if b.chance(0.4) else None)
    out, weights = b.array(3, source.array.type), b.array(2)
    planar, mixes = b.chance(0.2), b.chance(0.3)
    down = b.rng.choice([0, 1])
    with b.nest([n, m, channels]) as (i, j, c):
        cell = out[[c, i, j] if planar else [i, j, c]]
        with b.accumulator(cell, fresh=True) as place:
            with b.loop(channels if mixes else window) as k:
                at = [i, j, k] if mixes else [i + k * down,
                                              j + k * (1 - down), c]
                b.store(place, combine(b, place, source[at], weights[c, k]))


def samples(b: Builder) -> None:
    """Any number of channels, all treated alike, and a load for each pixel."""
    n, m, channels = b.size(), b.size(), b.size(SizeKind.WINDOW)
    source, out, rows = b.array(3), b.array(3), b.array(1)
    with b.nest([n, m], 0) as (i, j):
        gain = b.scalar(rows[i] if b.chance(0.7) else b.constant())
        with b.loop(channels) as c:
            if b.chance(0.4):
                b.store(rows[i], average([rows[i], source[i, j, c]]))
            near = source[i + b.rng.randint(0, 1), j + b.rng.randint(0, 1), c]
            b.store(out[i, j, c], average([out[i, j, c], near, gain]))


def motion(b: Builder) -> None:
    """Sums of absolute or squared differences between blocks of bytes."""
    n, m = b.sizes(2)
    side, reach = b.rng.choice([4, 8, 8, 16]), b.size(SizeKind.WINDOW)
    step = b.rng.choice([1, side])
    now, before = b.array(2, UINT8), b.array(2, UINT8)
    best = b.chance(0.6)
    with b.nest([n, m]) as (i, j):
        b.line("unsigned least = -1, where = 0;")
        with b.nest([reach if b.chance(0.5) else 1, reach]) as (dy, dx):
            b.line("unsigned sum = 0;")
            with b.nest([b.rng.choice([side, 2]), side], 0) as (p, q):
                y, x = i * step + p, j * step + q
                gap = f"({now[y, x].lvalue} - {before[y + dy, x + dx].lvalue})"
                b.line(f"sum += abs{gap};" if b.chance(0.7)
                       else f"sum += {gap} * {gap};")
            if best:
                with b.when(f"sum {b.rng.choice(['<', '<='])} least"):
                    b.line(f"least = sum, where = {dy * 16 + dx};")
            else:
                b.assign(b.array(3, INT32)[i, j, dy * 9 + dx], "sum")
        if best:
            b.assign(b.array(2, INT32)[i, j], "least * 256 + where")


def halved(b: Builder, index: Poly, most: Poly) -> Poly:
    return b.ranged(f"({index.factor_text} {b.rng.choice(['/ 2', '>> 1'])})",
                    0, most)


def restrict(b: Builder, fine: Operand, coarse: Operand,
             sizes: list[Poly]) -> None:
    first = b.rng.choice([0, 1])
    around = list(product(range(-first, 2), repeat=len(sizes)))
    with b.nest([(first, n) for n in sizes], 0.05) as point:
        b.store(coarse[point], average([
            fine[[x * 2 + d for x, d in zip(point, offset)]]
            for offset in b.rng.sample(around, min(len(around), 5))]))


def prolong(b: Builder, coarse: Operand, fine: Operand,
            sizes: list[Poly]) -> None:
    if b.chance(0.5):
        with b.nest([*sizes], 0.05) as point:
            for offset in product([0, 1], repeat=len(sizes)):
                cell = fine[[x * 2 + d for x, d in zip(point, offset)]]
                other = coarse[[x + d for x, d in zip(point, offset)]]
                b.store(cell, average([cell, coarse[point], other]))
        return
    b.wildness = 0  # Only the plain ranges keep within those limits.
    with b.nest([n * 2 for n in sizes], 0.05) as point:
        b.store(fine[point], average([fine[point], *(
            coarse[[halved(b, x + d, n - 1 + d) for x, n in zip(point, sizes)]]
            for d in range(b.rng.randint(1, 2)))]))


def two_grids(b: Builder) -> None:
    rank = b.rng.choice([1, 2, 2, 2, 3])
    sizes, fine, coarse = b.sizes(rank), b.array(rank), b.array(rank)
    ways = b.rng.choice(["down", "up", "down up"])
    with b.loop(b.size(SizeKind.WINDOW) if rank == 1 else 1):
        if "down" in ways:
            restrict(b, fine, coarse, sizes)
        if "up" in ways:
            prolong(b, coarse, fine, sizes)


def positions(b: Builder, count: Poly, size: Poly) -> Operand:
    """Fills a table with subscripts below `size`."""
    table = b.array(1, INT32)
    table.array.holds_subscripts = True
    b.kernel.requirements.append(size - 1)
    with b.loop(count) as i:
        b.assign(table[i], b.rng.choice([
            f"(int){i} * (int)({size}) / (int)({count})",
            f"((int){i} * 7 + 3) % (int)({size})",
            f"(int)({size - 1}) - (int){i} % (int)({size})"]))
    if b.chance(0.6):
        b.line('__asm__ volatile("" ::: "memory");')
    return table


def resize(b: Builder) -> None:
    """Rows, and perhaps columns, are chosen from a table."""
    n, m, height, width = b.sizes(4)
    source, out, weight = b.array(3), b.array(3), b.array(1)
    b.wildness = 0  # Only the plain ranges keep within those limits.
    rows = positions(b, n, height)
    columns = positions(b, m, width) if b.chance(0.5) else None
    with b.nest([n, m, b.rng.choice([1, 1, 3, 4])]) as (i, j, c):
        y = b.ranged(rows[i].lvalue, 0, height - 1)
        x = b.ranged(columns[j].lvalue, 0, width - 1) if columns else j
        value: Value = source[y, x, c]
        if b.chance(0.7):
            value = value + weight[i] * (source[y + 1, x + 1, c] - value)
        b.store(out[i, j, c], value)
