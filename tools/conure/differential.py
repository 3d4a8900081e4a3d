"""Builds kernels in two ways, runs both builds and compares what they did."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from .host import C, Host, Outcome, ToolError, language_of, run
from .nests.generate import Program

RUNTIME = Path(__file__).resolve().parent / "runtime"
# The driver limits each kernel by itself; this only catches a stuck driver.
DRIVER_TIMEOUT = 3600


@dataclass(frozen=True)
class Verdict:
    program: Program
    failure: str | None
    rewritten: bool = False
    ran_new_code: bool = False


def source_of(programs: list[Program]) -> str:
    return "\n".join(['#include "prelude.h"',
                      *(program.source for program in programs)])


def read_program(path: Path) -> Program:
    """Reads back a reproducer, which may have been edited."""
    source = path.read_text(encoding="utf-8", errors="replace")
    names = re.findall(r"^DESCRIBE\((\w+),", source, re.MULTILINE)
    if len(names) != 1:
        raise ToolError(f"{path}: needs exactly one DESCRIBE line")
    return Program(names[0], "replayed", path.suffix, source)


def first_error(outcome: Outcome) -> str:
    lines = [line for line in outcome.stderr.splitlines()
             if re.search("error|Assert|ERROR", line)]
    return lines[0] if lines else str(outcome.failure)


class Comparer:
    def __init__(self, host: Host, folder: Path, timeout: int) -> None:
        self.host, self.folder, self.timeout = host, folder, timeout
        self.driver = folder / "driver"
        self.require([host.driver(C), "-O2", "-rdynamic",
                      str(RUNTIME / "driver.c"), "-o", str(self.driver)],
                     timeout)

    @staticmethod
    def require(command: list[str], timeout: int) -> Outcome:
        outcome = run(command, timeout)
        if outcome.failure:
            raise ToolError(f"{shlex.join(command)}: {outcome.failure}\n"
                            f"{outcome.stderr}")
        return outcome

    def compiler(self, source: Path, flags: list[str]) -> list[str]:
        return [self.host.driver(language_of(source)), "-O3", "-w", "-fPIC",
                f"-I{RUNTIME}", *flags, str(source)]

    def compare(self, programs: list[Program], common: list[str],
                own: list[str]) -> list[Verdict]:
        """`own` are the flags that only the second build gets."""
        source = self.folder / f"kernels{programs[0].suffix}"
        source.write_text(source_of(programs), encoding="utf-8")
        reference, subject = (str(self.folder / name)
                              for name in ("reference.so", "subject.so"))
        link = ["-shared", "-lm", "-o"]
        built = run([*self.compiler(source, common + own), *link, subject],
                    self.timeout)
        if built.failure and len(programs) > 1:
            half = len(programs) // 2
            verdicts = (self.compare(programs[:half], common, own)
                        + self.compare(programs[half:], common, own))
            if built.status is None or any(v.failure for v in verdicts):
                return verdicts
            raise ToolError(
                f"{programs[0].name} to {programs[-1].name} compile apart, "
                f"but not together:\n{built.stderr}")
        self.require([*self.compiler(source, common), *link, reference],
                     self.timeout)
        if built.failure:
            return [Verdict(programs[0],
                            f"does not compile: {first_error(built)}")]
        ran = self.require(
            [str(self.driver), reference, subject,
             *(program.name for program in programs)], DRIVER_TIMEOUT)
        results = dict(line.split(": ", 1) for line in ran.stdout.splitlines())
        trace = set(ran.stderr.splitlines())
        return [judge(program, results[program.name], trace)
                for program in programs]


def judge(program: Program, result: str, trace: set[str]) -> Verdict:
    new, original = (f"polly: {program.name}: {path} code" in trace
                     for path in ("new", "original"))
    return Verdict(program, None if result == "agrees" else result,
                   new or original, new)
