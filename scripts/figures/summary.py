"""How a whole suite stands against a peer, and its defaults against its best variants."""

from collections.abc import Callable

from . import markdown
from .cases import Pair, group_of, mean, ratios_of, tenth_percentile
from .reports import Json


def summary_table(
    pairs: list[Pair],
    distances: dict[str, float],
    usual: list[Pair],
    label: Callable[[Json], str] = group_of,
) -> str:
    """`usual` are the same problems as PyTorch is usually run."""
    rows = []
    for group in sorted({label(pair.ours) for pair in pairs}):
        members = [pair for pair in pairs if label(pair.ours) == group]
        ratios = ratios_of(members)
        usual_ratios = ratios_of(pair for pair in usual if label(pair.ours) == group)
        gaps = [distances[p.ours["id"]] for p in members if p.ours["id"] in distances]
        against_peer = [mean(ratios), tenth_percentile(ratios), min(ratios, default=None)]
        # A case that has no ratio must not vanish from the count.
        count = str(len(members))
        if 0 < len(ratios) < len(members):
            count = f"{len(ratios)} of {count}"
        rows.append(
            [
                *(group, count),
                *map(markdown.ratio, [*against_peer, mean(usual_ratios)]),
                *map(markdown.excess, [mean(gaps), max(gaps, default=None)]),
            ]
        )
    titles = ["problems", "cases", "mean ratio", "tenth percentile", "worst", "mean usual ratio"]
    return markdown.table([*titles, "default behind the best: mean", "at worst"], rows)
