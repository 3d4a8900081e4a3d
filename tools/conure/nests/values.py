"""Element types, and C expressions in a kernel's arithmetic type.

Integer arithmetic is unsigned, so it cannot overflow, and floating-point
values are clamped before they become integers.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from random import Random


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    is_float: bool = False

    @property
    def suffix(self) -> str:
        """Ends the literals and the libm functions of this type."""
        return "f" if self == FLOAT else ""


FLOAT = Type("float", 32, True)
DOUBLE = Type("double", 64, True)
UINT8 = Type("uint8_t", 8)
UINT16 = Type("uint16_t", 16)
INT32 = Type("int32_t", 32)
UINT32 = Type("uint32_t", 32)
UINT64 = Type("uint64_t", 64)
INTEGERS = [Type("int8_t", 8), UINT8, Type("int16_t", 16),
            UINT16, INT32, UINT32, Type("int64_t", 64), UINT64]


def convert(text: str, source: Type, target: Type) -> str:
    if source == target:
        return text
    if target.is_float and not source.is_float:
        return f"(({target.name}){text} * 0x1p-{source.bits + 3}" \
               f"{target.suffix})"
    if source.is_float and not target.is_float:
        return f"({target.name})quantize{source.suffix}({text})"
    return f"({target.name}){text}"


@dataclass(frozen=True)
class Value:
    text: str
    type: Type

    def like(self, text: str) -> Value:
        return Value(text, self.type)

    def binary(self, operator: str, other: Value) -> Value:
        return self.like(f"({self.text} {operator} {other.text})")

    def __add__(self, other: Value) -> Value:
        return self.binary("+", other)

    def __sub__(self, other: Value) -> Value:
        return self.binary("-", other)

    def __mul__(self, other: Value) -> Value:
        return self.binary("*", other)

    def __truediv__(self, other: Value) -> Value:
        """Divides by a function of `other` that stays away from zero."""
        divisor = (f"(1 + {other.call('fabs').text})" if self.type.is_float
                   else f"({other.text} | 1)")
        return self.binary("/", self.like(divisor))

    def call(self, function: str) -> Value:
        return self.like(f"{function}{self.type.suffix}({self.text})")

    @property
    def signed(self) -> str:
        if self.type.is_float:
            return self.text
        return f"(int{self.type.bits}_t){self.text}"

    def extreme(self, macro: str, other: Value) -> Value:
        cast = "" if self.type.is_float else f"({self.type.name})"
        return self.like(f"{cast}{macro}({self.signed}, {other.signed})")

    def where(self, condition: str, otherwise: Value) -> Value:
        return self.like(f"({condition} ? {self.text} : {otherwise.text})")


@dataclass(frozen=True)
class Place(Value):
    """A variable or an array's cell, whose own type may be another."""

    lvalue: str
    stored: Type

    @staticmethod
    def of(lvalue: str, stored: Type, arithmetic: Type) -> Place:
        return Place(convert(lvalue, stored, arithmetic), arithmetic, lvalue,
                     stored)


def literal(number: float, of: Type) -> Value:
    if of.is_float:
        return Value(f"{float(number)!r}{of.suffix}", of)
    return Value(f"({of.name}){round(number)}", of)


def total(terms: list[Value]) -> Value:
    return reduce(Value.__add__, terms)


def average(terms: list[Value]) -> Value:
    """Keeps repeated sweeps from overflowing."""
    result = total(terms)
    if result.type.is_float:
        return literal(round(0.99 / len(terms), 4), result.type) * result
    return result.like(f"({result.text} >> {len(terms) // 4})")


def random_unary(rng: Random, x: Value) -> Value:
    relu = x.extreme("MAX", literal(0, x.type))
    if not x.type.is_float:
        return rng.choice([
            relu, x.like(f"(~{x.text})"), x.like(f"({x.text} >> 3)"),
            x.like(f"({x.text} << 1)"), x.like(f"({x.text} % 251)"),
            x.like(f"({x.type.name})({x.signed} / 7)"),
            x.like(f"({x.text} & 7 ? 1000 / ({x.text} & 7) : {x.text})"),
            x.like(f"({x.type.name})__builtin_popcountll({x.text})")])
    hundred = literal(100, x.type)
    return rng.choice([
        relu, x.like(f"(-{x.text})"), x.call("fabs"),
        (x * hundred).call("floor") * literal(0.01, x.type),
        (x * x).call("sqrt"), x.call("tanh"),
        x.call("exp") - literal(1, x.type),
        # These set errno now and then.
        (x + literal(0.0624, x.type)).call("log").extreme("MAX", x),
        (x + literal(0.0624, x.type)).call("sqrt"),
        (x * literal(12000, x.type)).call("exp").extreme("MIN", x)])


def random_binary(rng: Random, x: Value, y: Value) -> Value:
    choices = [x + y, x + y, x - y, x * y, x * y, x / y,
               x.extreme("MIN", y), x.extreme("MAX", y)]
    if not x.type.is_float:
        choices += [x.binary("^", y), x.binary("&", y)]
    return rng.choice(choices)
