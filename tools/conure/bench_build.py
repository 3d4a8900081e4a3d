"""The builds that the benchmark runner compares, each made once."""

import argparse
import hashlib
import json
import shlex
import tempfile
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from .bench_report import BASELINE, OURS
from .host import ROOT, host_from, language_of, mllvm, progress, run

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
HEADER_SUFFIXES = {".h", ".hh", ".hpp", ".inc"}


@dataclass
class Executable:
    """`path` is named after its contents, so equal builds share it."""

    path: str = ""
    compile_seconds: float = 0.0
    failure: str | None = None


@cache
def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def version_of(driver: str, timeout: int) -> str:
    return run([driver, "--version"], timeout).stdout


def compiler(build: str, source: Path,
             options: argparse.Namespace) -> list[str]:
    host, language = host_from(options), language_of(source)
    driver = (language.gnu_driver if build == GRAPHITE
              else host.driver(language))
    own = (host.plugin_flags() + options.plugin_flags if build == OURS
           else PEER_FLAGS.get(build, []))
    return [driver, "-O3", "-march=native", *options.flags, *own]


def key_of(build: str, sources: list[Path],
           options: argparse.Namespace) -> str:
    """A digest of what a build depends on."""
    parts = list(options.libs)
    for source in sources:
        command = compiler(build, source, options)
        headers = [path for folder in (source.parent, BENCHMARKS)
                   for path in sorted(folder.iterdir())
                   if path.suffix in HEADER_SUFFIXES]
        parts += [version_of(command[0], options.timeout), *command,
                  source.name, *map(file_digest, [source, *headers])]
    if build == OURS:
        parts.append(file_digest(host_from(options).plugin))
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def compile_and_link(build: str, sources: list[Path], folder: Path,
                     options: argparse.Namespace) -> Executable:
    executable = Executable()

    def step(source: Path, *arguments: str | Path) -> float:
        if executable.failure:
            return 0.0
        command = [*compiler(build, source, options), *map(str, arguments)]
        outcome = run(command, options.timeout)
        if outcome.failure:
            executable.failure = f"does not build ({outcome.failure})"
            progress(f"{shlex.join(command)}\n{outcome.stderr}")
        return outcome.cpu_seconds

    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        objects = [Path(scratch, f"{n}.o") for n in range(len(sources))]
        for source, output in zip(sources, objects):
            modules = [f"-J{scratch}"] * language_of(source).writes_modules
            executable.compile_seconds += step(
                source, f"-I{BENCHMARKS}", *modules, "-c", source,
                "-o", output)
        linked = Path(scratch, "program")
        step(sources[-1], *objects, *options.libs, "-o", linked)
        if not executable.failure:
            executable.path = file_digest(linked)
            linked.replace(folder / executable.path)
    return executable


def make(build: str, program: Path, folder: Path,
         options: argparse.Namespace) -> Executable:
    """The build of `program` in `folder`, compiled unless it is there."""
    sources = [source.absolute() for source in [*options.source, program]]
    record = folder / f"{key_of(build, sources, options)}.json"
    if record.exists():
        return Executable(**json.loads(record.read_text()))
    progress(f"{program.stem}: building {build}")
    executable = compile_and_link(build, sources, folder, options)
    if not executable.failure:
        record.write_text(json.dumps(asdict(executable)))
    return executable
