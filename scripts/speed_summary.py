#!/usr/bin/env python3
"""Sum up a report for each operation and type, as a Markdown table.

Against a peer, it gives the geometric mean, the tenth percentile and the worst of the peer's time
over ours. With a run of --variant all, it gives how much slower the default is than the best.
"""

import argparse
from pathlib import Path

from figures.cases import distances_from_best, group_of, pairs_of
from figures.reports import Json, read_report
from figures.summary import summary_table


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("report", type=Path, help="of the default kernels, and of a back end")
    parser.add_argument("--peer", type=Path, metavar="FILE", help="a peer's report of its own")
    parser.add_argument("--variants", type=Path, metavar="FILE", help="a run of --variant all")
    parser.add_argument("--by-name", action="store_true", help="a row for each name of cases")
    arguments = parser.parse_args()
    try:
        ours = read_report(arguments.report)
        peer = read_report(arguments.peer) if arguments.peer else None
        variants = read_report(arguments.variants)["results"] if arguments.variants else []
    except ValueError as error:
        parser.error(str(error))

    pairs = pairs_of(ours, peer)
    distances = distances_from_best(ours["results"], variants)
    if peer and not any(pair.ratio for pair in pairs):
        parser.error(f"{arguments.report} and {arguments.peer} share no timed case")
    if not arguments.variants and not any(pair.ratio for pair in pairs):
        parser.error(f"{arguments.report} has no time of a back end; give --peer or --variants")
    if arguments.variants and not distances:
        parser.error(
            f"{arguments.variants} has no time for a variant that {arguments.report} chose"
        )

    def label(result: Json) -> str:
        return group_of(result) + (f", {result.get('name', '')}" if arguments.by_name else "")

    print(summary_table(pairs, distances, [], label), end="")


if __name__ == "__main__":
    main()
