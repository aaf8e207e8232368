"""GGUF headers that ggml's own Python package wrote; samples/make_samples.py has their tensors."""

import os
import struct

from gguf_files import header, model
from listing import SAMPLES, ListingTest, line_of

TIED = SAMPLES / "tied.gguf"
AS_GGML = "narrow_to=f16/trans_b"
STEP = ["model", "tokens=3", "context=0"]


class Gguf(ListingTest):
    def layers(self, tensors, **numbers):
        path = self.write("m.gguf", model(tensors, numbers))
        return {r["name"]: line_of(r) for r in self.results(path, "--tokens", 1)}

    def test_a_tensor_is_run_or_known_to_be_no_product_or_listed(self):
        tensors = {
            "blk.0.shortconv.in_proj.weight": [8, 24],
            "altup_unembd_proj.weight": [8, 4, 3],
            "blk.0.ffn_gate_inp_shexp.weight": [8],
            "enc.blk.0.attn_o.weight": [8, 9],
            "blk.0.shortconv.conv.weight": [3, 8],
            "blk.0.new_norm.weight": [8, 8],
            "blk.0.attn_q.weight.lora_a": [8, 2],
            "blk.0.attn_q_norm.weight": [4, 2],
            "blk.0.ffn_up_exps.bias": [8, 4],
            "blk.0.ssm_a": [16, 8],
            "blk.0.new_scale.weight": [8, 1],
        }
        self.assertEqual(
            self.layers(tensors),
            {
                "shortconv.in_proj": f"gemm/m=1/n=24/k=8/{AS_GGML}",
                "altup_unembd_proj": f"gemm/m=1/n=4/k=8/{AS_GGML}/batch=3",
                "ffn_gate_inp_shexp": f"gemm/m=1/n=1/k=8/{AS_GGML}",
                "enc.blk.0.attn_o": f"gemm/m=1/n=9/k=8/{AS_GGML}",
                "shortconv.conv": "the file does not say what this convolution is applied to",
                "new_norm": "what the model does with this tensor is not known",
                "attn_q.weight": "what the model does with this tensor is not known",
                "recurrence": "a recurrent layer is not supported",
                "enc.attention": "the file does not say what this attention is applied to",
            },
        )

    def test_a_model_that_pools_has_no_output_layer(self):
        tensors = {"token_embd.weight": [8, 99], "blk.0.attn_q.weight": [8, 8]}
        self.assertEqual(list(self.layers(tensors)), ["attn_q", "output"])
        self.assertEqual(list(self.layers(tensors, pooling_type=1)), ["attn_q"])

    def test_nextn_blocks_are_left_out(self):
        tensors = {f"blk.{block}.attn_q.weight": [8, 8] for block in range(3)}
        tensors["blk.2.nextn.eh_proj.weight"] = [16, 8]
        self.assertEqual(
            self.layers(tensors, block_count=3, nextn_predict_layers=1),
            {
                "attn_q": f"gemm/m=1/n=8/k=8/{AS_GGML} x2",
                "nextn": "the NextN blocks are left out, as in a step of llama.cpp",
            },
        )

    def test_each_matrix_is_a_product_in_its_own_type_and_tied_embeddings_are_the_output(self):
        layers = [
            ("attn_q", "m=3/n=64/k=256/dtype_b=f16/narrow_to=f16", 2),
            ("ffn_up", "m=3/n=512/k=256/dtype_b=q4_k/narrow_to=q8", 2),
            ("ffn_down", "m=3/n=256/k=512/dtype_b=q6_k/narrow_to=q8", 1),
            ("ffn_down", "m=3/n=256/k=512/dtype_b=q4_k/narrow_to=q8", 1),
            ("output", "m=1/n=96/k=256/dtype_b=q8_0/narrow_to=q8", 1),
        ]
        self.assertEqual(
            [
                (r["name"], r["id"], r["count"], r["suite"], r["tags"])
                for r in self.results(TIED, "--tokens", 3)
            ],
            [
                (name, f"gemm/{fields}/trans_b/fast", count, "tied", STEP)
                for name, fields, count in layers
            ],
        )

    def test_experts_are_routed_and_the_down_projection_has_an_a_for_each(self):
        tensors = {"blk.0.ffn_up_exps.weight": [8, 4, 6], "blk.0.ffn_down_exps.weight": [4, 8, 6]}
        self.assertEqual(
            list(self.layers(tensors, expert_used_count=2).values()),
            [
                f"gemm/m=1/n=4/k=8/{AS_GGML}/experts=6/experts_used=2",
                f"gemm/m=1/n=8/k=4/{AS_GGML}/experts=6/experts_used=2/a_per_expert",
            ],
        )

    def test_only_a_prompts_products_may_keep_f16_sums_as_in_ggml(self):
        sums = {
            (r["problem"]["m"], r["problem"]["accumulate"])
            for r in self.results(TIED, "--tokens", "8,9")
        }
        self.assertEqual(sums, {(1, "f32"), (8, "f32"), (9, "f16")})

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

    def test_tokens_need_a_model_and_a_size(self):
        self.assertIn("--tokens is for GGUF models", self.mistake("smoke", "--tokens", 4))
        self.assertIn("--context is for", self.mistake(SAMPLES / "encoder.gguf", "--context", 4))
        self.assertIn("--context", self.mistake(TIED, "--context=-1"))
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


