"""Families that work on residues, or on bytes several at a time."""

from .builder import Builder, Operand
from .polynomial import Poly
from .values import INTEGERS, UINT8, UINT32, UINT64, Value, convert


def modular(b: Builder) -> None:
    """A product of matrices or polynomials over residues."""
    n, m, depth = b.sizes(3)
    element = b.rng.choice([UINT32, UINT32, UINT64])
    x, y, out = (b.array(2, element, 0.3) for _ in range(3))
    modulus = b.rng.choice(["998244353u", "65521u", "0x7fffffffu",
                            f"((unsigned)({depth}) * 77 + 5)"])
    scatters = b.chance(0.3)
    with b.nest([n, m, depth], permute=0.7) as (i, j, k):
        cell = out[i, j + k if scatters else j]
        left, right = x[i, k].lvalue, y[i if scatters else k, j].lvalue
        term = f"(uint64_t){left} * {right}"
        b.line(f"uint64_t sum = {cell.lvalue} + " + b.rng.choice([
            f"{term};", f"{term} % {modulus};", f"({left} ^ {right});"]))
        b.assign(cell, b.rng.choice([
            f"sum % {modulus}", f"sum >= {modulus} ? sum - {modulus} : sum",
            "(sum & 0x7fffffff) + (sum >> 31)"]))


def if_inside(b: Builder, index: Poly, size: Poly, noise: str) -> str:
    """A test on data that fails wherever `index` is not below `size`."""
    return f"(size_t)((int)({index}) * 2 + ({noise} & 1)) < " \
           f"(size_t)((int)({size}) * 2 - 1) && (int)({size}) > 0"


def word_at(b: Builder, data: Operand, i: Poly, j: Poly, m: Poly,
            cells: int) -> tuple[str, str]:
    """A test, and the address of `cells` cells that exist if it holds."""
    # Not j: LLVM's own vectorizer takes the sure load there for a wide one.
    first = b.rng.choice([j + 1, j - 1, m - 1 - j, m - 1 - j, j * cells])
    b.kernel.requirements.append(m - 1)
    cell = data[i, b.ranged(first.factor_text, 0, m - 1)]
    return (if_inside(b, first, m - (cells - 1), data[i, j].lvalue),
            f"&{cell.lvalue}")


def widths(b: Builder) -> None:
    """Cells are read one by one, and under a test several as one word."""
    n, m = b.sizes(2)
    b.wildness = 0  # Only the plain subscripts keep within those limits.
    data = b.array(2, b.rng.choice([UINT8] * 4 + INTEGERS[:6]))
    out = b.array(2, permute=0.5)
    with b.nest([n, m], permute=0.5) as (i, j):
        b.line(f"uint64_t value = {data[i, j].lvalue};")
        for _ in range(b.rng.randint(1, 2)):
            word = b.rng.choice([each for each in INTEGERS
                                 if each.bits >= data.array.type.bits])
            test, address = word_at(b, data, i, j, m,
                                    word.bits // data.array.type.bits)
            with b.when(test):
                b.line(f"{word.name} word;")
                b.line(f"memcpy(&word, {address}, sizeof word);")
                b.line(b.rng.choice(["value = word;", "value += word;"]))
                if b.chance(0.15):
                    data.array.written = True
                    b.line("word = value >> 1;")
                    b.line(f"memcpy({address}, &word, sizeof word);")
        b.store(out[i, j],
                Value(convert("(uint32_t)value", UINT32, b.type), b.type))
