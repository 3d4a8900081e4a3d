"""Time programs built with -O3, with Conure's peers and with Conure."""

import argparse
import math
import re
import shlex
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from .bench_build import BENCHMARKS, BUILDS, Executable, make
from .bench_limits import print_limits, read_limits
from .bench_report import (BASELINE, OURS, Result, Row, Table, print_report,
                           save_tables)
from .host import (LANGUAGES, Outcome, ToolError, add_host_arguments,
                   positive, progress, run, some_of)


@dataclass
class Runs:
    """What the repetitions of one executable on one input gave."""

    seconds: list[float] = field(default_factory=list)
    outputs: set[tuple[str, str]] = field(default_factory=set)
    failure: str | None = None
    stopped: bool = False


def factor(text: str) -> float:
    if not 1 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("must be more than 1")
    return float(text)


def time_pattern(text: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(text, re.MULTILINE)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    if pattern.groups != 1:
        raise argparse.ArgumentTypeError("needs one group, for the seconds")
    return pattern


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Write a value that starts with a dash as --flags=-DN=100.")
    parser.add_argument(
        "programs", nargs="*", metavar="PROGRAM",
        help="a source file, or the start of a name in benchmarks/ "
        "(default: all of benchmarks/)")
    parser.add_argument(
        "-b", "--builds", type=some_of(BUILDS), default=BUILDS,
        metavar="LIST",
        help=f"some of {','.join(BUILDS)}; {BASELINE} is always built")
    parser.add_argument(
        "-a", "--args", action="append", type=shlex.split, metavar="WORDS",
        help="arguments of the programs, such as small, odd or large; "
        "repeat the option for a table each")
    parser.add_argument(
        "-r", "--repetitions", type=positive, default=3, metavar="N",
        help="runs of each build; the fastest counts (default: %(default)s)")
    parser.add_argument(
        "--flags", type=shlex.split, default=[],
        help="flags for every build, after -O3 -march=native")
    parser.add_argument(
        "--source", action="append", type=Path, default=[], metavar="FILE",
        help="a further source file of every program")
    parser.add_argument(
        "--libs", type=shlex.split, default=["-lm", "-pthread"],
        help="flags for the link (default: -lm -pthread)")
    parser.add_argument(
        "--time-pattern", type=time_pattern, metavar="REGEX",
        default=r"^time +([0-9.eE+-]+)$",
        help="matches the lines in which a program reports its seconds; "
        "without one, wall time counts (default: %(default)s)")
    parser.add_argument(
        "--timeout", type=positive, default=300, metavar="SECONDS",
        help="limit of each compilation and run (default: %(default)s)")
    parser.add_argument(
        "--patience", type=factor, metavar="FACTOR",
        help=f"stop a peer that has run FACTOR times as long as {BASELINE}")
    parser.add_argument(
        "--cache", type=Path, metavar="FOLDER",
        help="keep the builds there, and use those that it has")
    parser.add_argument(
        "--build-only", action="store_true",
        help="fill the cache, and time nothing")
    parser.add_argument(
        "--json", type=Path, metavar="FILE", help="save the results there")
    parser.add_argument(
        "--limits", type=read_limits, metavar="FILE",
        help="counts of the programs' work on their default input: "
        "show their share of the machine's limit")
    add_host_arguments(parser)
    options = parser.parse_args()
    if options.build_only and not options.cache:
        parser.error("--build-only needs --cache")
    if options.limits and (options.args or OURS not in options.builds):
        parser.error(f"--limits needs the default input and {OURS}'s build")
    return options


def find_programs(name: str) -> list[Path]:
    if Path(name).is_file():
        return [Path(name).absolute()]
    paths = sorted(BENCHMARKS.glob("*")) + sorted(BENCHMARKS.glob("apps/*"))
    found = [path for path in paths if path.suffix in LANGUAGES
             and str(path.relative_to(BENCHMARKS)).startswith(name)]
    if not found:
        raise ToolError(f"{name}: no such file or benchmark")
    return found


def seconds_of(outcome: Outcome, pattern: re.Pattern[str]) -> float:
    reported = pattern.findall(f"{outcome.stderr}\n{outcome.stdout}")
    try:
        seconds = sum(map(float, reported))
    except ValueError as error:
        raise ToolError(f"a program's time is unreadable: {error}") from None
    if not reported:
        return outcome.wall_seconds
    if not 0 < seconds < math.inf:
        raise ToolError(f"a program reports a time of {seconds} s")
    return seconds


def run_interleaved(executables: dict[str, Executable], arguments: list[str],
                    options: argparse.Namespace) -> dict[str, Runs]:
    """Builds that are the same file share their runs."""
    files = {made.path: Runs() for made in executables.values() if made.path}
    essential = {made.path for build, made in executables.items()
                 if build in (BASELINE, OURS)}
    pattern, peer_limit = options.time_pattern, options.timeout
    for _ in range(options.repetitions):
        for path, record in files.items():
            if record.failure or record.stopped:
                continue
            limit = options.timeout if path in essential else peer_limit
            outcome = run([options.cache / path, *arguments], limit)
            if outcome.status is None and limit < options.timeout:
                record.stopped = True
                continue
            if path == executables[BASELINE].path and options.patience:
                peer_limit = options.patience * outcome.wall_seconds
            record.failure = outcome.failure
            record.seconds.append(seconds_of(outcome, pattern))
            record.outputs.add((pattern.sub("", outcome.stdout),
                                pattern.sub("", outcome.stderr)))
    return {build: files.get(made.path, Runs(failure=made.failure))
            for build, made in executables.items()}


def measure(name: str, executables: dict[str, Executable],
            arguments: list[str], options: argparse.Namespace) -> Row:
    runs = run_interleaved(executables, arguments, options)
    baseline = runs[BASELINE]
    if len(baseline.outputs) > 1:
        baseline.failure = "prints something else on each run"
    at_least = min(baseline.seconds, default=0.0) * (options.patience or 0.0)
    return Row(name, {
        build: Result(
            seconds=min(record.seconds, default=at_least),
            stopped=record.stopped and not record.seconds,
            compile_seconds=executables[build].compile_seconds,
            same_output=record.outputs == baseline.outputs,
            failure=record.failure)
        for build, record in runs.items()})


def compare(options: argparse.Namespace) -> bool:
    builds = [build for build in BUILDS
              if build == BASELINE or build in options.builds]
    programs = [program for name in options.programs or [""]
                for program in find_programs(name)]
    made = [{build: make(build, program, options.cache, options)
             for build in builds} for program in programs]
    if options.build_only:
        return not any(executables[build].failure for executables in made
                       for build in builds if build in (BASELINE, OURS))
    tables = [Table(arguments, []) for arguments in options.args or [[]]]
    for number, (program, executables) in enumerate(zip(programs, made), 1):
        for table in tables:
            row = measure(program.stem, executables, table.arguments, options)
            table.rows.append(row)
            label = " ".join([program.stem, *table.arguments])
            progress(f"[{number}/{len(programs)}] {label}: {row.summary()}")
    print_report(builds, tables)
    if options.limits:
        print_limits(options.limits, tables[0])
    if options.json:
        save_tables(tables, options.json)
    return all(row.passed for table in tables for row in table.rows)


def main() -> bool:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        options.cache = Path(options.cache or folder).absolute()
        options.cache.mkdir(parents=True, exist_ok=True)
        return compare(options)
