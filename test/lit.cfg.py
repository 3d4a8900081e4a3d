"""Configures lit. Run the suite as `lit BUILD/test`."""

import ctypes.util
import os
import shlex
import shutil
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore

config: Any = globals()["config"]  # lit supplies it

config.name = f"Conure-{config.llvm_major}"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".c", ".cpp", ".f90", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.build_root, "test")

tools = Path(config.llvm_tools)
plugin_path = os.path.join(config.build_root, "lib", "LLVMPolly.so")
config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.build_root, "bin"),
        str(tools),
        str(tools.parent / "libexec" / "llvm"),
        os.environ["PATH"],
    ]
)
config.environment["POLLY_PLUGIN"] = plugin_path
config.environment["OMP_WAIT_POLICY"] = "passive"  # tests oversubscribe

plugin = shlex.quote(plugin_path)
load_into_opt = f"-load {plugin} -load-pass-plugin {plugin}"
load_into_clang = f"-fplugin={plugin} -fpass-plugin={plugin}"
plain_ir = "-S -emit-llvm -fno-discard-value-names"
inputs = os.path.join(config.test_source_root, "Inputs")

# lit replaces plain text in this order, so a name precedes its prefixes.
config.substitutions += [
    (
        "%loadPolly",
        f"{load_into_opt} -polly-process-unprofitable -polly-remarks-minimal"
        " -polly-use-llvm-names -polly-import-jscop-dir=%S"
        " -polly-codegen-verify",
    ),
    ("%pollycxx", f"clang++ -O3 {load_into_clang} -mllvm -polly"),
    ("%pollycc", f"clang -O3 {load_into_clang} -mllvm -polly"),
    ("%unoptimized", f"clang {plain_ir} -O0 -Xclang -disable-O0-optnone -o -"),
    ("%ssa", "opt -passes=mem2reg -S"),
    ("%ir", plain_ir),
    ("%product", shlex.quote(os.path.join(inputs, "product.c"))),
    ("%scale", shlex.quote(os.path.join(inputs, "scale.c"))),
    ("%force", "-mllvm -polly-process-unprofitable"),
    ("%plugin", plugin),
    ("%clangxx", "clang++"),
    ("%clang", "clang"),
    ("%compare", shlex.quote(os.path.join(config.test_source_root, "compare"))),
    ("%major", str(config.llvm_major)),
    ("%root", shlex.quote(config.source_root)),
    ("%build", shlex.quote(config.build_root)),
]

root = Path(config.source_root)
host = ["--llvm", str(config.llvm_major), "--plugin", plugin_path]
config.substitutions += [
    ("%agree", shlex.quote(str(root / "test/Programs/agree"))),
    ("%bench", shlex.join([str(root / "tools/bench"), *host])),
    ("%random-test", shlex.join([str(root / "tools/random-test"), *host])),
]

config.substitutions.append(("%parallel", "-mllvm -polly-parallel"))
for backend, runtime in (("GNU", "gomp"), ("LLVM", "omp")):
    if library := ctypes.util.find_library(runtime):
        config.available_features.add(f"lib{runtime}")
        config.substitutions.append((
            f"%{backend.lower()}",
            f"-mllvm -polly-omp-backend={backend} -l:{library}"))

config.available_features.add(f"llvm{config.llvm_major}")
if config.host_has_polly:
    config.available_features.add("builtin-polly")
for tool in ("flang", "ld.lld"):
    if (tools / tool).exists():
        config.available_features.add(tool)
if shutil.which("qemu-aarch64") and Path("/usr/aarch64-linux-gnu").exists():
    config.available_features.add("aarch64-emulator")
cpu_flags = Path("/proc/cpuinfo").read_text().split()
config.available_features |= {"avx2", "avx512f"}.intersection(cpu_flags)
for version in {14, 19, 22} - {config.llvm_major}:
    other_opt = Path(f"/usr/lib/llvm-{version}/bin/opt")
    if other_opt.exists():
        config.available_features.add(f"opt{version}")
        config.substitutions.append((f"%opt{version}", str(other_opt)))
