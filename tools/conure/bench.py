"""Time programs built with -O3, with Conure's peers and with Conure."""

import argparse
import math
import re
import shlex
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from .bench_report import BASELINE, OURS, Result, Row, print_report
from .host import (LANGUAGES, ROOT, Outcome, ToolError, add_host_arguments,
                   host_from, language_of, mllvm, positive, progress, run,
                   some_of)

BENCHMARKS = ROOT / "benchmarks"
GRAPHITE = "graphite"
PEER_FLAGS = {
    "polly": mllvm("-polly"),
    "polly-tuned": mllvm("-polly", "-polly-vectorizer=stripmine",
                         "-polly-invariant-load-hoisting"),
    "polly-early": mllvm("-polly", "-polly-position=early"),
    GRAPHITE: ["-floop-nest-optimize"],
}
BUILDS = [BASELINE, *PEER_FLAGS, OURS]


@dataclass
class Executable:
    path: Path
    compile_seconds: float = 0.0
    failure: str | None = None


@dataclass
class Runs:
    """What the repetitions of one executable on one input gave."""

    seconds: list[float] = field(default_factory=list)
    outputs: set[tuple[str, str]] = field(default_factory=set)
    failure: str | None = None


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
    add_host_arguments(parser)
    return parser.parse_args()


def find_programs(name: str) -> list[Path]:
    if Path(name).is_file():
        return [Path(name).absolute()]
    found = [path for path in sorted(BENCHMARKS.iterdir())
             if path.name.startswith(name) and path.suffix in LANGUAGES]
    if not found:
        raise ToolError(f"{name}: no such file or benchmark")
    return found


def compiler(build: str, source: Path,
             options: argparse.Namespace) -> list[str | Path]:
    host, language = host_from(options), language_of(source)
    driver = (language.gnu_driver if build == GRAPHITE
              else host.driver(language))
    own = (host.plugin_flags() + options.plugin_flags if build == OURS
           else PEER_FLAGS.get(build, []))
    return [driver, "-O3", "-march=native", f"-I{BENCHMARKS}",
            *options.flags, *own]


def make(build: str, program: Path, folder: Path,
         options: argparse.Namespace) -> Executable:
    executable = Executable(folder / build)

    def step(command: list[str | Path]) -> float:
        if executable.failure:
            return 0.0
        outcome = run(command, options.timeout)
        if outcome.failure:
            executable.failure = f"does not build ({outcome.failure})"
            progress(f"{shlex.join(map(str, command))}\n{outcome.stderr}")
        return outcome.cpu_seconds

    objects: list[Path] = []
    for source in [*options.source, program]:
        objects.append(folder / f"{build}.{len(objects)}.o")
        executable.compile_seconds += step(
            [*compiler(build, source, options), "-c", source.absolute(),
             "-o", objects[-1]])
    step([*compiler(build, program, options), *objects, *options.libs,
          "-o", executable.path])
    return executable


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
    runs = {build: Runs(failure=executable.failure)
            for build, executable in executables.items()}
    pattern = options.time_pattern
    for _ in range(options.repetitions):
        for build, record in runs.items():
            if record.failure:
                continue
            outcome = run([executables[build].path, *arguments],
                          options.timeout)
            record.failure = outcome.failure
            record.seconds.append(seconds_of(outcome, pattern))
            record.outputs.add((pattern.sub("", outcome.stdout),
                                pattern.sub("", outcome.stderr)))
    return runs


def measure(name: str, executables: dict[str, Executable],
            arguments: list[str], options: argparse.Namespace) -> Row:
    runs = run_interleaved(executables, arguments, options)
    baseline = runs[BASELINE]
    if len(baseline.outputs) > 1:
        baseline.failure = "prints something else on each run"
    return Row(name, {
        build: Result(
            seconds=min(record.seconds, default=math.inf),
            compile_seconds=executables[build].compile_seconds,
            same_output=record.outputs == baseline.outputs,
            failure=record.failure)
        for build, record in runs.items()})


def main() -> bool:
    options = parse_arguments()
    builds = [build for build in BUILDS
              if build == BASELINE or build in options.builds]
    programs = [program for name in options.programs or [""]
                for program in find_programs(name)]
    inputs: list[list[str]] = options.args or [[]]
    tables: list[list[Row]] = [[] for _ in inputs]
    for number, program in enumerate(programs, start=1):
        with tempfile.TemporaryDirectory() as folder:
            prefix = f"[{number}/{len(programs)}] {program.stem}"
            progress(f"{prefix}: building")
            executables = {build: make(build, program, Path(folder), options)
                           for build in builds}
            for arguments, rows in zip(inputs, tables):
                rows.append(
                    measure(program.stem, executables, arguments, options))
                progress(f"{' '.join([prefix, *arguments])}: "
                         f"{rows[-1].summary()}")
    print_report(builds, list(zip(inputs, tables)))
    return all(row.passed for rows in tables for row in rows)
