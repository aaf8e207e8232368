"""A folder of reports: NAME.json has our results and those of a peer.

A peer that was timed in a run of its own is in NAME.vendor.json or NAME.ggml.json.
"""

import re
from pathlib import Path

from .cases import Pair, pairs_of
from .reports import Json, read_report

# The parts of an id that --like-pytorch and --prepared add.
USUAL_OPTIONS = re.compile(r"/(narrow_to|dtype_c|layout)=\w+|/prepared")


class Recordings:
    """A suite that was not recorded has no cases."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def report(self, name: str) -> Json | None:
        path = self.folder / f"{name}.json"
        return read_report(path) if path.exists() else None

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.json") if "." not in path.stem)

    def peer(self, name: str) -> Json | None:
        return self.report(f"{name}.vendor") or self.report(f"{name}.ggml")

    def peer_version(self, name: str) -> str:
        """As in "ggml 0.27.0". A back end's variants end in that."""
        if (peer := self.peer(name)) and peer["tool"]["name"] != "onegpu-bench":
            libraries = f", {peer['device']['driver']}" if peer["tool"]["name"] == "PyTorch" else ""
            return f"{peer['tool']['name']} {peer['tool']['version']}{libraries}"
        variants = (pair.peer["variant"] for pair in self.pairs(name) if pair.peer)
        return ", ".join(sorted({variant.rpartition(" of ")[2] for variant in variants}))

    def pairs(self, name: str) -> list[Pair]:
        ours = self.report(name)
        return pairs_of(ours, self.peer(name)) if ours else []

    def portable_pairs(self, name: str) -> dict[str, Pair]:
        """Those of NAME-portable.json that ran another kernel, by the ids of NAME.json."""
        portable = {
            pair.ours["id"].replace("/portable", ""): pair.ours
            for pair in self.pairs(f"{name}-portable")
        }
        return {
            pair.ours["id"]: Pair(other, pair.peer)
            for pair in self.pairs(name)
            if (other := portable.get(pair.ours["id"])) and other["variant"] != pair.ours["variant"]
        }

    def usual_pairs(self, name: str) -> dict[str, Pair]:
        """Of NAME-usual.json, by the ids that the same cases have in NAME.json."""
        usual = {
            USUAL_OPTIONS.sub("", pair.ours["id"]): pair for pair in self.pairs(f"{name}-usual")
        }
        ids = (pair.ours["id"] for pair in self.pairs(name) if pair.ours["mode"] == "fast")
        return {id: usual[key] for id in ids if (key := USUAL_OPTIONS.sub("", id)) in usual}
