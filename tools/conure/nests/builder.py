"""The words in which families describe kernels; each varies at random."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from random import Random
from string import ascii_uppercase

from .kernel import (END_OF_ROUTINE, Access, Array, IndexTypes, Kernel, Loop,
                     Routine, SizeKind)
from .polynomial import Index, Poly, Variable
from .values import (DOUBLE, FLOAT, INTEGERS, UINT32, UINT64, Place, Type,
                     Value, convert, literal, random_binary, random_unary)

COUNTERS = "ijklpqruvwxyz"
INDEX_TYPES = {
    IndexTypes("int", "int"): 50,
    IndexTypes("long", "long"): 18,
    IndexTypes("size_t", "size_t"): 10,
    IndexTypes("unsigned", "unsigned"): 7,
    IndexTypes("int", "long"): 4,
    IndexTypes("long", "int"): 4,
    IndexTypes("int", "size_t"): 3,
    IndexTypes("short", "int", 2**15 - 1): 2,
    IndexTypes("unsigned short", "int", 2**16 - 1): 1,
    IndexTypes("unsigned char", "int", 2**8 - 1): 1,
}
Range = Index | tuple[Index, Index]


def beside(pivot: Poly, size: Poly, after: bool) -> Range:
    return (pivot + 1, size) if after else pivot


@dataclass(frozen=True)
class Operand:
    """An array, seen with its dimensions in some order."""

    builder: Builder
    array: Array
    order: tuple[int, ...]

    def __getitem__(self, key: Index | Sequence[Index]) -> Place:
        subscripts = key if isinstance(key, Sequence) else [key]
        return self.builder.cell(
            self.array, [Poly.of(subscripts[d]) for d in self.order])


class Builder:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.type = rng.choice([DOUBLE] * 7 + [FLOAT] * 7 + [UINT32] * 5
                               + [UINT64])
        index, = rng.choices(list(INDEX_TYPES), list(INDEX_TYPES.values()))
        self.kernel = Kernel(self.type, index)
        self.wildness = rng.choice([0, 0, 0.02, 0.02, 0.05, 0.1, 0.15])
        self.reuse = rng.choice([0, 0, 0, 0.5])
        self.mixed_types = self.chance(0.15 if self.type.is_float else 0.7)
        self.has_routines = self.chance(0.3)
        self.loops: list[Loop] = []
        self.serials = count()
        self.alpha = Value("alpha", self.type)
        self.zero = literal(0, self.type)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def mutate(self, weight: float = 1) -> bool:
        return self.chance(self.wildness * weight)

    def line(self, text: str) -> None:
        self.kernel.body.append(text)

    # Sizes and subscripts.

    def size(self, kind: SizeKind = SizeKind.SPACE) -> Poly:
        name = f"n{len(self.kernel.sizes)}"
        self.kernel.sizes[name] = kind
        return Poly.of(Variable(next(self.serials), name))

    def sizes(self, number: int) -> list[Poly]:
        if self.chance(0.2):
            return [self.size()] * number
        fixed = -1
        if number > 1 and self.chance(0.15):
            fixed = self.rng.choice([number - 1, self.rng.randrange(number)])
        return [Poly.of(self.rng.choice([3, 4, 5, 8])) if d == fixed
                else self.size() for d in range(number)]

    def window(self) -> Poly:
        if self.chance(0.4):
            return Poly.of(self.rng.choice([2, 3, 3, 5]))
        return self.size(SizeKind.WINDOW)

    def ranged(self, text: str, first: Index, last: Index) -> Poly:
        limits = Poly.of(first), Poly.of(last)
        return Poly.of(Variable(next(self.serials), text, limits))

    def clamped(self, index: Poly, size: Poly) -> Poly:
        self.kernel.requirements.append(size - 1)
        cast = f"({self.kernel.index.size})"
        return self.ranged(
            f"{cast}clamp((int)({index}), (int)({size - 1}))", 0, size - 1)

    def wrapped(self, index: Poly, size: Poly) -> Poly:
        """For an index at most four cells before the first."""
        self.kernel.requirements.append(size - 4)
        return self.ranged(f"(({index + size}) % {size})", 0, size - 1)

    def modulo(self, index: Poly, period: int) -> Poly:
        text = index.factor_text
        if index.lower() != index.lower().positive_part:
            text = f"(unsigned){text}"
        return self.ranged(f"({self.kernel.index.size})({text} % {period})",
                           0, period - 1)

    def looked_up(self, index: Poly) -> Poly:
        table = self.array(1, self.rng.choice(INTEGERS))
        return self.ranged(f"(int)({table[index].lvalue} & 15)", 0, 15)

    def padded(self, indices: list[Poly],
               sizes: list[Poly]) -> tuple[str, list[Poly]]:
        """A condition, and subscripts that are valid only where it holds."""
        tests = [f"{self.compare(index, '>=', 0)} && "
                 f"{self.compare(index, '<', size)}"
                 for index, size in zip(indices, sizes)]
        return " && ".join(tests), [
            self.ranged(index.factor_text, 0, size - 1)
            for index, size in zip(indices, sizes)]

    def compare(self, left: Index, operator: str, right: Index) -> str:
        if self.kernel.index.unsigned:
            difference = Poly.of(left) - right
            left, right = difference.positive_part, (-difference).positive_part
        return f"{left} {operator} {right}"

    def any_counter(self) -> Poly:
        return self.rng.choice(self.loops).counter if self.loops else Poly()

    def disturbed(self, index: Poly) -> Poly:
        other = self.any_counter()
        choices: list[Callable[[], Poly]] = [
            lambda: index + self.rng.choice([-2, -1, 1, 2]),
            lambda: index + self.rng.choice([-1, 1]),
            lambda: other, lambda: index + other, lambda: index - other,
            lambda: index + self.size(SizeKind.WINDOW),
            lambda: index * 2, lambda: index.upper() - index, Poly,
            lambda: self.modulo(other, self.rng.choice([2, 3, 4])),
            lambda: self.looked_up(other)]
        return self.rng.choice(choices)()

    # Arrays and values.

    def new_array(self, rank: int, element: Type | None = None) -> Array:
        if element is None:
            element = self.type
            if self.mixed_types and self.chance(0.7):
                floats = [FLOAT, DOUBLE] * (6 if self.type.is_float else 0)
                element = self.rng.choice([*INTEGERS, *floats, FLOAT])
        number = len(self.kernel.arrays)
        name = ascii_uppercase[number % 26] * (1 + number // 26)
        members = self.rng.choice([2, 3]) if self.mutate(0.7) else 1
        self.kernel.arrays.append(Array(name, element, rank, members))
        return self.kernel.arrays[-1]

    def array(self, rank: int, element: Type | None = None,
              permute: float = 0.0) -> Operand:
        """Now and then an earlier array, which adds dependences."""
        earlier = [array for array in self.kernel.arrays
                   if array.rank == rank and array.present == Poly.of(1)
                   and not array.holds_subscripts]
        array = (self.rng.choice(earlier)
                 if earlier and element is None and self.chance(self.reuse)
                 else self.new_array(rank, element))
        order = list(range(rank))
        if self.chance(permute):
            self.rng.shuffle(order)
        return Operand(self, array, tuple(order))

    def twin(self, model: Operand) -> Operand:
        """An array that can trade places with `model`."""
        result = self.array(model.array.rank, model.array.type)
        result.array.members = model.array.members
        return result

    def cell(self, array: Array, subscripts: list[Poly],
             whole: bool = False) -> Place:
        subscripts = [self.disturbed(index) if self.mutate(0.5) else index
                      for index in subscripts]
        member = (None if whole or array.members == 1
                  else self.rng.randrange(array.members))
        self.kernel.accesses.append(
            Access(array, tuple(subscripts), member, tuple(self.loops)))
        return Place.of(f"@{len(self.kernel.accesses) - 1}@", array.type,
                        self.type)

    def scalar(self, value: Value) -> Place:
        name = f"s{next(self.serials)}"
        self.line(f"{self.type.name} {name} = {value.text};")
        return Place.of(name, self.type, self.type)

    def constant(self) -> Value:
        choices = [0.5, -0.3, 0.7, 0.9] if self.type.is_float else [2, 3, 7]
        return literal(self.rng.choice(choices), self.type)

    def counter_value(self) -> Value:
        index = self.any_counter() - self.any_counter() * 2
        short = Type("short", 9)
        return Value(convert(f"(short)({index})", short, self.type), self.type)

    def optional_cell(self, index: Poly) -> Value:
        operand = self.array(1, self.type)
        operand.array.present = self.size(SizeKind.FLAG)
        return operand[index].where(str(operand.array.present), self.zero)

    def condition(self, value: Value) -> str:
        if self.chance(0.4):
            return f"{value.signed} {self.rng.choice('<>')} 0"
        left, right = self.any_counter(), self.any_counter()
        if self.chance(0.15):
            return f"{self.modulo(left + right, 2)} == 0"
        offset = self.rng.choice([0, 0, 0, 1, 5])
        operator = self.rng.choice(["!=", "<", "<=", ">", "=="])
        return self.compare(left, operator,
                            offset + 1 if left == right else right + offset)

    def varied(self, value: Value) -> Value:
        if not self.mutate(2):
            return value
        choices: list[Callable[[], Value]] = [
            lambda: random_unary(self.rng, value),
            lambda: random_unary(self.rng, value),
            lambda: random_binary(self.rng, value, self.counter_value()),
            lambda: random_binary(self.rng, value,
                                  self.array(1)[self.any_counter()]),
            lambda: value.where(self.condition(value), self.alpha),
            lambda: value + self.optional_cell(self.any_counter())]
        return self.rng.choice(choices)()

    # Statements.

    @contextmanager
    def when(self, condition: str | None) -> Iterator[None]:
        if condition:
            self.line(f"if ({condition}) {{")
        yield
        if condition:
            self.line("}")

    @contextmanager
    def routine(self) -> Iterator[None]:
        """For statements that use no scalar from outside."""
        if self.has_routines:
            self.kernel.body.append(
                Routine(tuple(loop.counter for loop in self.loops)))
        yield
        if self.has_routines:
            self.line(END_OF_ROUTINE)

    def assign(self, place: Place, text: str) -> None:
        if place.lvalue.startswith("@"):
            number = int(place.lvalue.strip("@"))
            self.kernel.accesses[number].array.written = True
        self.line(f"{place.lvalue} = {text};")

    def store(self, place: Place, value: Value) -> None:
        value = self.varied(value)
        with self.when(self.condition(value) if self.mutate() else None):
            self.assign(place, convert(value.text, self.type, place.stored))

    def rotate(self, operands: list[Operand]) -> None:
        self.kernel.rotated = [operand.array for operand in operands]
        for first, second in zip(self.kernel.rotated, self.kernel.rotated[1:]):
            self.line(f"SWAP({first.name}, {second.name});")

    @contextmanager
    def accumulator(self, cell: Place, fresh: bool = False) -> Iterator[Place]:
        """Where to sum for `cell`: in itself, or in a scalar stored later."""
        if self.chance(0.5):
            if fresh:
                self.store(cell, self.rng.choice(
                    [self.zero, cell * self.alpha]))
            yield cell
            return
        scalar = self.scalar(self.zero if fresh else cell)
        yield scalar
        self.store(cell, self.rng.choice([
            scalar, scalar, self.alpha * scalar + self.constant() * cell,
            scalar.extreme("MAX", self.zero)]) if fresh else scalar)

    # Loops.

    def disturbed_range(self, lower: Poly, upper: Poly) -> tuple[Poly, Poly]:
        outer = self.any_counter()
        if self.chance(0.15):
            return lower + self.size(SizeKind.WINDOW), upper
        return self.rng.choice([
            (lower + 1, upper), (lower, upper - 1), (lower + 2, upper - 3),
            (outer, upper), (outer + 1, upper), (lower, outer),
            (lower, outer + 1), (outer, outer + 9),
            (lower, Poly.of(self.rng.choice([3, 8, 17, 64])))])

    def header(self, counter: Poly, lower: Poly, upper: Poly,
               step: int) -> str:
        declared = f"for ({self.kernel.index.counter} {counter} ="
        if step < 0 and self.kernel.index.unsigned:
            return f"{declared} {upper}; {counter}-- > {lower};"
        if step < 0:
            return f"{declared} {upper - 1}; {counter} >= {lower}; {counter}--"
        test = f"{counter} < {upper}"
        if not self.kernel.index.unsigned and self.chance(0.1):
            test = f"{counter} <= {upper - 1}"
        if self.mutate(0.4):
            test += f" && {counter} < {self.size()}"
        advance = "++" if step == 1 else f" += {step}"
        if step == 4 and self.chance(0.7):
            advance = f" += {self.size(SizeKind.STRIDE) + 1}"
        return f"{declared} {lower}; {test}; {counter}{advance}"

    @contextmanager
    def loop(self, bounds: Range, down: bool = False,
             step: int = 1) -> Iterator[Poly]:
        """Counts over [0, bounds), or over [bounds[0], bounds[1])."""
        pair = bounds if isinstance(bounds, tuple) else (0, bounds)
        lower, upper = Poly.of(pair[0]), Poly.of(pair[1])
        if self.mutate():
            lower, upper = self.disturbed_range(lower, upper)
        step = -1 if down != self.mutate() else step
        if self.mutate(0.4):
            step = self.rng.choice([2, 2, 3, 4, 4])
        for bound in (lower, upper):
            if self.kernel.index.unsigned:
                self.kernel.requirements.append(bound.lower())
            self.kernel.requirements.append(
                -bound.upper() + (self.kernel.index.largest_counter - step))
        counter = self.ranged(COUNTERS[len(self.loops)], lower, upper - 1)
        self.loops.append(Loop(counter, lower, upper, step,
                               self.header(counter, lower, upper, step)))
        self.kernel.body.append(self.loops[-1])
        self.kernel.nests.append(tuple(self.loops))
        if self.mutate(0.3):
            self.line(f"if ({self.condition(self.counter_value())}) continue;")
        if self.mutate(0.3):
            self.line(f"if ({self.compare(counter, '>', upper.upper())}) "
                      "abort();")
        yield counter
        if len(self.loops) == 1 and self.mutate(0.5):
            self.line(f"if ({self.array(1)[counter].signed} > 0 && "
                      f"{counter} > 20) break;")
        self.loops.pop()
        self.line("}")

    @contextmanager
    def nest(self, ranges: Sequence[Range],
             permute: float = 0.15) -> Iterator[list[Poly]]:
        order = list(range(len(ranges)))
        if self.chance(permute):
            self.rng.shuffle(order)
        with ExitStack() as stack:
            counters = {d: stack.enter_context(self.loop(ranges[d]))
                        for d in order}
            yield [counters[d] for d in range(len(ranges))]
