"""Measure, and rewrite the tables in docs/performance.md.

python benchmarks/run.py [SECTION...]    by default all of SECTIONS
"""

import os
import pkgutil
import re
import sys

from tabulate import tabulate

SECTIONS = {
    "peers": "peers:measure",
    "models": "models:measure",
    "features": "features:measure",
    "growth": "growth:measure",
    "release": "release:measure",
    "targets": "study:measure_targets",
    "scale": "study:measure_scale",
}


def main() -> None:
    # One core for BLAS and for JAX; this must come before they are imported.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
    from timing import ROOT, duration, lal_curve, processor

    page = ROOT / "docs/performance.md"
    for name in sys.argv[1:] or SECTIONS:
        unit = lal_curve()
        header, *rows = pkgutil.resolve_name(SECTIONS[name])(unit)
        table = tabulate(rows, header, "github", disable_numparse=True)
        footer = f"On {processor()}, where a LAL curve took {duration(unit)}."
        block = f"<!-- {name} -->\n\n{table}\n\n{footer}\n\n<!-- end -->"
        print(block, flush=True)
        text = re.sub(
            rf"<!-- {name} -->.*?<!-- end -->",
            lambda _, b=block: b,
            page.read_text("utf-8"),
            flags=re.DOTALL,
        )
        page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
