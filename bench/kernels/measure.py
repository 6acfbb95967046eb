#!/usr/bin/env python3
"""Times each kernel as written and as rewritten by hand, and reports which form shaderhone chooses.

    measure.py write DIR SHADERHONE TARGET    writes both forms of every case, and the tool's choices
    measure.py time DIR KERNEL_TIME           times them on the GPU, and stores the speed-ups in DIR
    measure.py report DIR                     prints a Markdown table
"""
import json
import re
import subprocess
import sys
from pathlib import Path

# A smaller relative difference is within the noise of the timer.
TIE_THRESHOLD = 0.01


def run_command(*command: object) -> str:
    return subprocess.check_output([str(argument) for argument in command], text=True)


def parse_macros(text: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=(\S+)", text))


def write_cases(directory: Path, tool: str, target: str) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    choices = {}
    for kernel in sorted(Path(__file__).parent.glob("*.frag")):
        text = kernel.read_text()
        rules = re.findall(r"// RULES: (\S+)", text)[0]
        defaults = parse_macros("".join(re.findall(r"// DEFAULTS: (.*)", text)))
        for case, overrides in re.findall(r"// CASE (\S+): (.*)", text):
            name = f"{kernel.stem}-{case}"
            for form in (0, 1):
                macros = defaults | parse_macros(overrides) | {"REWRITTEN": str(form)}
                defines = "".join(f"#define {macro} {value}\n" for macro, value in macros.items())
                (directory / f"{name}-{form}.frag").write_text(f"#version 450\n{defines}{text}")
            options = ["--api", "gl", "--target", target, "--only", rules, "--format", "json"]
            files = ["-o", directory / "out.frag", directory / f"{name}-0.frag"]
            report = json.loads(run_command(tool, "optimize", *options, *files))
            choices[name] = any(finding["kind"] == "rewrite" for finding in report["findings"])
    (directory / "choices.json").write_text(json.dumps(choices))


def time_cases(directory: Path, timer: str) -> None:
    speedups = {}
    for name in json.loads((directory / "choices.json").read_text()):
        speedups[name] = float(run_command(timer, directory / f"{name}-0", directory / f"{name}-1"))
    (directory / "speedups.json").write_text(json.dumps(speedups))


def print_report(directory: Path) -> None:
    choices = json.loads((directory / "choices.json").read_text())
    speedups = json.loads((directory / "speedups.json").read_text())
    outcomes = []
    print("| Kernel | Rewritten form's speed | shaderhone | Outcome |\n|---|---|---|---|")
    for name, speedup in speedups.items():
        agrees = choices[name] == (speedup > 1)
        outcomes.append("tie" if abs(speedup - 1) < TIE_THRESHOLD else "right" if agrees else "wrong")
        print(f"| {name} | {speedup:.3f} | {'rewrites' if choices[name] else 'keeps'} | {outcomes[-1]} |")
    print("\n" + ", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in ("right", "tie", "wrong")))


def main(arguments: list[str]) -> None:
    match arguments:
        case ["write", directory, tool, target]:
            write_cases(Path(directory), tool, target)
        case ["time", directory, timer]:
            time_cases(Path(directory), timer)
        case ["report", directory]:
            print_report(Path(directory))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
