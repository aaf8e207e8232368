"""Times `history` on 1,000 made-up reports of 100 cases with 100 samples each. It is no test.

From this folder: PYTHONPATH=../scripts python3 time_history.py
"""

import json
import random
import subprocess
import tempfile
import time
from pathlib import Path

from harness import BENCH
from made_up import nightly


def main():
    draw = random.Random(1)
    times = [{f"m={m}": m * draw.gauss(1, 0.01) for m in range(1, 101)} for _ in range(1000)]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{index}.json") for index in range(len(times))]
        for file, made in zip(files, nightly(times), strict=True):
            for case in made["results"]:
                samples = case["timing"]["samples_us"]
                case["timing"]["samples_us"] = [round(us, 4) for us in samples] * 10
            file.write_text(json.dumps(made))
        start = time.monotonic()
        page = Path(folder, "history.html")
        subprocess.run([BENCH, "history", *files, "--by", "commit", "--html", page], check=True)
        print(f"{time.monotonic() - start:.1f} s")


if __name__ == "__main__":
    main()