class Attention(ListingTest):
    def attention(self, keys, architecture="net", blocks=1, more=()):
        """For 3 tokens after 100: what differs from 4 causal heads of 8, and each case's count."""
        tensors = {f"blk.{i}.attn_output.weight": [32, 32] for i in range(blocks)}
        tensors |= {name: [4] for name in more}
        keys = {"embedding_length": 32, "attention.head_count": 4} | keys
        path = self.write("m.gguf", model(tensors, keys, architecture))
        usual = {"attention", "heads=4", "queries=3", "head_dim=8", "causal", "layout=bshd"}
        usual |= {"dtype_k=f16", "dtype_v=f16", "narrow_to=f16", "capacity=256", "fast"}
        found = []
        for result in self.results(path, "--tokens", 3, "--context", 100):
            if result["op"] == "attention":
                self.assertTrue(result["problem"]["causal"])
                parts = [part for part in result["id"].split("/") if part not in usual]
                found.append(("/".join(parts), result["count"]))
        return found

    def test_the_keys_are_the_context_and_the_tokens(self):
        self.assertEqual(self.attention({}, blocks=2), [("keys=103", 2)])

    def test_each_block_has_its_own_heads_and_none_means_no_attention(self):
        self.assertEqual(
            self.attention({"attention.head_count_kv": [2, 0, 1]}, blocks=3),
            [("kv_heads=2/keys=103", 1), ("kv_heads=1/keys=103", 1)],
        )

    def test_windows_follow_the_file_or_the_architecture(self):
        window = {"attention.sliding_window": 16}
        short, whole = "keys=18/window=16", "keys=103"
        self.assertEqual(self.attention(window, "gemma3", blocks=7), [(short, 6), (whole, 1)])
        listed = window | {"attention.sliding_window_pattern": [0, 1, 1]}
        self.assertEqual(self.attention(listed, "gemma3", blocks=3), [(whole, 1), (short, 2)])
        self.assertEqual(self.attention(window), [(whole, 1)])

    def test_sinks_and_a_cap(self):
        self.assertEqual(
            self.attention({"attn_logit_softcapping": 50.0}, more=["blk.0.attn_sinks.weight"]),
            [("keys=103/softcap=50/sinks", 1)],
        )

    def test_latent_attention_has_one_head_of_keys_and_the_scale_of_the_expanded_ones(self):
        lengths = {"key_length": 24, "value_length": 16, "key_length_mla": 4}
        self.assertEqual(
            self.attention({f"attention.{key}": n for key, n in lengths.items()}),
            [("kv_heads=1/keys=103/head_dim=24/value_dim=16/scale=0.5", 1)],
        )
