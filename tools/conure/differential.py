"""Builds kernels in two ways, runs both builds and compares what they did."""

import re
import shlex
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path

from .host import C, Host, Outcome, ToolError, language_of, mllvm, run
from .nests.generate import Program

RUNTIME = Path(__file__).resolve().parent / "runtime"
# Limits are on processor time; this only catches a command that is stuck.
WALL_SECONDS = 3600
SHARED = ["-shared", "-lm", "-o"]
UNVECTORIZED = ["-fno-vectorize", "-fno-slp-vectorize"]
# A kernel's routines are small, and stand for those that LLVM finds too large.
LITTLE_INLINING = mllvm("-inline-threshold=0")


@dataclass(frozen=True)
class Verdict:
    program: Program
    failure: str | None
    rewritten: bool = False
    ran_new_code: bool = False
    # How the build without the plugin went wrong, if only that one did.
    host_fault: str | None = None


def read_program(path: Path) -> Program:
    """Reads back a reproducer, which may have been edited."""
    source = path.read_text(encoding="utf-8", errors="replace")
    if '#include "csmith.h"' in source:
        return Program(path.stem, "csmith", path.suffix, source)
    names = re.findall(r"^DESCRIBE\((\w+),", source, re.MULTILINE)
    if len(names) != 1:
        raise ToolError(f"{path}: needs exactly one DESCRIBE line")
    return Program(names[0], "replayed", path.suffix, source)


def first_error(outcome: Outcome) -> str:
    lines = [line for line in outcome.stderr.splitlines()
             if re.search("error|Assert|ERROR", line)]
    return lines[0] if lines else str(outcome.failure)


def run_within(command: list[str], cpu_seconds: int) -> Outcome:
    """Unlike a clock, processor time suits a loaded machine."""
    outcome = run(["prlimit", f"--cpu={cpu_seconds}", "--core=0", *command],
                  WALL_SECONDS)
    stopped = outcome.failure and outcome.cpu_seconds > 0.9 * cpu_seconds
    return replace(outcome, status=None) if stopped else outcome


class Comparer(ABC):
    def __init__(self, host: Host, folder: Path, timeout: int) -> None:
        self.host, self.folder, self.timeout = host, folder, timeout

    @staticmethod
    def require(command: list[str]) -> Outcome:
        outcome = run(command, WALL_SECONDS)
        if outcome.failure:
            raise ToolError(f"{shlex.join(command)}: {outcome.failure}\n"
                            f"{outcome.stderr}")
        return outcome

    def compiler(self, source: Path, flags: list[str]) -> list[str]:
        return [self.host.driver(language_of(source)), "-O3", "-w", "-fPIC",
                f"-I{RUNTIME}", *flags, str(source)]

    def write(self, programs: list[Program]) -> Path:
        source = self.folder / f"programs{programs[0].suffix}"
        source.write_text(self.source_of(programs), encoding="utf-8")
        return source

    @abstractmethod
    def source_of(self, programs: list[Program]) -> str:
        """A file that holds them all."""

    @abstractmethod
    def compare(self, programs: list[Program], common: list[str],
                own: list[str]) -> list[Verdict]:
        """`own` are the flags that only the second build gets."""


class KernelComparer(Comparer):
    def compiler(self, source: Path, flags: list[str]) -> list[str]:
        return super().compiler(
            source, flags + LITTLE_INLINING * (language_of(source) == C))

    def driver(self, common: list[str]) -> Path:
        driver = self.folder / "driver"
        if not driver.exists():
            self.require([self.host.driver(C), "-O2", "-rdynamic",
                          *({"-m32"} & set(common)),
                          str(RUNTIME / "driver.c"), "-o", str(driver)])
        return driver

    def source_of(self, programs: list[Program]) -> str:
        return "\n".join(['#include "prelude.h"',
                          *(program.source for program in programs)])

    def compare(self, programs: list[Program], common: list[str],
                own: list[str]) -> list[Verdict]:
        source = self.write(programs)
        reference, subject = (str(self.folder / name)
                              for name in ("reference.so", "subject.so"))
        built = run_within(
            [*self.compiler(source, common + own), *SHARED, subject],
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
        self.require([*self.compiler(source, common), *SHARED, reference])
        if built.failure:
            return [Verdict(programs[0],
                            f"does not compile: {first_error(built)}")]
        verdicts = self.run_both(programs, common, reference, subject)
        return [self.arbitrate(verdict, common, own, reference, subject)
                if verdict.failure else verdict for verdict in verdicts]

    def run_both(self, programs: list[Program], common: list[str],
                 reference: str, subject: str) -> list[Verdict]:
        ran = self.require([str(self.driver(common)), reference, subject,
                            *(program.name for program in programs)])
        results = dict(line.split(": ", 1) for line in ran.stdout.splitlines())
        trace = {line.split(";")[0] for line in ran.stderr.splitlines()}
        return [judge(program, results[program.name], trace)
                for program in programs]

    def unvectorized(self, program: Program, flags: list[str],
                     name: str) -> str:
        library = str(self.folder / name)
        self.require([
            *self.compiler(self.write([program]), flags + UNVECTORIZED),
            *SHARED, library])
        return library

    def arbitrate(self, verdict: Verdict, common: list[str], own: list[str],
                  reference: str, subject: str) -> Verdict:
        """LLVM's vectorizers have faults too, so a third build has a say."""
        program = verdict.program
        plain = self.unvectorized(program, common, "plain.so")
        theirs, = self.run_both([program], common, plain, reference)
        if not theirs.failure:
            return verdict
        ours, = self.run_both([program], common, plain, subject)
        if ours.failure:
            # The original loops, which some trials take, have the same fault.
            subject = self.unvectorized(program, common + own, "ours.so")
            ours, = self.run_both([program], common, plain, subject)
        return verdict if ours.failure else replace(
            ours, host_fault=theirs.failure)


def judge(program: Program, result: str, trace: set[str]) -> Verdict:
    new, original = (f"polly: {program.name}: {path} code" in trace
                     for path in ("new", "original"))
    return Verdict(program, None if result == "agrees" else result,
                   new or original, new)
