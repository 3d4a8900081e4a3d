"""How near each program comes to the least time that its work allows."""

import argparse
import math
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .bench_report import OURS, Row, Table
from .table import print_table


@dataclass(frozen=True, order=True)
class Limit:
    seconds: float
    work: str


def read_limits(name: str) -> dict[str, Limit]:
    """An argument type: a file such as benchmarks/apps/limits.toml."""
    try:
        data = tomllib.loads(Path(name).read_text())
        rates = data["rates"]
        return {program: max(Limit(math.prod(count) / rates[work], work)
                             for work, count in counts.items())
                for program, counts in data["programs"].items()}
    except KeyError as error:
        raise argparse.ArgumentTypeError(f"{name} lacks {error}") from None
    except (ValueError, TypeError, AttributeError, ArithmeticError) as error:
        raise argparse.ArgumentTypeError(f"{name}: {error}") from None


def print_limits(limits: dict[str, Limit], table: Table) -> None:
    def share(row: Row, build: str = OURS) -> float:
        return limits[row.program].seconds / row.results[build].seconds

    lines = [["program", "bound by", "limit, s", "best peer", OURS]]
    rows = [row for row in table.rows if row.program in limits and row.passed]
    for row in sorted(rows, key=share):
        limit = limits[row.program]
        lines.append([row.program, limit.work, f"{limit.seconds:.3g}",
                      f"{share(row, row.best_peer()):.0%}",
                      f"{share(row):.0%}"])
    print_table("Share of the limit, furthest first", lines)
