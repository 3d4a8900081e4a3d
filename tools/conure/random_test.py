"""Compare random loop nests, built with and without Conure, bit for bit."""

import argparse
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, cycle, islice, product
from pathlib import Path

from .csmith import CsmithComparer
from .differential import Comparer, KernelComparer, Verdict, read_program
from .host import (add_host_arguments, host_from, mllvm, positive, progress,
                   some_of)
from .nests.generate import FAMILIES, Program, generate
from .table import print_table

KERNELS_PER_FILE = 20
FORCED = mllvm("-polly-process-unprofitable")
MODES: dict[str, list[str]] = {
    "forced": FORCED,
    "default": [],
    # Small sizes then span many cache tiles, packed panels and time tiles.
    "small-caches": FORCED + mllvm("-polly-target-1st-cache-level-size=1024",
                                   "-polly-target-2nd-cache-level-size=4096"),
}
UNDEFINED_BEHAVIOUR = ["-fsanitize=undefined", "-fsanitize-trap=undefined"]


def parse_arguments() -> argparse.Namespace:
    families = [family.__name__ for family in FAMILIES]
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Each file of kernels takes the next pair of mode and "
        "architecture. Write a value that starts with a dash as --flags=-g.")
    parser.add_argument(
        "reproducers", nargs="*", type=Path, metavar="FILE",
        help="run these saved kernels instead of new ones")
    parser.add_argument(
        "-s", "--seed", type=positive, default=1,
        help="of the first kernel; the others follow (default: %(default)s)")
    parser.add_argument(
        "-n", "--count", type=positive, default=100,
        help="number of kernels (default: %(default)s)")
    parser.add_argument(
        "--families", type=some_of(families), default=families,
        metavar="LIST", help=f"some of {', '.join(families)}")
    parser.add_argument(
        "--csmith", action="store_true",
        help="test whole programs from Csmith instead of kernels")
    parser.add_argument(
        "--modes", type=some_of(list(MODES)), default=["forced"],
        metavar="LIST", help=f"some of {', '.join(MODES)} (default: forced)")
    parser.add_argument(
        "--march", type=lambda text: text.split(","), default=["native"],
        metavar="LIST", help="such as x86-64,x86-64-v3 (default: native)")
    parser.add_argument(
        "--flags", type=shlex.split, default=[], help="for both builds")
    parser.add_argument(
        "--min-new-code", type=int, default=1, metavar="PERCENT",
        help="fail if fewer kernels run new code (default: %(default)s)")
    parser.add_argument(
        "--timeout", type=positive, default=60, metavar="SECONDS",
        help="processor time of each compilation (default: %(default)s)")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("random-failures"),
        metavar="FOLDER", help="for reproducers (default: %(default)s)")
    parser.add_argument(
        "-v", "--verbose", action="store_true",
        help="name the kernels that never ran new code")
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--print", action="store_true",
        help="print the kernels and do not run them")
    action.add_argument(
        "--sanitize", action="store_true",
        help="test the generator: use UBSan in place of the plugin")
    add_host_arguments(parser)
    return parser.parse_args()


def programs_of(options: argparse.Namespace,
                comparer: Comparer) -> Iterator[Program]:
    if isinstance(comparer, CsmithComparer):
        return islice(comparer.programs(options.seed), options.count)
    return islice(filter(None, (generate(seed, options.families)
                                for seed in count(options.seed))),
                  options.count)


def files_of(options: argparse.Namespace,
             comparer: Comparer) -> Iterator[list[Program]]:
    if options.reproducers:
        yield from ([read_program(path)] for path in options.reproducers)
        return
    per_file = 1 if options.csmith else KERNELS_PER_FILE
    pending: dict[str, list[Program]] = defaultdict(list)
    for program in programs_of(options, comparer):
        pending[program.suffix].append(program)
        if len(pending[program.suffix]) == per_file:
            yield pending.pop(program.suffix)
    yield from pending.values()


