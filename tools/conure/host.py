"""The compilers that load the plugin, and how to run them."""

import argparse
import os
import resource
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PRIMARY_VERSION = 22


class ToolError(Exception):
    """A fault in the input or the environment, reported in one line."""


@dataclass(frozen=True)
class Language:
    llvm_driver: str
    gnu_driver: str
    writes_modules: bool = False


C = Language("clang", "gcc")
CXX = Language("clang++", "g++")
FORTRAN = Language("flang", "gfortran", writes_modules=True)
LANGUAGES = {
    ".c": C,
    ".cc": CXX,
    ".cpp": CXX,
    ".cxx": CXX,
    ".f": FORTRAN,
    ".f90": FORTRAN,
}


def language_of(source: Path) -> Language:
    if source.suffix.lower() not in LANGUAGES:
        raise ToolError(f"{source}: not a C, C++ or Fortran source file")
    return LANGUAGES[source.suffix.lower()]


def mllvm(*options: str) -> list[str]:
    return [word for option in options for word in ("-mllvm", option)]


@dataclass(frozen=True)
class Host:
    """One version of LLVM, and the plugin that was built for it."""

    version: int
    plugin: Path

    def driver(self, language: Language) -> str:
        return f"{language.llvm_driver}-{self.version}"

    def plugin_flags(self) -> list[str]:
        if not self.plugin.is_file():
            raise ToolError(f"{self.plugin}: no such plugin; build it first")
        flags = [f"-fpass-plugin={self.plugin}"]
        # Older drivers parse -mllvm options before they load pass plugins.
        if self.version < PRIMARY_VERSION:
            flags.append(f"-fplugin={self.plugin}")
        return flags + mllvm("-polly")


def add_host_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--llvm", type=int, default=PRIMARY_VERSION, metavar="VERSION",
        help="major version of the host (default: %(default)s)")
    parser.add_argument(
        "--plugin", type=Path, metavar="FILE",
        help="default: lib/LLVMPolly.so in build/, or in build-VERSION/ "
        "for an older host")
    parser.add_argument(
        "--plugin-flags", type=shlex.split, default=[], metavar="FLAGS",
        help="compiler flags for the build with the plugin alone")


def host_from(options: argparse.Namespace) -> Host:
    primary = options.llvm == PRIMARY_VERSION
    build = ROOT / ("build" if primary else f"build-{options.llvm}")
    plugin: Path = options.plugin or build / "lib" / "LLVMPolly.so"
    return Host(options.llvm, plugin.resolve())


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def some_of(names: list[str]) -> Callable[[str], list[str]]:
    """An argument type: some of `names`, joined by commas."""
    def parse(text: str) -> list[str]:
        for name in text.split(","):
            if name not in names:
                raise argparse.ArgumentTypeError(
                    f"'{name}' is none of {', '.join(names)}")
        return text.split(",")
    return parse


@dataclass(frozen=True)
class Outcome:
    """How a command ended. `status` is None if it was stopped as too slow."""

    status: int | None
    stdout: str
    stderr: str
    wall_seconds: float
    cpu_seconds: float

    @property
    def failure(self) -> str | None:
        if self.status is None:
            return "time-out"
        if self.status < 0:
            return signal.Signals(-self.status).name
        return f"exit status {self.status}" if self.status else None


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Sequence[str | Path], timeout: float) -> Outcome:
    cpu_start, wall_start = children_cpu_seconds(), time.perf_counter()
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, encoding="utf-8",
            errors="backslashreplace", process_group=0)
    except FileNotFoundError:
        raise ToolError(f"{command[0]} is not installed") from None
    try:
        stdout, stderr = process.communicate(timeout=timeout)
        status: int | None = process.returncode
    except subprocess.TimeoutExpired:
        stdout, stderr, status = "", "", None
    finally:
        # The whole group: a compiler driver does its work in children.
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
    return Outcome(status, stdout, stderr, time.perf_counter() - wall_start,
                   children_cpu_seconds() - cpu_start)


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def exit_with(main: Callable[[], bool]) -> None:
    """Exit with 0 if all is well, 1 if a check fails and 2 on bad input."""
    try:
        sys.exit(0 if main() else 1)
    except (ToolError, OSError) as error:
        progress(f"{Path(sys.argv[0]).name}: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
