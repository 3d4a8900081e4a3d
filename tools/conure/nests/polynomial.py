"""Integer polynomials over sizes and counters, and their bounds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from math import prod


@dataclass(frozen=True, order=True)
class Variable:
    """A size, which is never negative, or a value within known limits.

    Limits are inclusive and name only variables with a smaller `serial`.
    """

    serial: int
    text: str
    limits: tuple[Poly, Poly] | None = field(default=None, compare=False)


Monomial = tuple[Variable, ...]


@dataclass(frozen=True)
class Poly:
    """No monomial has more than one factor that is not a size."""

    terms: tuple[tuple[Monomial, int], ...] = ()

    @staticmethod
    def of(value: Index | Variable) -> Poly:
        if isinstance(value, Poly):
            return value
        if isinstance(value, Variable):
            return Poly((((value,), 1),))
        return collect([((), value)])

    def __add__(self, other: Index) -> Poly:
        return collect(self.terms + Poly.of(other).terms)

    def __mul__(self, other: Index) -> Poly:
        return collect((tuple(sorted(left + right)), a * b)
                       for left, a in self.terms
                       for right, b in Poly.of(other).terms)

    def __neg__(self) -> Poly:
        return self * -1

    def __sub__(self, other: Index) -> Poly:
        return self + -other

    def __str__(self) -> str:
        text = ""
        for monomial, factor in sorted(self.terms, key=lambda term: (
                term[1] < 0, not term[0])):
            words = [variable.text for variable in monomial]
            if abs(factor) != 1 or not words:
                words.insert(0, str(abs(factor)))
            text += (" - " if factor < 0 else " + ") + " * ".join(words)
        if text.startswith(" - "):
            return "-" + text[3:]
        return text[3:] or "0"

    @property
    def factor_text(self) -> str:
        return f"({self})" if len(self.terms) > 1 else str(self)

    @property
    def variables(self) -> set[Variable]:
        return {v for monomial, _ in self.terms for v in monomial}

    @property
    def constant(self) -> int:
        return dict(self.terms).get((), 0)

    @property
    def positive_part(self) -> Poly:
        return collect(term for term in self.terms if term[1] > 0)

    def value(self, sizes: Mapping[str, int]) -> int:
        return sum(factor * prod(sizes[v.text] for v in monomial)
                   for monomial, factor in self.terms)

    def upper(self) -> Poly:
        """A polynomial in the sizes alone that this one never exceeds."""
        last = max((v for v in self.variables if v.limits), default=None)
        if last is None or last.limits is None:
            return self
        result = Poly()
        for monomial, factor in self.terms:
            rest = collect([(tuple(v for v in monomial if v != last), factor)])
            result += rest * (last.limits[factor > 0]
                              if last in monomial else 1)
        return result.upper()

    def lower(self) -> Poly:
        return -(-self).upper()


Index = Poly | int


def collect(terms: Iterable[tuple[Monomial, int]]) -> Poly:
    sums: Counter[Monomial] = Counter()
    for monomial, factor in terms:
        sums[monomial] += factor
    return Poly(tuple(sorted(term for term in sums.items() if term[1])))


def envelope(pick: Callable[[list[int]], int], polys: list[Poly]) -> Poly:
    """With `max`, at least each of `polys`; with `min`, at most each."""
    tables = [dict(poly.terms) for poly in polys]
    monomials = {monomial for table in tables for monomial in table}
    return collect((monomial, pick([t.get(monomial, 0) for t in tables]))
                   for monomial in monomials)
