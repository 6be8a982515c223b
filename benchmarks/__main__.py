"""python -m benchmarks [--seed N] [GROUP...]: print each race as a row of a Markdown table."""

import argparse
import importlib
import pkgutil

from benchmarks import races
from benchmarks.race import HEADER

groups = [module.name for module in pkgutil.iter_modules(races.__path__)]
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(groups))
arguments = parser.parse_args()

print(HEADER)
for group in arguments.groups or groups:
    for race in importlib.import_module(f"benchmarks.races.{group}").races(arguments.seed):
        print(race.run(), flush=True)
