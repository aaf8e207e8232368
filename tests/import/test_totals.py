"""What a run of a model comes to. The times are made up, so that each figure has a known value."""

import json

from gguf_files import model
from listing import ListingTest
from made_up import check_schema

Q4_0, Q8_0 = 2, 8
BLOCK = {"attn_output": [32, 32], "ffn_up": [32, 96], "unheard_of": [8, 8]}
TENSORS = {f"blk.{i}.{name}.weight": sizes for i in range(2) for name, sizes in BLOCK.items()}
TENSORS["output.weight"] = [32, 64]
KEYS = {"embedding_length": 32, "attention.head_count": 1}
STEPS = ("--tokens", "1,4", "--context", "0,60")
TIMES = {"attn_output": 10, "ffn_up": 30, "attention": 5, "output": 110}


class Totals(ListingTest):
    def file(self, name="m.gguf", weights=Q8_0):
        return self.write(name, model(TENSORS, KEYS, weights=weights))

    def timed(self, *arguments, speed=1, memory=2**30, method="rotation"):
        report = self.report("run", *arguments, "--dry-run")
        report["device"] |= {"name": "GPU", "type": "discrete", "limits": {"memory_bytes": memory}}
        for result in report["results"]:
            if result["status"] == "planned":
                cold = {"cold_us": TIMES[result["name"]] / speed, "cold_method": method}
                result.update(
                    status="unverified", timing={"median_us": 1, "samples_us": [1]} | cold
                )
        return report

    def totals(self, report):
        merged = self.report("merge", self.write("timed.json", report))
        check_schema("report", merged)
        return merged["totals"]

    def test_each_step_has_a_total_though_steps_share_cases(self):
        totals = self.totals(self.timed(self.file(), *STEPS))
        self.assertCountEqual(
            [(t["tags"], t["time_us"], t["calls"], t["tokens_per_second"]) for t in totals],
            [
                (["model", f"tokens={tokens}", f"context={context}"], 200, 7, 5000 * tokens)
                for tokens in (1, 4)
                for context in (0, 60)
            ],
        )
        for total in totals:
            self.assertEqual(total["left_out"], [{"name": "unheard_of", "count": 2}])
            self.assertEqual(
                [(role["name"], role["share"]) for role in total["roles"]],
                [
                    ("output", 0.55),
                    ("feed-forward", 0.3),
                    ("attention's projections", 0.1),
                    ("attention", 0.05),
                ],
            )

    def test_weights_and_cache_are_held_to_the_devices_memory(self):
        weights, cache = (2 * (32 + 96) + 64) * 34, 2 * 2 * 256 * 32 * 2
        for memory, fits in (weights + cache, True), (weights + cache - 1, False):
            report = self.timed(self.file(), "--tokens", 4, "--context", 60, memory=memory)
            self.assertEqual(
                self.totals(report)[0]["memory"],
                {"weight_bytes": weights, "cache_bytes": cache, "fits": fits},
            )

    def test_a_converted_suite_and_a_report_give_the_same_totals(self):
        expected = self.totals(self.timed(self.file(), *STEPS))
        self.write("m.yaml", self.bench("convert", "m.gguf", *STEPS).stdout)
        self.bench("run", "m.gguf", *STEPS, "--dry-run", "--json", "r.json", "--csv", "r.csv")
        for again in "m.yaml", "r.json", "r.csv":
            with self.subTest(again):
                self.assertCountEqual(self.totals(self.timed(again)), expected)

    def test_selecting_a_step_leaves_no_part_of_the_others(self):
        totals = self.totals(self.timed(self.file(), *STEPS, "--select", "tag:tokens=4"))
        self.assertEqual([(t["tags"][1], t["time_us"]) for t in totals], [("tokens=4", 200)] * 2)

    def test_a_part_of_a_model_is_not_taken_for_the_whole(self):
        for options, partial in (
            (["--select", "ffn*"], True),
            (["--select=ffn*", "--select=tag:none"], True),
            (["--shard", "1/2"], True),
            (["--select", "tag:tokens=1"], False),
        ):
            with self.subTest(options):
                quick = ("--tokens", 1, "--iterations", 1, "--verify", "off", "--json", "r.json")
                text = self.bench("run", self.file(), *quick, *options).stdout
                (total,) = json.loads(self.read("r.json"))["totals"]
                self.assertEqual(total["partial"], partial)
                self.assertEqual("Left out: any layers outside" in text, partial)
                self.assertEqual("tokens a second" in text, not partial)
                self.assertEqual("tokens_per_second" in total, not partial)

    def test_models_whose_files_have_one_name_have_a_total_each(self):
        for folder, weights in ("a", Q8_0), ("b", Q4_0):
            (self.folder / folder).mkdir()
            converted = self.bench("convert", self.file(f"{folder}/m.gguf", weights), *STEPS)
            self.write(f"{folder}.yaml", converted.stdout)
        self.write("both.yaml", "cases: [{include: a/m.gguf}, {include: b/m.gguf}]")
        for second, arguments in (
            ("b/m.gguf", ["a/m.gguf", "b/m.gguf", *STEPS]),
            ("b/m.gguf", ["both.yaml", *STEPS]),
            ("b.yaml", ["a.yaml", "b.yaml"]),
        ):
            with self.subTest(arguments):
                totals = self.totals(self.timed(*arguments))
                self.assertCountEqual(
                    [(t["suite"], t["calls"], t["left_out"][0]["count"]) for t in totals],
                    [("m", 7, 2), (f"m ({second})", 7, 2)] * 4,
                )

    def test_a_list_of_layers_that_is_cut_says_so(self):
        cases = [{"name": f"layer-{i:03}", "m": 1, "n": 1, "k": 1} for i in range(50)]
        (merged,) = self.report("run", self.write("s.json", cases), "--dry-run")["results"]
        self.assertRegex(merged["name"], r"^(layer-\d+ \+ )+\.\.\.$")

    def test_a_list_of_types_gives_a_total_for_each(self):
        totals = self.totals(self.timed(self.file(), "--tokens", 1, "--dtype-b", "q4_0,q8_0"))
        self.assertEqual(
            [(t["label"].split(", ")[-2], t["time_us"]) for t in totals],
            [("dtype_b=q4_0", 200), ("dtype_b=q8_0", 200)],
        )

    def test_quantisations_and_devices_stand_side_by_side(self):
        reports = [
            self.timed(self.file("q8.gguf"), "--tokens", 4),
            self.timed(self.file("q4.gguf", Q4_0), "--tokens", 4, speed=2),
            self.timed("q8.gguf", "--tokens", 4, method="eviction"),
        ]
        files = [self.write(f"{i}.json", report) for i, report in enumerate(reports)]
        text = self.bench("report", *files, "--markdown", "-").stdout
        self.assertIn("| time | 200 us | 100 us | 200 us |", text)
        self.assertIn("| speed against the first |  | 2.00x | not timed alike |", text)
        self.assertIn("| tokens a second, at most | 20000 | 40000 | 20000 |", text)

    def test_a_run_ends_with_the_answer(self):
        quick = ("--iterations", 2, "--verify", "off")
        self.assertRegex(
            self.bench("run", self.file(), "--tokens", 2, *quick).stdout,
            r"Model total \(m, model, tokens=2, context=0, f32, fast\): .* for 7 calls, "
            r"not counting 1 case with no time, with cold caches, by rotation\n"
            r"Its costliest layers:\n(  \d+%, .*\n){4}"
            r"By kind of layer: .*feed-forward \d+%.*\n"
            r"Left out: unheard_of \(2 calls\); also norms.*\n"
            r"These layers' weights take .*, which fit in the device's .*\n"
            r"At most [\d.]+ tokens a second",
        )

    def test_long_names_keep_their_ends(self):
        stem = "/model/" + "encoder/" * 9
        cases = [{"name": f"{stem}é{i}/query", "m": i, "n": 1, "k": 1, "count": 2} for i in (1, 2)]
        text = self.bench("run", self.write("s.json", cases), "--iterations", 1).stdout
        for i in 1, 2:
            self.assertRegex(text, rf"2 calls: /model/\S*\.\.\.\S*/é{i}/query, gemm/m={i}/")
