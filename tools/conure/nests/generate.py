"""From a seed to a program."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from . import (batches, companions, dense, free, idioms, images, integers,
               irregular, science, stencils, subscripts)
from .builder import Builder
from .layout import (FIXED_STYLES, VECTOR_STYLES, Style, fix_extents,
                     lay_out)
from .spelling import Passing, Pointers, Spelling
from .trials import LARGEST, RECIPES, Sampler

Family = Callable[[Builder], None]
FAMILIES: dict[Family, int] = {
    dense.product: 12,
    dense.contraction: 5,
    dense.triangular_product: 7,
    dense.matrix_vector: 5,
    dense.normalisation: 4,
    dense.solve: 6,
    dense.factorization: 6,
    dense.closure: 3,
    dense.convolution: 8,
    dense.permutation: 4,
    dense.all_pairs: 2,
    dense.rows_by_routine: 4,
    stencils.time_stepping: 8,
    stencils.planes: 3,
    stencils.staggered: 3,
    stencils.temporaries: 4,
    stencils.pipeline: 5,
    stencils.relaxation: 5,
    stencils.chessboard: 3,
    stencils.wavefront: 4,
    stencils.line_sweeps: 4,
    idioms.pixels: 6,
    idioms.search: 3,
    idioms.blocked: 3,
    idioms.strided: 3,
    idioms.collapsed: 2,
    idioms.streaming: 3,
    idioms.packed_triangle: 2,
    idioms.channels: 3,
    science.escape: 3,
    science.work_array: 4,
    science.scatter: 4,
    science.by_length: 2,
    science.repeated_calls: 3,
    science.residual: 5,
    science.symmetric_pairs: 2,
    irregular.arms: 4,
    irregular.resampling: 4,
    irregular.escape: 2,
    irregular.butterflies: 1,
    irregular.rounded: 4,
    batches.structures: 5,
    batches.small_products: 2,
    batches.block_sums: 2,
    batches.unrolled_by_hand: 4,
    batches.block_transform: 3,
    batches.records: 3,
    batches.by_value: 6,
    batches.gates: 3,
    companions.folds: 8,
    companions.partial_sums: 8,
    companions.large_windows: 5,
    images.stages: 8,
    images.interleaved: 5,
    images.samples: 5,
    images.motion: 4,
    images.two_grids: 6,
    images.resize: 4,
    integers.modular: 4,
    integers.widths: 4,
    subscripts.tangles: 12,
    free.free_form: 16,
    free.lifetimes: 10,
}
STYLES = {
    Style.FLAT: 30, Style.LEADING_DIMENSION: 12, Style.VARIABLE_LENGTH: 22,
    Style.FIXED: 14, Style.GLOBAL: 5, Style.ROWS: 7, Style.VECTOR: 7,
    Style.NESTED_VECTOR: 3, Style.PLANES: 6,
}
# As in runtime/kernel.h.
MOST_OPERANDS = 16


@dataclass(frozen=True)
class Program:
    """`source` needs runtime/kernel.h, and can share a file with others."""

    name: str
    family: str
    suffix: str
    source: str


def choose_passing(rng: Random, style: Style, rotates: bool) -> Passing:
    choices = [Passing.ARGUMENTS] * 14
    if not rotates:
        choices += [Passing.RESTRICT] * 3
    if style != Style.VARIABLE_LENGTH:
        choices += [Passing.STRUCTURE] * 3 + [Passing.GLOBALS]
    return rng.choice(choices)


def attempt(name: str, family: Family, rng: Random) -> Program | None:
    """None if no sizes suit the kernel that the family came up with."""
    builder = Builder(rng)
    family(builder)
    kernel = builder.kernel
    if not kernel.rotated and builder.chance(0.08):
        builder.reuse = 0.6
        rng.choice(list(FAMILIES))(builder)
    style, = rng.choices(list(STYLES), list(STYLES.values()))
    layouts = lay_out(kernel, rng,
                      [style, Style.FLAT, Style.LEADING_DIMENSION])
    passing = choose_passing(rng, style, bool(kernel.rotated))
    sampler = Sampler(kernel, layouts, rng)
    largest = sampler.sizes(LARGEST)
    if largest is None or len(kernel.sizes) + len(layouts) > MOST_OPERANDS:
        return None
    fix_extents(kernel, layouts, largest)
    fixed = style in FIXED_STYLES
    constant_sizes = builder.chance(0.3 if fixed else 0.03) and all(
        layout.style != Style.LEADING_DIMENSION for layout in layouts)
    may_overlap = passing != Passing.RESTRICT
    trials = [sampler.trial(largest, False)]
    if constant_sizes:
        trials.append(sampler.trial(largest, may_overlap))
    else:
        for recipe in RECIPES:
            sizes = sampler.sizes(recipe, largest if fixed else None)
            if sizes is not None:
                trials.append(
                    sampler.trial(sizes, recipe.overlap and may_overlap))
    pointers = rng.choice([Pointers.NONE] * 4
                          + [Pointers.ROWS, Pointers.WALKING])
    spelling = Spelling(name, kernel, layouts, trials, passing, pointers,
                        constant_sizes)
    return Program(name, family.__name__,
                   ".cpp" if style in VECTOR_STYLES else ".c",
                   spelling.source())


def generate(seed: int, families: list[str]) -> Program | None:
    """The seed's program, or None if it is of none of these families."""
    rng = Random(seed)
    family, = rng.choices(list(FAMILIES), list(FAMILIES.values()))
    if family.__name__ not in families:
        return None
    while True:
        program = attempt(f"kernel_{seed}", family, rng)
        if program:
            return program
