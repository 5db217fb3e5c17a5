#!/usr/bin/env python3
"""Times ods-opt beside mlir-opt, as whole processes, on programs that it generates.

The two outputs must be identical, except after `canonicalize`, whose patterns differ. mlir-opt gets the
better of its two threading modes, and what it takes on an empty file is taken off its figures.
"""

import argparse
import filecmp
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

OPEN = "--allow-unregistered-dialect"
LOCATIONS = "--mlir-print-debuginfo"


def integer_op(rng: random.Random, at: int, functions: int) -> str:
    """The lines that define `%v{at}` from recent values. Four in ten are not plain arithmetic."""
    a, b = (f"%v{rng.randrange(max(0, at - 12), at)}" for _ in range(2))
    name = rng.choice(["addi", "subi", "muli", "xori", "maxsi"])
    match rng.randrange(10):
        case 0:
            return f"  %v{at} = arith.constant {rng.randrange(5000)} : i32\n"
        case 1:
            return (
                f"  %c{at} = arith.cmpi slt, {a}, {b} : i32\n"
                f"  %v{at} = arith.select %c{at}, {a}, {b} : i32\n"
            )
        case 2:
            callee = rng.randrange(functions)
            return f"  %v{at} = func.call @f{callee}({a}, {b}, %n) : (i32, i32, index) -> i32\n"
        case 3:
            return (
                f"  %v{at} = scf.for %i = %n to %n step %n iter_args(%x = {a}) -> (i32) {{\n"
                f"    %y = arith.{name} %x, {b} : i32\n    scf.yield %y : i32\n  }}\n"
            )
        case _:
            return f"  %v{at} = arith.{name} {a}, {b} : i32\n"


def integer_functions(rng: random.Random, count: int = 3000, length: int = 100) -> Iterator[str]:
    for number in range(count):
        yield f"func.func @f{number}(%v0: i32, %v1: i32, %n: index) -> i32 {{\n"
        yield from (integer_op(rng, at, count) for at in range(2, length))
        yield f"  cf.br ^end(%v{length - 1} : i32)\n^end(%r: i32):\n  return %r : i32\n}}\n"


def weights(rng: random.Random) -> Iterator[str]:
    for _ in range(30):
        digits = rng.randbytes(1 << 20).hex().upper()
        yield f'"w.hex"() {{value = dense<"0x{digits}"> : tensor<262144xf32>}} : () -> ()\n'
    for _ in range(3000):
        values = ", ".join(f"{rng.gauss(0, 1):.7e}" for _ in range(64))
        yield f'"w.list"() {{value = dense<[{values}]> : tensor<64xf32>}} : () -> ()\n'


class Workload(NamedTuple):
    generate: Callable[[random.Random], Iterator[str]]
    flags: tuple[str, ...] = ()
    has_one_output: bool = True


def on_functions(name: str) -> tuple[str]:
    return (f"--pass-pipeline=builtin.module(func.func({name}))",)


WORKLOADS = {
    "arith": Workload(integer_functions),
    "cse": Workload(integer_functions, on_functions("cse")),
    "canonicalize": Workload(integer_functions, on_functions("canonicalize"), has_one_output=False),
    "single": Workload(lambda rng: integer_functions(rng, 1, 300_000)),
    "located": Workload(integer_functions, (LOCATIONS,)),
    "weights": Workload(weights),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: list[str], source: Path, target: Path) -> Cost:
    """The wall time and the peak memory of one run."""
    with target.open("wb") as output:
        start = time.perf_counter()
        process = subprocess.Popen([*command, source], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command[0]} failed on {source.name}")
    return Cost(seconds, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10))


def write_input(workload: Workload, seed: int, mlir_opt: str, source: Path) -> None:
    with source.open("w") as file:
        file.writelines(workload.generate(random.Random(seed)))
    if LOCATIONS in workload.flags:
        plain = source.rename(source.with_suffix(".plain"))
        with plain.open("rb") as text, source.open("wb") as located:
            subprocess.run([mlir_opt, LOCATIONS], stdin=text, stdout=located, check=True)


def compare(name: str, options: argparse.Namespace, folder: Path) -> bool:
    """Prints the workload's row, and says whether the outputs agree."""
    workload = WORKLOADS[name]
    source, empty, our_text, their_text = (folder / part for part in ("in", "empty", "ours", "theirs"))
    write_input(workload, options.seed, options.mlir_opt, source)
    empty.touch()
    ours = [options.ods_opt, OPEN, *workload.flags]
    threaded = [options.mlir_opt, OPEN, "--mlir-print-assume-verified", *workload.flags]
    idle = min(measure(threaded, empty, their_text) for _ in range(3))
    our_costs, their_costs = [], []
    for _ in range(options.runs):
        our_costs.append(measure(ours, source, our_text))
        for theirs in (threaded, [*threaded, "--mlir-disable-threading"]):
            their_costs.append(measure(theirs, source, their_text))
    own, best = min(our_costs), min(their_costs)
    peer = Cost(best.seconds - idle.seconds, best.megabytes - idle.megabytes)
    agrees = not workload.has_one_output or filecmp.cmp(our_text, their_text, shallow=False)
    print(
        f"| `{name}` | {source.stat().st_size / 1e6:.0f} MB | {own.seconds:.2f} s, {own.megabytes:.0f} MB"
        f" | {peer.seconds:.2f} s, {peer.megabytes:.0f} MB | {peer.seconds / own.seconds:.1f}×"
        f" | {own.megabytes / peer.megabytes:.2f}× |{'' if agrees else ' the outputs differ'}",
        flush=True,
    )
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"default: {' '.join(WORKLOADS)}")
    parser.add_argument("--ods-opt", default=str(Path(__file__).parents[1] / "target/release/ods-opt"))
    parser.add_argument("--mlir-opt", default="mlir-opt")
    parser.add_argument("--runs", type=int, default=3, help="the best of so many counts")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(WORKLOADS):
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    print("| Workload | Size | ods | Peer | Speed | Memory |\n|---|---|---|---|---|---|")
    try:
        with tempfile.TemporaryDirectory() as folder:
            verdicts = [compare(name, options, Path(folder)) for name in options.workloads or WORKLOADS]
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
