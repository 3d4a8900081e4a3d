"""Whole programs from Csmith, compared by the checksums that they print."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random

from .differential import RUNTIME, Comparer, Verdict, first_error, run_within
from .nests.generate import Program

# Csmith's programs end at once or never.
RUN_SECONDS = 1


def options_of(seed: int) -> list[str]:
    """Small programs with many loops over arrays."""
    rng = Random(seed)
    features = {"volatiles": 0.05, "pointers": 0.5, "structs": 0.5,
                "unions": 0.2, "bitfields": 0.3, "divs": 0.7}
    return [
        f"--{'' if rng.random() < chance else 'no-'}{feature}"
        for feature, chance in features.items()
    ] + [
        "--seed", str(seed), "--concise", "--no-argc",
        "--no-hash-value-printf",
        "--probability-configuration", str(RUNTIME / "csmith-statements.txt"),
        "--max-funcs", str(rng.randint(1, 2)),
        "--max-block-depth", str(rng.randint(3, 4)),
        "--max-expr-complexity", str(rng.randint(2, 4)),
        "--max-array-len-per-dim", str(rng.choice([10, 20, 40]))]


class CsmithComparer(Comparer):
    def programs(self, first_seed: int) -> Iterator[Program]:
        for seed in count(first_seed):
            # Csmith leaves a file in the current folder.
            made = self.require(["env", "-C", str(self.folder), "csmith",
                                 *options_of(seed)])
            yield Program(f"csmith_{seed}", "csmith", ".c", made.stdout)

    def source_of(self, programs: list[Program]) -> str:
        return "\n".join(program.source for program in programs)

    def compiler(self, source: Path, flags: list[str]) -> list[str]:
        """Unrolling would leave few of Csmith's short loops to optimize."""
        return super().compiler(source, ["-fno-unroll-loops", *flags])

    def ends_unoptimized(self, source: Path, common: list[str],
                         binary: str) -> bool:
        """-O3 may remove a loop that never ends."""
        self.require([*self.compiler(source, common), "-O0", "-o", binary])
        return not run_within([binary], self.timeout).failure

    def compare(self, programs: list[Program], common: list[str],
                own: list[str]) -> list[Verdict]:
        """No verdict on a program that does not end without the plugin."""
        program, = programs
        source, binary = self.write(programs), str(self.folder / "program")
        self.require([*self.compiler(source, common), "-o", binary])
        expected = run_within([binary], RUN_SECONDS)
        if expected.failure:
            return []
        built = run_within([*self.compiler(source, common + own),
                            "-Rpass=^polly$", "-o", binary], self.timeout)
        if built.failure:
            return [Verdict(program,
                            f"does not compile: {first_error(built)}")]
        actual = run_within([binary], self.timeout)
        failure = actual.failure
        if failure and not self.ends_unoptimized(source, common, binary):
            return []
        if not failure and actual.stdout != expected.stdout:
            failure = f"{actual.stdout.strip()}, not {expected.stdout.strip()}"
        return [Verdict(program, failure, "[-Rpass=polly]" in built.stderr,
                        ": new code" in actual.stderr)]
