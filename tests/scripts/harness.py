"""What the tests that run the built program share."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ONEGPU_BUILD_DIR", ROOT / "build"))
BENCH = BUILD / "onegpu-bench"
# The manifest of each lavapipe there is, the newest first.
LAVAPIPES = [path for path in os.environ.get("ONEGPU_LAVAPIPES", "").split(":") if path]


class ToolTest(unittest.TestCase):
    """Each test runs its commands in an empty folder of its own."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def command(self, *words, code=0, env=None, stdin=""):
        """Runs a program, and fails the test unless it exits with `code`."""
        done = subprocess.run(
            [str(word) for word in words],
            cwd=self.folder,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=900,
        )
        self.assertEqual(done.returncode, code, f"{done.args}\n{done.stdout}\n{done.stderr}")
        return done

    def bench(self, *arguments, **options):
        return self.command(BENCH, *arguments, **options)

    def report(self, *arguments, **options):
        """The JSON that the arguments give."""
        return json.loads(self.bench(*arguments, "--json", "-", **options).stdout)

    def write(self, name, content):
        """Text and bytes are written as they are, and all else as JSON."""
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.folder / name).read_text()
