"""What the tests of this folder share."""

from harness import ROOT, ToolTest

SAMPLES = ROOT / "tests/import/samples"


def line_of(result):
    """A case's id, less its mode, or the cause of a row that cannot run; then a count above 1."""
    text = result["id"].removesuffix("/fast")
    if result["status"] == "unsupported":
        text = result["message"].partition(": ")[2]
    return text + (f" x{result['count']}" if result["count"] > 1 else "")


class ListingTest(ToolTest):
    def results(self, *arguments, **options):
        return self.report("run", *arguments, "--dry-run", **options)["results"]

    def listed(self, *arguments, **options):
        return [line_of(result) for result in self.results(*arguments, **options)]

    def mistake(self, *arguments, **options):
        return self.bench("run", *arguments, "--dry-run", code=2, **options).stderr
