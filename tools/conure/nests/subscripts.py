"""The family whose subscripts and tests are tangles of integer operations."""

from dataclasses import dataclass

from .builder import Builder
from .polynomial import Poly
from .values import UINT32, Value, convert

SIZE_BITS = 11
NARROW = {"uint8_t": 8, "int8_t": 8, "uint16_t": 16, "int16_t": 16}


@dataclass(frozen=True)
class Number:
    """A signed expression whose magnitude is at most 2 ** bits."""

    text: str
    bits: int


class Tangler:
    def __init__(self, b: Builder, sizes: list[Poly]) -> None:
        self.b, self.rng = b, b.rng
        self.type, self.width = b.rng.choice([("int", 32)] * 2
                                             + [("int64_t", 64)])
        self.unsigned = f"(uint{self.width}_t)"
        self.sizes = [self.leaf(size) for size in sizes]
        self.counters: list[Number] = []

    def leaf(self, index: Poly) -> Number:
        return Number(f"({self.type}){index.factor_text}", SIZE_BITS)

    def signed(self, text: str, bits: int) -> Number:
        return Number(f"({self.type})({text})", min(bits, self.width - 1))

    def ring(self, x: Number, operator: str, y: Number, bits: int) -> Number:
        """Unsigned if it might overflow, and now and then anyway."""
        wraps = bits >= self.width - 1 or self.b.chance(0.2)
        return self.signed(
            f"{self.unsigned * wraps}{x.text} {operator} {y.text}", bits)

    def constant(self, choices: list[int]) -> Number:
        value = self.rng.choice(choices)
        return Number(f"({value})", value.bit_length())

    def unary(self, x: Number) -> Number:
        rng = self.rng
        divisor, shift = rng.choice([2, 2, 3, 4, 5, -2]), rng.randint(1, 3)
        factor = self.constant([2, 3, -1, -2, 256, 0x1000001])
        narrow = rng.choice(list(NARROW))
        mask = rng.choice([1, 3, 6, 255, 0xffff, -2, -4, 0x7fffffff])
        return rng.choice([
            self.ring(x, "*", factor, x.bits + factor.bits),
            self.signed(f"{x.text} {rng.choice('/%')} {divisor}", x.bits),
            self.signed(f"{self.unsigned}{x.text} {rng.choice('/%')} "
                        f"{abs(divisor)}", self.width),
            self.signed(f"{x.text} >> {shift}", x.bits),
            self.signed(f"(uint32_t){x.text} >> {shift}", 32),
            self.signed(f"{x.text} & {mask}",
                        mask.bit_length() if mask > 0 else x.bits + 2),
            self.signed(f"{x.text} {rng.choice('^|')} 1", x.bits + 1),
            self.signed(f"~{x.text}", x.bits + 1),
            self.signed(f"({narrow}){x.text}", NARROW[narrow]),
            self.signed(f"({rng.choice(['int', 'unsigned'])}){x.text}", 32)])

    def binary(self, x: Number, y: Number) -> Number:
        rng, bits = self.rng, max(x.bits, y.bits)
        size, view = rng.choice(self.sizes), rng.choice(["", self.unsigned])
        total = self.ring(x, rng.choice("+-"), y, bits + 1)
        return rng.choice([total] * 6 + [
            self.signed(f"{rng.choice(['MIN', 'MAX'])}({view}{x.text}, "
                        f"{y.text})", bits),
            self.signed(f"{self.test(1)} ? {x.text} : {y.text}", bits),
            self.signed(f"{view}{total.text} % {size.text}", SIZE_BITS),
            self.signed(f"{total.text} & ({size.text} - 1)", SIZE_BITS),
            self.ring(x, "*", size, x.bits + SIZE_BITS)])

    def number(self, depth: int) -> Number:
        if depth <= 0:
            return self.rng.choice(self.counters * 3 + self.sizes + [
                self.constant([1, 2, 5, -1, -3, 120, 250])] * 2)
        if self.b.chance(0.4):
            return self.unary(self.number(depth - 1))
        return self.binary(self.number(depth - 1), self.number(depth - 2))

    def test(self, depth: int) -> str:
        view = self.rng.choice(["", "", self.unsigned, "(uint8_t)"])
        operator = self.rng.choice(["<", "<=", ">", ">=", "!=", "=="])
        return (f"{view}{self.number(depth - 1).text} {operator} "
                f"{view}{self.number(depth - 2).text}")

    def walker(self) -> tuple[Number, str]:
        """Declares a variable that may wrap. Also gives its step."""
        name = f"walk{next(self.b.serials)}"
        kind = self.rng.choice([*NARROW, "uint32_t", "uint32_t", "uint64_t"])
        self.b.line(f"{kind} {name} = {self.number(1).text};")
        step = self.rng.choice([self.constant([1, 1, 2, -1, 3])] * 3
                               + self.sizes)
        return self.signed(name, NARROW.get(kind, 64)), \
            f"{name} += {step.text};"


def tangles(b: Builder) -> None:
    n, m, length = b.size(), b.size(), b.size()
    b.kernel.requirements += [n - 1, m - 1, length - 1]
    b.wildness = 0  # Only the plain ranges keep within those limits.
    tangler = Tangler(b, [n, m, length])
    source, out = b.array(2, permute=0.3), b.array(2, permute=0.3)
    with b.loop(n, down=b.chance(0.2)) as i:
        tangler.counters.append(tangler.leaf(i))
        walker, step = tangler.walker() if b.chance(0.3) else (None, "")
        with b.loop(m, down=b.chance(0.2)) as j:
            tangler.counters += [walker or tangler.leaf(j), tangler.leaf(j)]
            for _ in range(b.rng.randint(1, 2)):
                number = tangler.number(b.rng.randint(1, 3)).text
                at = b.ranged(f"(int){number}", 0, length - 1)
                inside = f"(uint64_t){number} < (uint64_t)({length})"
                use = b.rng.choice(["test", "test", "store", "load", "value"])
                value: Value = source[i, at if use == "load" else j]
                if use == "value":
                    value = value + Value(convert(
                        f"(uint32_t){number}", UINT32, b.type), b.type)
                with b.when({"test": tangler.test(b.rng.randint(2, 4)),
                             "value": None}.get(use, inside)):
                    cell = out[i, at if use == "store" else j]
                    b.store(cell, cell * b.alpha + value)
            b.line(step)