def flags_of(options: argparse.Namespace, mode: str,
             march: str) -> tuple[list[str], list[str]]:
    """Those of both builds, and those of the build under test."""
    own = UNDEFINED_BEHAVIOUR if options.sanitize else (
        host_from(options).plugin_flags() + MODES[mode]
        + mllvm("-polly-codegen-emit-rtc-print", "-polly-codegen-verify")
        + options.plugin_flags)
    return [f"-march={march}", *options.flags], own


def save_reproducer(comparer: Comparer, program: Program,
                    options: argparse.Namespace, mode: str,
                    march: str) -> None:
    path = options.output / f"{program.name}{program.suffix}"
    options.output.mkdir(parents=True, exist_ok=True)
    path.write_text(comparer.source_of([program]), encoding="utf-8")
    common, own = flags_of(options, mode, march)
    replay = ["tools/random-test", str(path), f"--modes={mode}",
              f"--march={march}", f"--llvm={options.llvm}",
              f"--plugin={comparer.host.plugin}"]
    replay += [f"--{name}={shlex.join(words)}" for name, words in (
        ("flags", options.flags), ("plugin-flags", options.plugin_flags))
        if words]
    replay += ["--sanitize"] * options.sanitize + ["--csmith"] * options.csmith
    build = [*comparer.compiler(path, common + own), "-c"]
    print(f"  replay:  {shlex.join(replay)}\n  compile: {shlex.join(build)}",
          flush=True)


def campaign(options: argparse.Namespace, comparer: Comparer) -> list[Verdict]:
    verdicts: list[Verdict] = []
    for programs, (mode, march) in zip(
            files_of(options, comparer),
            cycle(product(options.modes, options.march))):
        for verdict in comparer.compare(programs,
                                        *flags_of(options, mode, march)):
            verdicts.append(verdict)
            label = (f"{verdict.program.name} ({verdict.program.family}, "
                     f"{mode}, {march})")
            if verdict.failure:
                print(f"FAIL {label}: {verdict.failure}", flush=True)
                if not options.reproducers:
                    save_reproducer(comparer, verdict.program, options, mode,
                                    march)
            elif verdict.host_fault:
                print(f"{label}: only the build without the plugin is wrong: "
                      f"{verdict.host_fault}", flush=True)
            elif options.verbose and not verdict.ran_new_code:
                print(f"{label}: " + ("the check always failed"
                                      if verdict.rewritten else "left alone"))
        progress(f"[{len(verdicts)}/"
                 f"{len(options.reproducers) or options.count}] "
                 f"{tally(verdicts)[-1]} failed")
    return verdicts


def tally(verdicts: list[Verdict]) -> list[int]:
    return [len(verdicts), sum(v.rewritten for v in verdicts),
            sum(v.ran_new_code for v in verdicts),
            sum(v.failure is not None for v in verdicts)]


def print_summary(verdicts: list[Verdict]) -> None:
    families = defaultdict(list)
    for verdict in verdicts:
        families[verdict.program.family].append(verdict)
    print_table("Kernels by family", [
        ["family", "kernels", "rewritten", "ran new code", "failed"],
        *([family, *map(str, tally(families[family]))]
          for family in sorted(families))])
    miscompiled = sum(v.host_fault is not None for v in verdicts)
    print("\n{} kernels, {} rewritten, {} ran new code, {} failed".format(
        *tally(verdicts))
        + f", {miscompiled} miscompiled by -O3 alone" * bool(miscompiled))


def main() -> bool:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        comparer = (CsmithComparer if options.csmith else KernelComparer)(
            host_from(options), Path(folder), options.timeout)
        if options.print:
            print(comparer.source_of(list(programs_of(options, comparer))),
                  end="")
            return True
        verdicts = campaign(options, comparer)
    print_summary(verdicts)
    total, _, ran_new_code, failed = tally(verdicts)
    if (100 * ran_new_code < options.min_new_code * total
            and not options.sanitize):
        print(f"FAIL: under {options.min_new_code}% of them ran new code")
        return False
    return not failed
