"""Run the benchmarks, and print their results as Markdown tables."""

import argparse
import sys
import traceback
from itertools import groupby

from benchmarks.catalog import STUDIES
from benchmarks.report import heading, line, update_table
from benchmarks.workers import ROOT

PAGE = ROOT / "docs" / "performance.md"


def parse_arguments() -> argparse.Namespace:
    names = [study.name for study in STUDIES]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"all by default: {', '.join(names)}")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="take a tenth of the samples")
    mode.add_argument("--write", action="store_true", help=f"also put the results in docs/{PAGE.name}")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in names]:
        parser.error(f"there is no benchmark {unknown[0]!r}. Choose from: {', '.join(names)}")
    if not __debug__:
        parser.error("the checks are assertions, so run without -O")
    return arguments


def main() -> None:
    arguments, failed = parse_arguments(), []
    chosen = [study for study in STUDIES if study.name in arguments.names or not arguments.names]
    for columns, studies in groupby(chosen, key=lambda study: study.columns):
        print(heading(columns), flush=True)
        for study in studies:
            try:
                rows = study.rows(0.1 if arguments.quick else 1)
            except Exception:  # One peer that cannot run here should not cost the other results.
                traceback.print_exc()
                failed.append(study.name)
                continue
            print(*map(line, rows), sep="\n", flush=True)
            if arguments.write:
                PAGE.write_text(update_table(PAGE.read_text("utf-8"), columns, rows), "utf-8")
        print()
    if failed:
        sys.exit(f"These did not run, or failed their checks: {', '.join(failed)}")


if __name__ == "__main__":
    main()
