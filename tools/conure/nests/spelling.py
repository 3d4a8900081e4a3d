"""Writes a kernel, and the table from which the driver runs it, as C."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from .kernel import END_OF_ROUTINE, Access, Kernel, Loop, Routine
from .layout import VECTOR_STYLES, Layout, Style
from .polynomial import Poly
from .trials import Trial
from .values import literal


class Passing(Enum):
    ARGUMENTS = auto()
    RESTRICT = auto()
    STRUCTURE = auto()
    GLOBALS = auto()


class Pointers(Enum):
    NONE = auto()
    ROWS = auto()
    WALKING = auto()


@dataclass(frozen=True)
class Parameter:
    name: str
    # With {} in place of the name.
    declarator: str
    value: str
    by_reference: bool = False


def indented(lines: list[str]) -> list[str]:
    depth, result = 0, []
    for line in lines:
        depth -= line.startswith("}")
        result.append("  " * depth + line)
        depth += line.endswith("{")
    return result


def braced(items: list[int]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


@dataclass
class Spelling:
    name: str
    kernel: Kernel
    layouts: list[Layout]
    trials: list[Trial]
    passing: Passing
    pointers: Pointers
    constant_sizes: bool

    def layout_of(self, access: Access) -> Layout:
        return self.layouts[self.kernel.arrays.index(access.array)]

    def shifted(self, access: Access) -> list[Poly]:
        return list(map(Poly.__add__, access.subscripts,
                        self.layout_of(access).shifts))

    def has_row_pointer(self, access: Access, loop: Loop) -> bool:
        """Only if the row exists even where the access is not reached."""
        outer = {variable for other in access.loops[:-1]
                 for variable in other.counter.variables}
        return (self.pointers != Pointers.NONE
                and access.loops[-1:] == (loop,)
                and self.layout_of(access).style == Style.FLAT
                and access.array.present == Poly.of(1)
                and all(variable in outer or not variable.limits
                        for index in access.subscripts[:-1]
                        for variable in index.variables))

    def open_loop(self, loop: Loop, cells: list[str]) -> list[str]:
        """Also respells the `cells` that the loop reaches by a pointer."""
        lines, header = [], loop.header
        for number, access in enumerate(self.kernel.accesses):
            if not self.has_row_pointer(access, loop):
                continue
            layout, pointer = self.layout_of(access), f"at{number}"
            *row, column = self.shifted(access)
            lines.append(f"{layout.element} *{pointer} = {access.array.name}"
                         f" + ({layout.offset([*row, Poly()])});")
            if (self.pointers == Pointers.WALKING and column == loop.counter
                    and loop.lower == Poly() and loop.step == 1
                    and loop.is_whole):
                header += f", {pointer}++"
                column = Poly()
            cells[number] = f"{pointer}[{column}]"
        return [*lines, header + ") {"]

    def functions(self, formals: str) -> str:
        """The routines, and then the kernel that calls them."""
        accesses = self.kernel.accesses
        cells = [self.layout_of(access).cell(self.shifted(access))
                 for access in accesses]
        routines: list[str] = []
        lines = kernel = [f"KERNEL void {self.name}({formals}) {{"]
        for number, item in enumerate(self.kernel.body):
            if isinstance(item, Routine):
                head, call = self.routine(number, item, formals)
                kernel.append(call)
                routines.append(head)
                lines = routines
            elif isinstance(item, Loop):
                lines += self.open_loop(item, cells)
            elif item == END_OF_ROUTINE:
                routines.append("}")
                lines = kernel
            else:
                lines.append(item)

        def spelled(match: re.Match[str]) -> str:
            access = accesses[int(match[1])]
            member = f".m{access.member}" * (access.member is not None)
            return re.sub(r"@(\d+)@", spelled, cells[int(match[1])]) + member

        return re.sub(r"@(\d+)@", spelled,
                      "\n".join([*routines, *kernel, "}"]))

    def routine(self, number: int, routine: Routine,
                formals: str) -> tuple[str, str]:
        """Its head, and a call. It takes all that the kernel takes."""
        name = f"{self.name}_part{number}"
        actuals = (["state"] if self.passing == Passing.STRUCTURE
                   else [] if self.passing == Passing.GLOBALS
                   else [p.name for p in self.parameters()])
        declared = [formals] * bool(actuals) + [
            f"{self.kernel.index.counter} {each}" for each in routine.counters]
        actuals += map(str, routine.counters)
        return (f"void {name}({', '.join(declared)}) {{",
                f"{name}({', '.join(actuals)});")

    def parameters(self) -> list[Parameter]:
        arithmetic = self.kernel.arithmetic
        alpha = literal(0.45 if arithmetic.is_float else 3, arithmetic)
        result = [Parameter(name, f"{self.kernel.index.size} {{}}",
                            f"({self.kernel.index.size})call->sizes[{number}]")
                  for number, name in enumerate(self.trials[0].sizes)
                  if not self.constant_sizes]
        result.append(
            Parameter("alpha", f"{arithmetic.name} {{}}", alpha.text))
        qualifier = "__restrict " * (self.passing == Passing.RESTRICT)
        return result + [
            Parameter(layout.array.name, layout.declaration("{}", qualifier),
                      layout.initial_value(number),
                      layout.style in VECTOR_STYLES)
            for number, layout in enumerate(self.layouts)
            if layout.style != Style.GLOBAL]

    def interface(self) -> tuple[list[str], str, list[str]]:
        """Declarations, the kernel's parameter list, and how to call it."""
        parameters = self.parameters()
        variables = [p.declarator.format(p.name) for p in parameters]
        if self.passing == Passing.GLOBALS:
            return ([f"{variable};" for variable in variables], "void",
                    [*(f"{p.name} = {p.value};" for p in parameters),
                     f"{self.name}();"])
        if self.passing == Passing.STRUCTURE:
            structure = f"struct {self.name}_state"
            return ([structure + " {", *(f"{v};" for v in variables), "};"],
                    f"{structure} *state",
                    [f"{structure} whole, *state = &whole;",
                     *(f"{p.name} = {p.value};" for p in parameters),
                     f"{self.name}(state);"])
        formals = [p.declarator.format("&" * p.by_reference + p.name)
                   for p in parameters]
        return ([], ", ".join(formals),
                [*(f"{v} = {p.value};" for v, p in zip(variables, parameters)),
                 f"{self.name}({', '.join(p.name for p in parameters)});"])

    def qualified(self, text: str, in_function: bool) -> str:
        """Respells the names that are constants, members or globals."""
        names = {layout.array.name: f"{self.name}_{layout.array.name}"
                 for layout in self.layouts if layout.style == Style.GLOBAL}
        if self.constant_sizes:
            names |= {name: f"(({self.kernel.index.size}){value})"
                      for name, value in self.trials[0].sizes.items()}
        for parameter in self.parameters():
            if self.passing == Passing.GLOBALS:
                names[parameter.name] = f"{self.name}_{parameter.name}"
            elif self.passing == Passing.STRUCTURE and in_function:
                names[parameter.name] = f"state->{parameter.name}"
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)

    def table(self) -> list[str]:
        lines = [f"static const struct array {self.name}_arrays[] = {{"]
        for array in self.kernel.arrays:
            lines.append(
                f'{{"{array.name}", {array.type.bits // 8}, '
                f"{array.type.is_float:d}, {array.written:d}}},")
        lines += ["};", f"static const struct trial {self.name}_trials[] = {{"]
        for trial in self.trials:
            lines.append(
                f"{{{braced([*trial.sizes.values()])}, {braced(trial.counts)},"
                f" {', '.join(map(str, trial.overlap))}}},")
        return [*lines, "};",
                f"DESCRIBE({self.name}, {len(self.trials[0].sizes)});"]

    def source(self) -> str:
        declarations, formals, call = self.interface()
        for number, layout in enumerate(self.layouts):
            if layout.style == Style.GLOBAL:
                name, given = layout.array.name, f"call->arrays[{number}]"
                declarations.append(f"{layout.declaration(name)};")
                call.insert(0, f"memcpy({name}, {given}, sizeof {name});")
                if layout.array.written:
                    call.append(f"memcpy({given}, {name}, sizeof {name});")
        functions = [self.functions(formals),
                     f"ENTRY({self.name}) {{", *call, "}"]
        text = (self.qualified("\n".join(declarations), False) + "\n"
                + self.qualified("\n".join(functions), True))
        return "\n".join(indented(text.splitlines() + self.table())) + "\n"
