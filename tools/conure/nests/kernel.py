"""A kernel whose arrays have no layout yet."""

from dataclasses import dataclass, field
from enum import Enum, auto

from .polynomial import Poly
from .values import Type


class SizeKind(Enum):
    SPACE = auto()
    TIME = auto()
    WINDOW = auto()
    STRIDE = auto()
    FLAG = auto()


@dataclass(frozen=True)
class IndexTypes:
    counter: str
    size: str
    largest_counter: int = 2**31 - 1

    @property
    def unsigned(self) -> bool:
        return any(name.startswith(("unsigned", "size_t"))
                   for name in (self.counter, self.size))


@dataclass(eq=False)
class Array:
    name: str
    type: Type
    rank: int
    # Elements are structures of this many members, if more than one.
    members: int = 1
    written: bool = False
    # Its values must stay in range, so nothing else may write its cells.
    holds_subscripts: bool = False
    # The array has no cells when this is zero.
    present: Poly = Poly.of(1)


@dataclass(eq=False)
class Loop:
    counter: Poly
    lower: Poly
    upper: Poly
    step: int
    # The `for` statement, up to its closing parenthesis.
    header: str
    # False if the header covers one block of the range at a time.
    is_whole: bool = True


@dataclass(frozen=True)
class Routine:
    """The lines from here to the next END_OF_ROUTINE are a function."""

    counters: tuple[Poly, ...]


END_OF_ROUTINE = "@end@"


@dataclass(frozen=True)
class Access:
    array: Array
    subscripts: tuple[Poly, ...]
    # None for a whole structure.
    member: int | None
    loops: tuple[Loop, ...]


@dataclass
class Kernel:
    arithmetic: Type
    index: IndexTypes
    sizes: dict[str, SizeKind] = field(default_factory=dict)
    arrays: list[Array] = field(default_factory=list)
    # Arrays that trade places, and so need one shape and one layout.
    rotated: list[Array] = field(default_factory=list)
    accesses: list[Access] = field(default_factory=list)
    # Each loop, after those around it.
    nests: list[tuple[Loop, ...]] = field(default_factory=list)
    # Lines of C, in which @N@ stands for accesses[N].
    body: list[str | Loop | Routine] = field(default_factory=list)
    # Polynomials in the sizes, none of which may be negative in a trial.
    requirements: list[Poly] = field(default_factory=list)
