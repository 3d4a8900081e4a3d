"""The shapes of a kernel's arrays, and their spellings in C and C++."""

from dataclasses import dataclass
from enum import Enum, auto
from math import prod
from random import Random

from .kernel import Array, Kernel
from .polynomial import Poly, envelope


class Style(Enum):
    FLAT = auto()
    LEADING_DIMENSION = auto()
    VARIABLE_LENGTH = auto()
    FIXED = auto()
    GLOBAL = auto()
    ROWS = auto()
    PLANES = auto()
    VECTOR = auto()
    NESTED_VECTOR = auto()


FIXED_STYLES = (Style.FIXED, Style.GLOBAL)
ROW_STYLES = (Style.ROWS, Style.PLANES, Style.NESTED_VECTOR)
VECTOR_STYLES = (Style.VECTOR, Style.NESTED_VECTOR)
FLAT_STYLES = (Style.FLAT, Style.LEADING_DIMENSION)


@dataclass
class Layout:
    array: Array
    style: Style
    # What is added to each subscript, so that it is never negative.
    shifts: list[Poly]
    extents: list[Poly]
    # The parameter that holds the distance between rows, if there is one.
    leading: str

    @property
    def element(self) -> str:
        if self.array.members == 1:
            return self.array.type.name
        return f"struct {self.array.type.name}_{self.array.members}"

    @property
    def widths(self) -> list[str]:
        widths = [extent.factor_text for extent in self.extents]
        if self.style == Style.LEADING_DIMENSION:
            widths[-1] = self.leading
        return widths

    def declaration(self, name: str, qualifier: str = "") -> str:
        inner = "".join(f"[{extent}]" for extent in self.extents[1:])
        if self.style == Style.GLOBAL:
            return f"{self.element} {name}[{self.extents[0]}]{inner}"
        if self.style in (Style.VARIABLE_LENGTH, Style.FIXED):
            return f"{self.element} (*{qualifier}{name}){inner}"
        if self.style == Style.VECTOR:
            return f"Vector<{self.element}> {name}"
        if self.style == Style.NESTED_VECTOR:
            return f"std::vector<Vector<{self.element}>> {name}"
        stars = {Style.ROWS: "**", Style.PLANES: "***"}.get(self.style, "*")
        return f"{self.element} {stars}{qualifier}{name}"

    def initial_value(self, number: int) -> str:
        rows = (f"call, {number}, {self.extents[0]}, "
                f"{' * '.join(self.widths[1:])}")
        if self.style == Style.VECTOR:
            return f"vector_of<{self.element}>(call, {number})"
        if self.style == Style.NESTED_VECTOR:
            return f"vectors_of<{self.element}>({rows})"
        cast = f"({self.declaration('')})"
        if self.style == Style.ROWS:
            return f"{cast}row_table({rows} * sizeof({self.element}))"
        if self.style == Style.PLANES:
            return (f"{cast}plane_table(call, {number}, {self.extents[0]}, "
                    f"{self.extents[1]}, {' * '.join(self.widths[2:])}"
                    f" * sizeof({self.element}))")
        return f"{cast}call->arrays[{number}]"

    def offset(self, subscripts: list[Poly]) -> str:
        """Flattens the subscripts of the last dimensions."""
        text = str(subscripts[0])
        skipped = self.array.rank - len(subscripts)
        for index, width in zip(subscripts[1:], self.widths[skipped + 1:]):
            text = f"({text}) * {width}" if " " in text \
                else f"{text} * {width}"
            if index != Poly():
                text += f" + {index.factor_text}"
        return text

    def cell(self, subscripts: list[Poly]) -> str:
        if self.style in (*FIXED_STYLES, Style.VARIABLE_LENGTH):
            indices = list(map(str, subscripts))
        elif self.style in ROW_STYLES:
            levels = 2 if self.style == Style.PLANES else 1
            indices = [*map(str, subscripts[:levels]),
                       self.offset(subscripts[levels:])]
        else:
            indices = [self.offset(subscripts)]
        return self.array.name + "".join(f"[{index}]" for index in indices)

    def scalar_count(self, sizes: dict[str, int]) -> int:
        *outer, last = (max(0, e.value(sizes)) for e in self.extents)
        rows = prod(outer)
        if self.style == Style.LEADING_DIMENSION and rows:
            cells = (rows - 1) * sizes[self.leading] + last
        else:
            cells = rows * last
        if self.style in FLAT_STYLES:
            cells *= self.array.present.value(sizes)
        return cells * self.array.members


def shape_of(kernel: Kernel,
             arrays: list[Array]) -> tuple[list[Poly], list[Poly]]:
    """Shifts and extents that hold every access to these arrays."""
    rank = arrays[0].rank
    used = [access.subscripts for access in kernel.accesses
            if access.array in arrays] or [(Poly(),) * rank]
    shifts, extents = [], []
    for dimension, indices in enumerate(zip(*used)):
        first = envelope(min, [index.lower() for index in indices])
        shift = Poly() if first == first.positive_part else -first
        extent = envelope(max, [index.upper() for index in indices])
        extent += shift + 1
        if dimension and extent.constant < 0:
            extent -= extent.constant
        shifts.append(shift)
        extents.append(extent)
    return shifts, extents


def lay_out(kernel: Kernel, rng: Random, styles: list[Style]) -> list[Layout]:
    """Gives most arrays the first of `styles`, and the rest any of them."""
    layouts = []
    for array in kernel.arrays:
        rotated = array in kernel.rotated
        group = kernel.rotated if rotated else [array]
        array.written |= rotated
        style = styles[0] if rotated or rng.random() < 0.9 \
            else rng.choice(styles)
        if rotated and style == Style.GLOBAL:
            style = Style.FIXED
        if array.rank == 1 and style in (*ROW_STYLES, *FLAT_STYLES):
            style = Style.VECTOR if style in VECTOR_STYLES else Style.FLAT
        if array.rank == 2 and style == Style.PLANES:
            style = Style.ROWS
        shifts, extents = shape_of(kernel, group)
        least = 1 if style == Style.VARIABLE_LENGTH else 0
        kernel.requirements += [extent - least for extent in extents[1:]]
        if style in ROW_STYLES and kernel.index.unsigned:
            kernel.requirements.append(extents[0])
        layouts.append(
            Layout(array, style, shifts, extents, f"ld{group[0].name}"))
    return layouts


def fix_extents(kernel: Kernel, layouts: list[Layout],
                sizes: dict[str, int]) -> None:
    """Makes the arrays of constant size just large enough for `sizes`."""
    for layout in layouts:
        if layout.style in FIXED_STYLES:
            for d in range(layout.style == Style.FIXED, layout.array.rank):
                fixed = Poly.of(max(1, layout.extents[d].value(sizes)))
                kernel.requirements.append(fixed - layout.extents[d])
                layout.extents[d] = fixed
