"""Takes a census of many soups on a Dask cluster. Every worker needs the same release of lifescope."""

import argparse

from dask.bag import from_sequence
from dask.distributed import Client

from lifescope import Census, Soups


def spread_census(soups: Soups, seeds: range, batch: int) -> Census:
    """Return the same result as `soups.census(seeds)`, computed in batches on the current client's cluster."""
    batches = [seeds[start : start + batch] for start in range(0, len(seeds), batch)]
    # Dask runs a task on each core, so each task uses one thread.
    parts = from_sequence(batches, partition_size=1).map(soups.census, threads=1)
    census: Census = parts.sum().compute()
    return census


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("soups", type=int, help="how many soups of 16 by 16, from seed 0")
    parser.add_argument("--scheduler", help="the address of a Dask scheduler; by default a local cluster is started")
    parser.add_argument("--batch", type=int, default=5000, help="soups in each task")
    parser.add_argument("--rule", default="B3/S23")
    parser.add_argument("--symmetry", default="C1")
    arguments = parser.parse_args()
    if min(arguments.soups, arguments.batch) < 1:
        parser.error("the soups and the batch are at least 1")

    soups = Soups(16, 16, 0.5, rule=arguments.rule, symmetry=arguments.symmetry)
    with Client(arguments.scheduler):
        census = spread_census(soups, range(arguments.soups), arguments.batch)
    for found in census.objects.values():
        print(f"{found.count:12}  {found.apgcode}  {found.title}  (seed {found.seed})")
    print(f"{census.total()} objects in {census.soups} soups, of which {census.unsettled} did not settle")


if __name__ == "__main__":
    main()
