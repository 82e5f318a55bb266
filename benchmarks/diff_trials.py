"""Does `eosinfer diff` pass other sampler seeds, and catch real changes? Uses a clone of HEAD."""

import json
import subprocess
import sys

from study import clone

SOLVER = "workflow/lib/eosinfer/structure/tov.py"


def main() -> None:
    with clone(1.0) as (folder, run):

        def trial(title: str, *config: str) -> None:
            run(title, "summary", "--config", "fits_per_job=32", *config)
            command = [sys.executable, "-m", "eosinfer", "diff", "--json"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            changed = [
                row["key"] for row in json.loads(done.stdout)["values"] if row["state"] == "changed"
            ]
            print(f"  exit {done.returncode}, {len(changed)} changed: {changed[:6]}", flush=True)

        for seed in range(2, 12):
            trial(f"sampler seed {seed}", f"seeds={{sampler: {seed}}}")
        trial("λ = 4", "paper_fit={prior: {regularizer: 4}}")
        source = (folder / SOLVER).read_text("utf-8")
        line = "        if tides:\n            stars[LOVE, star]"
        assert line in source
        planted = source.replace(line, f"        stars[RADIUS, star] *= 1.01\n{line}")
        (folder / SOLVER).write_text(planted, "utf-8")
        trial("radius 1% too large")


if __name__ == "__main__":
    main()
