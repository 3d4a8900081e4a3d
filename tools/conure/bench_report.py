"""The benchmark runner's results, and the tables that show them."""

import json
import shlex
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

from .table import print_table

BASELINE = "O3"
OURS = "conure"


@dataclass(frozen=True)
class Result:
    """A peer that was `stopped` takes more than `seconds`."""

    seconds: float
    stopped: bool
    compile_seconds: float
    same_output: bool
    failure: str | None


@dataclass(frozen=True)
class Row:
    """One program on one input, in every build."""

    program: str
    results: dict[str, Result]

    @property
    def passed(self) -> bool:
        """A peer may fail or round differently; -O3 and Conure may not."""
        return all(result.same_output and not result.failure
                   for build, result in self.results.items()
                   if build in (BASELINE, OURS))

    def usable(self, build: str) -> bool:
        result = self.results[build]
        return (not result.failure and not self.results[BASELINE].failure
                and (result.same_output or build != OURS))

    def speedup(self, build: str) -> float | None:
        if not self.usable(build):
            return None
        return self.results[BASELINE].seconds / self.results[build].seconds

    def best_peer(self) -> str:
        return max((build for build in self.results if build != OURS),
                   key=lambda build: self.speedup(build) or 0.0)

    def over_best_peer(self) -> float | None:
        ours, best = self.speedup(OURS), self.speedup(self.best_peer())
        return ours / best if ours and best else None

    def compile_ratio(self, build: str) -> float | None:
        if not self.usable(build):
            return None
        return (self.results[build].compile_seconds
                / self.results[BASELINE].compile_seconds)

    def speedup_cell(self, build: str) -> str:
        result = self.results[build]
        if build == OURS and not result.failure and not result.same_output:
            return "WRONG"
        differs = self.usable(build) and not result.same_output
        mark = "<" if result.stopped else "~" * differs
        return mark + ratio_cell(self.speedup(build))

    def summary(self) -> str:
        if self.results[BASELINE].failure:
            return "failed"
        return ", ".join(
            f"{build} {result.seconds:.3g} s" if build == BASELINE
            else f"{build} {self.speedup_cell(build)}"
            for build, result in self.results.items())


@dataclass(frozen=True)
class Table:
    """Every program on one input."""

    arguments: list[str]
    rows: list[Row]


def save_tables(tables: list[Table], path: Path) -> None:
    path.write_text(json.dumps(list(map(asdict, tables)), indent=1) + "\n")


def ratio_cell(ratio: float | None) -> str:
    return "-" if ratio is None else f"{ratio:.2f}"


def mean_cell(rows: list[Row], ratio: Callable[[Row], float | None]) -> str:
    known = [value for value in map(ratio, rows) if value is not None]
    return ratio_cell(geometric_mean(known) if known else None)


def print_speed(others: list[str], table: Table) -> None:
    rows, arguments = table.rows, table.arguments
    lines = [["program", f"{BASELINE}, s", *others]]
    for row in rows:
        seconds = row.results[BASELINE].seconds
        lines.append([row.program,
                      f"{seconds:.3g}" if row.usable(BASELINE) else "-",
                      *map(row.speedup_cell, others)])
    lines.append(["geometric mean", "", *(
        "<" * any(row.results[build].stopped for row in rows)
        + mean_cell(rows, lambda row: row.speedup(build))
        for build in others)])
    if OURS in others and len(others) > 1:
        lines[0] += ["best peer", "over best peer"]
        for line, row in zip(lines[1:], rows):
            line += [row.best_peer(), ratio_cell(row.over_best_peer())]
        lines[-1] += [
            mean_cell(rows, lambda row: row.speedup(row.best_peer())),
            mean_cell(rows, Row.over_best_peer)]
    label = f" ({shlex.join(arguments)})" if arguments else ""
    print_table(f"Speed as a multiple of -O3's{label}", lines)
    if any(cell.startswith("~") for line in lines for cell in line[1:]):
        print("\n~ The output differs from -O3's.")
    for row in rows:
        for build, result in row.results.items():
            if result.failure:
                print(f"{row.program}, {build}: {result.failure}")


def print_compile_time(others: list[str], rows: list[Row]) -> None:
    lines = [["program", f"{BASELINE}, s", *others]]
    lines += [[row.program, f"{row.results[BASELINE].compile_seconds:.2f}",
               *(ratio_cell(row.compile_ratio(build)) for build in others)]
              for row in rows]
    lines.append(["geometric mean", "", *(
        mean_cell(rows, lambda row: row.compile_ratio(build))
        for build in others)])
    print_table("Compile time as a multiple of -O3's", lines)


def print_report(builds: list[str], tables: list[Table]) -> None:
    others = [build for build in builds if build != BASELINE]
    for table in tables:
        print_speed(others, table)
    print_compile_time(others, tables[0].rows)
    if OURS in builds:
        verdicts = [row.passed for table in tables for row in table.rows]
        print(f"\nConure's output is exactly -O3's in {sum(verdicts)} of "
              f"{len(verdicts)} cases.")
