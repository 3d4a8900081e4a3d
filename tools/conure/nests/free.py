"""The family of nests that resemble nothing."""

from .builder import Builder, beside
from .values import Place, Value, average, random_binary


class FreeNest:
    def __init__(self, b: Builder) -> None:
        self.b = b
        self.sizes = b.sizes(b.rng.randint(1, 3))
        self.arrays = [b.array(b.rng.choice([1, 2, 2, 2, 3]))
                       for _ in range(b.rng.randint(1, 4))]
        self.depth = b.rng.choice([2, 2, 3, 3, 4])
        self.statements_left = b.rng.randint(1, 6)

    def cell(self) -> Place:
        b = self.b
        operand = b.rng.choice(self.arrays)
        rank = operand.array.rank
        counters = [loop.counter for loop in b.loops]
        counters += [b.any_counter() for _ in range(rank - len(counters))]
        return operand[[counter + b.rng.choice([0] * 6 + [-1, 1, 2])
                        for counter in b.rng.sample(counters, rank)]]

    def value(self, scalars: list[Place], depth: int) -> Value:
        if depth:
            return random_binary(self.b.rng, self.value(scalars, depth - 1),
                                 self.value(scalars, depth // 2))
        if scalars and self.b.chance(0.3):
            return self.b.rng.choice(scalars)
        return self.b.alpha if self.b.chance(0.1) else self.cell()

    def statement(self, scalars: list[Place]) -> None:
        b = self.b
        self.statements_left -= 1
        place = (b.rng.choice(scalars) if scalars and b.chance(0.4)
                 else self.cell())
        value = self.value(scalars, b.rng.randint(0, 2))
        b.store(place, b.alpha * place + value if b.chance(0.5) else value)

    def loop(self, scalars: list[Place]) -> None:
        b = self.b
        size, outer = b.rng.choice(self.sizes), b.any_counter()
        own = [b.scalar(self.value(scalars, 0))
               for _ in range(b.chance(0.3))]
        triangular = b.loops and b.chance(0.3)
        with b.loop(beside(outer, size, b.chance(0.5)) if triangular else size,
                    down=b.chance(0.15)):
            self.body(scalars + own)
        for scalar in own:
            b.store(self.cell(), scalar)

    def body(self, scalars: list[Place]) -> None:
        innermost = len(self.b.loops) == self.depth
        if self.b.loops and self.statements_left > 1 and self.b.chance(0.3):
            self.statement(scalars)
        while True:
            (self.statement if innermost else self.loop)(scalars)
            if self.statements_left <= 0 or self.b.chance(0.5):
                return


def free_form(b: Builder) -> None:
    FreeNest(b).body([])


def lifetimes(b: Builder) -> None:
    """Scalars that end up in cells which the loops around them touch too."""
    n, m = b.sizes(2)
    home, data = b.array(1), b.array(2)
    with b.loop(n) as i:
        scalar = b.scalar(b.rng.choice([b.zero, data[i, 0], home[i]]))
        for stage in range(b.rng.randint(2, 3)):
            with b.loop(b.rng.choice([m, m, n, i + 1])) as k:
                steps = [(scalar, average([scalar, data[i, k]]))
                         if stage == 0 or b.chance(0.1)
                         else (data[i, k], data[i, k] + scalar)]
                steps += b.rng.sample(
                    [(home[k], data[i, k] * b.alpha),
                     (data[i, k], average([data[i, k], home[k]])),
                     (data[i, k], average([data[i, k], home[i]]))],
                    b.rng.choice([0, 0, 1, 2]))
                b.rng.shuffle(steps)
                for place, value in steps:
                    b.store(place, value)
            if b.chance(0.3 if stage else 0.8):
                b.store(home[i], scalar)
