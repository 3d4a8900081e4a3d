"""The inputs on which a kernel runs: sizes, and which arrays overlap."""

from dataclasses import dataclass
from itertools import permutations
from math import prod
from random import Random

from .kernel import Kernel, SizeKind
from .layout import Layout, Style
from .values import UINT8

TILES = [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512]
EDGES = sorted({tile + d for tile in TILES for d in (-1, 0, 1, 2, 3)})
CHOICES = {
    SizeKind.TIME: [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 67],
    SizeKind.WINDOW: [1, 2, 3, 3, 4, 5, 7, 9],
    SizeKind.STRIDE: [1, 1, 2, 3],
    SizeKind.FLAG: [0, 1],
}
MOST_SCALARS = 600_000
ATTEMPTS = 30


@dataclass(frozen=True)
class Recipe:
    """`work` bounds the iterations; one size in `tiny` is 0, 1 or 2."""

    work: int
    tiny: float = 0.0
    overlap: bool = False


LARGEST = Recipe(20_000_000)
RECIPES = [Recipe(3_000_000), *[Recipe(400_000)] * 4, *[Recipe(20_000)] * 3,
           *[Recipe(100_000, tiny=0.4)] * 4, Recipe(1000, tiny=1),
           *[Recipe(100_000, overlap=True)] * 6]


@dataclass(frozen=True)
class Trial:
    sizes: dict[str, int]
    counts: list[int]
    # The second array starts this many scalars after the first, if they are
    # different arrays.
    overlap: tuple[int, int, int]


def may_share(first: Layout, second: Layout) -> bool:
    """Arrays of one type may share memory, and so may bytes and integers."""
    arrays = first.array, second.array
    if (any(array.holds_subscripts for array in arrays)
            or not any(array.written for array in arrays)):
        return False
    return first.element == second.element or (
        second.element == UINT8.name and not first.array.type.is_float)


class Sampler:
    def __init__(self, kernel: Kernel, layouts: list[Layout],
                 rng: Random) -> None:
        self.kernel, self.layouts, self.rng = kernel, layouts, rng
        self.trip_counts = [
            [(loop.upper - loop.lower).upper() for loop in loops]
            for loops in kernel.nests]

    def draw(self, kind: SizeKind, recipe: Recipe) -> int:
        if kind != SizeKind.FLAG and self.rng.random() < recipe.tiny:
            return self.rng.choice([0, 1, 1, 2])
        if kind != SizeKind.SPACE:
            return self.rng.choice(CHOICES[kind])
        if recipe == LARGEST:
            return self.rng.choice(EDGES[len(EDGES) // 2:])
        return self.rng.choice([self.rng.choice(EDGES)] * 2
                               + [self.rng.randint(3, 300)])

    def too_large(self, sizes: dict[str, int], recipe: Recipe) -> bool:
        work = sum(prod(max(1, trips.value(sizes)) for trips in nest)
                   for nest in self.trip_counts)
        return work > recipe.work or any(
            prod(max(1, extent.value(sizes)) for extent in layout.extents)
            > MOST_SCALARS for layout in self.layouts)

    def shrink(self, sizes: dict[str, int]) -> bool:
        names = [name for name, size in sizes.items() if size > EDGES[0]]
        if not names:
            return False
        name = self.rng.choice(names)
        sizes[name] = self.rng.choice(
            [edge for edge in EDGES if edge < sizes[name]][-10:])
        return True

    def sizes(self, recipe: Recipe,
              limits: dict[str, int] | None = None) -> dict[str, int] | None:
        for _ in range(ATTEMPTS):
            sizes = {name: self.draw(kind, recipe)
                     for name, kind in self.kernel.sizes.items()}
            for name, limit in (limits or {}).items():
                sizes[name] = min(sizes[name], limit)
            while self.too_large(sizes, recipe) and self.shrink(sizes):
                pass
            if not self.too_large(sizes, recipe) and all(
                    need.value(sizes) >= 0
                    for need in self.kernel.requirements):
                return sizes
        return None

    def leading_dimensions(self, sizes: dict[str, int],
                           overlap: bool) -> dict[str, int]:
        """With `overlap`, rows may run into each other."""
        slack = [0, 0, 1, 3, 8] + [-1, -2] * overlap
        return {layout.leading: max(0, layout.extents[-1].value(sizes)
                                    + self.rng.choice(slack))
                for layout in self.layouts
                if layout.style == Style.LEADING_DIMENSION}

    def overlap(self, counts: list[int]) -> tuple[int, int, int]:
        pairs = [(i, j) for (i, a), (j, b)
                 in permutations(enumerate(self.layouts), 2)
                 if may_share(a, b)]
        if not pairs:
            return 0, 0, 0
        first, second = self.rng.choice(pairs)
        members = self.layouts[first].array.members
        cells = counts[first] // members
        distance = self.rng.choice([0, 0, 1, 2, 7, *[max(0, cells - 1)] * 3,
                                    cells, self.rng.randint(0, cells)])
        return first, second, distance * members

    def trial(self, sizes: dict[str, int], overlap: bool) -> Trial:
        sizes = sizes | self.leading_dimensions(sizes, overlap)
        counts = [layout.scalar_count(sizes) for layout in self.layouts]
        return Trial(sizes, counts,
                     self.overlap(counts) if overlap else (0, 0, 0))
