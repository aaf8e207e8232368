"""Reads a report."""

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SCHEMA_VERSION = 1


def read_report(path: Path) -> Json:
    """Raises ValueError, which names the file."""
    try:
        report = json.loads(path.read_bytes())
        if not isinstance(report, dict) or not isinstance(report.get("results"), list):
            raise ValueError("it has no list of results")
        if report.get("schema_version") != SCHEMA_VERSION:
            raise ValueError(f"its schema_version is not {SCHEMA_VERSION}")
        for result in report["results"]:
            if not isinstance(result, dict) or not {"id", "op", "problem"} <= result.keys():
                raise ValueError("a result lacks its id, op or problem")
    except (OSError, ValueError) as error:
        raise ValueError(f"{path} is not a report: {error}") from error
    return report
