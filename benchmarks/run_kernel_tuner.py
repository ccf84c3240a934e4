"""Kernel Tuner's side of tuners.py: run_kernel_tuner.py KERNEL SECONDS STRATEGY RESULT.json"""

import importlib
import json
import sys
from pathlib import Path

from tunable_kernels import TUNABLES


def main() -> None:
    # Only the interpreter of its venv has these.
    kernel_tuner, numpy = map(importlib.import_module, ("kernel_tuner", "numpy"))
    name, seconds, strategy, result = sys.argv[1:]
    tunable = TUNABLES[name]
    generator = numpy.random.default_rng(1)
    arguments = [
        generator.random(count, "float32")
        if tunable.type == "float"
        else generator.integers(0, 2**32, count, "uint32")
        for count in tunable.buffers.values()
    ]
    launch = (name, tunable.path.read_text(), tunable.problem_size, arguments)
    grid = {"grid_div_x": tunable.divisors[0], "grid_div_y": tunable.divisors[1], "lang": "OpenCL"}
    first = {key: values[0] for key, values in tunable.parameters.items()}
    expected = kernel_tuner.run_kernel(*launch, first, **grid)[0]
    results, _ = kernel_tuner.tune_kernel(
        *launch,
        {key: sorted(values) for key, values in tunable.parameters.items()},
        restrictions=tunable.restrictions,
        answer=[expected] + [None] * (len(arguments) - 1),
        strategy=strategy,
        # By default some strategies stop after 100 candidates.
        strategy_options={"time_limit": float(seconds), "max_fevals": 10**6},
        quiet=True,
        **grid,
    )
    valid = [row for row in results if isinstance(row.get("time"), float)]
    best = min(valid, key=lambda row: float(row["time"]))
    report = {
        "version": kernel_tuner.__version__,
        "tried": len({tuple(row[key] for key in first) for row in results}),
        "winner": {key: int(best[key]) for key in first},
    }
    Path(result).write_text(json.dumps(report))


if __name__ == "__main__":
    main()
