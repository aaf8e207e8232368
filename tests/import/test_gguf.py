"""GGUF headers that ggml's own Python package wrote; samples/make_samples.py has their tensors."""

import os
import struct

from listing import SAMPLES, ListingTest

TIED = SAMPLES / "tied.gguf"


def header(tensors=0, entries=0, rest=b""):
    return b"GGUF" + struct.pack("<IQQ", 3, tensors, entries) + rest


class Gguf(ListingTest):
    def test_each_matrix_is_a_product_in_its_own_type_and_tied_embeddings_are_the_output(self):
        results = self.results(TIED)
        layers = [
            ("attn_q", 64, 256, "f16", 2),
            ("ffn_up", 512, 256, "q4_k", 2),
            ("ffn_down", 256, 512, "q6_k", 1),
            ("ffn_down", 256, 512, "q4_k", 1),
            ("output", 96, 256, "q8_0", 1),
        ]
        self.assertEqual(
            [(r["name"], r["id"], r["count"], r["suite"], r["tags"]) for r in results],
            [
                (name, f"gemm/m={m}/n={n}/k={k}/dtype_b={kind}/trans_b/fast", count, "tied", tags)
                for m in (1, 512)
                for tags in [["model", f"tokens={m}"]]
                for name, n, k, kind, count in layers
            ],
        )

    def test_experts_count_as_often_as_they_are_used(self):
        self.assertEqual(
            self.listed(SAMPLES / "experts.gguf", "--tokens", 3),
            [
                "gemm/m=3/n=16/k=32/trans_b/batch=4",
                "type iq2_xs is not supported",
                "gemm/m=3/n=8/k=256/trans_b",
                "gemm/m=3/n=48/k=256/trans_b x2",
                "gemm/m=3/n=97/k=256/trans_b",
            ],
        )

    def test_an_encoder_has_no_output_layer(self):
        names = {result["name"] for result in self.results(SAMPLES / "encoder.gguf")}
        self.assertEqual(names, {"attn_q", "ffn_up", "ffn_down"})

    def test_other_forms_of_one_model_give_the_same_cases(self):
        whole = self.listed(TIED)
        self.assertEqual(self.listed(SAMPLES / "big-endian.gguf"), whole)
        self.assertEqual(self.listed(SAMPLES / "split-00001-of-00002.gguf"), whole)
        self.assertIn("give only the first", self.mistake(SAMPLES / "split-00002-of-00002.gguf"))
        # The weights of this one are a hole in the file, and it has no extension.
        os.truncate(self.write("blob", TIED.read_bytes()), 40 * 2**30)
        self.assertEqual(self.listed("blob"), whole)

    def test_a_run_ends_with_the_models_total_and_its_costliest_layers(self):
        arguments = ("--tokens", 2, "--iterations", 1, "--verify", "off", "--json", "r.json")
        text = self.bench("run", SAMPLES / "experts.gguf", *arguments).stdout
        self.assertRegex(
            text,
            r"Model total \(experts, model, tokens=2, f32, fast\): .* for 5 calls, "
            r"not counting 1 case with no time, with hot caches, which flatter it\n"
            r"Its costliest layers:\n(  \d+%, .*\n){4}",
        )
        self.assertRegex(text, r"for 2 calls: ffn_up_exps, gemm/m=2/n=48/")

    def test_tokens_need_a_model_and_a_size(self):
        self.assertIn("--tokens is for GGUF models", self.mistake("smoke", "--tokens", 4))
        self.assertIn("at least 1", self.mistake(TIED, "--tokens", 0))
        self.assertIn("ambiguous", self.mistake(TIED, "--tokens", "1,024"))

    def test_a_cut_or_hostile_header_is_refused(self):
        key = struct.pack("<Q", 1) + b"k"
        for content, cause in [
            (TIED.read_bytes()[:500], "cut short at byte 500"),
            (b"<!doctype html>", "does not start as GGUF does"),
            (header(tensors=2**60), "tensors, and the limit is"),
            (header(entries=1, rest=struct.pack("<Q", 2**40)), "bytes for a name"),
            (header(entries=1, rest=key + struct.pack("<IQ", 8, 2**63)), "limit of 256 MiB"),
            (header(entries=1, rest=key + struct.pack("<IIQ", 9, 12, 2**61)), "limit of 256 MiB"),
            (header(entries=1, rest=key + b"\x09\0\0\0" + struct.pack("<IQ", 9, 1) * 99), "nest"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.mistake(self.write("m.gguf", content)))
