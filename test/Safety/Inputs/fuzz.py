#!/usr/bin/env python3
"""Usage: fuzz.py pipelines|jscop PLUGIN OPT COUNT [FIRST_SEED]

Gives OPT mutated pipelines or JScop files. Each must end with success or with
an error message. What succeeds with the program's own accesses must print what
the program printed before.
"""

import json
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from random import Random

TESTS = Path(__file__).resolve().parents[2]
DRIVER = TESTS.parent / "lib" / "Driver"
CPU_SECONDS = 30
NUMBERS = ["0", "1", "-1", "2", "7", "1048575", "2147483648", "9" * 19,
           "9" * 40]
SCRAPS = [*"()[]{}<>,;:=*-+'\" \\%", "->", "no-", "stopafter=", "é", "%s%n",
          " and ", " or ", " mod ", "floor(", "exists (e : ", "i0", "i1", "n",
          "NaN", "infty", "/0", "x" * 300, *NUMBERS]
VALUES = [None, True, 1, 1e300, "", "*", "0", "heap", "i1", "fp128", [], [[]],
          {}, ["3"], ["*", "m"], "{ }", "{ [] }", "{ [] -> [] }", "{ : }"]


def run(*command):
    return subprocess.run(
        command, capture_output=True, text=True, errors="replace",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU,
                                              (CPU_SECONDS, CPU_SECONDS)))


def garbled(rng, text):
    tokens = re.findall(r"\w+|.", text) or [""]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(tokens))
        tokens[at] = rng.choice(["", rng.choice(tokens), rng.choice(SCRAPS),
                                 tokens[at] + rng.choice(SCRAPS),
                                 tokens[at] * rng.choice([2, 300])])
    return "".join(tokens)


def names(file, pattern):
    """Those that open no window."""
    found = re.findall(pattern, (DRIVER / file).read_text(), re.DOTALL)
    return [name for name in found if "view" not in name]


def pipeline(rng):
    phases = names("Phases.c", r'\] = \{"([^"]+)"')
    passes = names("Passes.c", r'\{"([^"]+)", \{POLLY_STEP_\w+[^}]*\}\}')
    inner = [name for name in passes
             if not re.search("prepare|canon|detect|scop[s-]", name)]

    def element():
        chosen = sorted(rng.sample(range(len(phases)), rng.randint(0, 6)))
        words = ["no-" * (rng.random() < 0.2) + phases[i] for i in chosen]
        return rng.choice([
            f"polly<{';'.join(words)}>", f"polly-custom<{';'.join(words)}>",
            f"scop({','.join(rng.choices(inner, k=rng.choice([1, 3, 40])))})",
            rng.choice(passes), "polly", "instcombine", "loop-rotate"])

    text = ",".join(element() for _ in range(rng.choice([1, 2, 3, 6])))
    return garbled(rng, text) if rng.random() < 0.4 else text


def expression(rng):
    def atom():
        return rng.choice(["i", "j", "i", "j", "-j", "n", "m", "0", "1"])

    step = rng.choice([2, 3, 4, 32])
    return rng.choice([
        atom(), atom(), atom(), f"{atom()} + {atom()}",
        f"{rng.choice(NUMBERS)} * ({atom()})", f"({atom()}) mod {step}",
        f"floor(({atom()} + {atom()}) / {step})", f"min({atom()}, {atom()})"])


def reschedule(rng, scop):
    """Mostly legal: the second statement follows the first."""
    length = rng.randint(1, 4)
    for position, statement in enumerate(scop["statements"]):
        times = [str(position), *(expression(rng) for _ in range(length)), "i",
                 "j"]
        if position == 0 and rng.random() < 0.7:
            times[1] = "i"
        statement["schedule"] = (
            f"[n, m] -> {{ S[i, j] -> [{', '.join(times)}] }}")


def damage(rng, scop):
    places = [(scop, key) for key in scop]
    for owner, key in places:
        value = owner[key]
        if isinstance(value, (dict, list)):
            places += [(value, inner) for inner in (
                value if isinstance(value, dict) else range(len(value)))]
    relations = [(owner, key) for owner, key in places
                 if key in ("context", "schedule", "relation")]
    owner, key = rng.choice(rng.choice([places, relations]))
    if key == "relation" and rng.random() < 0.5:
        owner[key] = (f"[n, m] -> {{ S[i, j] -> MemRef_{rng.choice('ABTU')}"
                      f"[{expression(rng)}, {expression(rng)}] }}")
    elif isinstance(owner[key], str) and rng.random() < 0.8:
        owner[key] = garbled(rng, owner[key])
    elif rng.random() < 0.3:
        del owner[key]
    else:
        owner[key] = json.loads(json.dumps(rng.choice(VALUES)))


def jscop(rng, original):
    """The text, and whether it keeps the program's meaning."""
    scop = json.loads(original)
    if rng.random() < 0.35:
        reschedule(rng, scop)
        return json.dumps(scop), True
    scop["arrays"].append({"name": "MemRef_U", "sizes": ["90", "90"],
                           "type": "i32"})
    if rng.random() < 0.1:
        return garbled(rng, json.dumps(scop)), False
    for _ in range(rng.randint(1, 2)):
        damage(rng, scop)
    return json.dumps(scop), False


def main(target, plugin, opt, count, first="1"):
    tools = Path(shutil.which(opt)).resolve().parent
    load = [opt, "-load", plugin, "-load-pass-plugin", plugin, "pair.ll",
            "-polly-process-unprofitable", "-polly-use-llvm-names",
            "-polly-codegen-verify", "-o", "new.bc"]
    run(tools / "clang", "-S", "-emit-llvm", "-fno-discard-value-names",
        "-Xclang", "-disable-O0-optnone", TESTS / "JScop/Inputs/pair.c")
    run(opt, "-passes=mem2reg", "-S", "pair.ll", "-o", "pair.ll")
    expected = run(tools / "lli", "pair.ll").stdout
    # Only our plugin has this pass.
    run(*load, "-passes=polly-canonicalize").check_returncode()
    run(*load, "-passes=polly-export-jscop").check_returncode()
    file, = Path().glob("*.jscop")
    original = file.read_text()

    accepted = failed = 0
    for seed in range(int(first), int(first) + int(count)):
        rng = Random(seed)
        if target == "jscop":
            text, same = jscop(rng, original)
            file.write_text(text)
            done = run(*load, "-passes=polly-import-jscop,polly-codegen")
        else:
            text, same = pipeline(rng), True
            done = run(*load, f"-passes={text}")
            for exported in Path().glob("*.jscop"):
                exported.unlink()
        accepted += done.returncode == 0
        if done.returncode:
            good = (done.returncode == 1 and done.stderr
                    and not re.search("Stack dump|is invalid", done.stderr))
        else:
            good = not same or run(tools / "lli", "new.bc").stdout == expected
        if not good:
            failed += 1
            print(f"FAIL seed {seed}, status {done.returncode}: {text[:3000]}"
                  f"\n{done.stderr[:1000]}", flush=True)
    print(f"{count} inputs, {accepted} accepted, {failed} failed")
    return failed > 0


with tempfile.TemporaryDirectory() as folder, chdir(folder):
    sys.exit(main(*sys.argv[1:]))
