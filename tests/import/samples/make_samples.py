"""Writes the samples of this folder by running the real programs. No test runs this.

It needs conda-forge's pytorch-cpu and gguf; these were made with 2.10.0 and 0.17.1. oneDNN prints
its log as PyTorch runs:

    ONEDNN_VERBOSE=1 python make_samples.py > onednn.log

ggml.log has a few lines of what `test-backend-ops support` of ggml 0.27 prints.
"""

import json
from pathlib import Path

import gguf
import numpy
import torch
from torch import nn

TYPE = gguf.GGMLQuantizationType


def run_layers():
    image = nn.Conv2d(3, 8, 3, stride=2, padding=1)(torch.ones(2, 3, 16, 12))
    grouped = nn.Conv2d(8, 8, (3, 1), groups=2, dilation=(2, 1), bias=False)
    image = grouped(image)
    nn.Conv1d(8, 4, 3)(torch.ones(2, 8, 6))
    nn.ConvTranspose2d(8, 4, 2)(image)
    grouped(torch.ones(2, 8, 5, 5).to(memory_format=torch.channels_last))
    for _ in range(2):
        tokens = nn.Linear(6, 10)(image)
    tokens @ tokens.transpose(-1, -2)
    torch.ones(7, 5).half().t() @ torch.ones(7, 3).half()
    torch.ones(4, 9) @ torch.ones(9)
    left, right = torch.ones(2, 20, 22), torch.ones(2, 22, 21)
    torch.baddbmm(torch.ones(2, 20, 21), left, right, beta=0.5, alpha=2)
    torch.ones(2, 30, 31).bfloat16() @ torch.ones(2, 31, 32).bfloat16()
    torch._int_mm(torch.ones(32, 40, dtype=torch.int8), torch.ones(40, 48, dtype=torch.int8))
    nn.functional.scaled_dot_product_attention(tokens, tokens, tokens)


def run_training_step():
    volume = nn.Conv3d(2, 4, (3, 1, 2), padding=(1, 0, 0))(torch.ones(2, 2, 5, 6, 7))
    upward = nn.ConvTranspose3d(4, 6, 3, 2, 1, output_padding=(1, 0, 1), groups=2, bias=False)
    upward(volume).sum().backward()


def write_trace():
    with torch.profiler.profile(record_shapes=True) as profile:
        with torch.no_grad():
            run_layers()
        run_training_step()
    profile.export_chrome_trace("trace.json")
    # Most events only allocate or copy, and are left out to keep the sample small.
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    words = ("conv", "linear", "matmul", "mm", "mv", "attention", "process_name")
    lines = [json.dumps(event) for event in events if any(w in event["name"] for w in words)]
    text = ",\n".join(lines)
    Path("trace.json").write_text(f'{{"schemaVersion": 1, "traceEvents": [\n{text}\n]}}\n')


def run_more_of_onednn():
    torch._C._nn.mkldnn_linear(*(torch.ones(s).to_mkldnn() for s in [(4, 6), (10, 6), 10]))
    torch.backends.mkldnn.matmul.fp32_precision = "bf16"
    torch.ones(64, 65) @ torch.ones(66, 65).t()


def write_header(name, architecture, tensors, describe=None, **options):
    """The tensors are (name, type, shape). The file ends where its weights would start."""
    writer = gguf.GGUFWriter(name, architecture, **options)
    writer.add_token_list(["a", "é"])
    writer.add_token_scores([0.5, 1.5])
    writer.add_layer_norm_rms_eps(1e-5)
    if describe:
        describe(writer)
    for tensor, kind, shape in tensors:
        size = int(numpy.prod(gguf.quant_shape_to_byte_shape(shape, kind)))
        writer.add_tensor_info(tensor, shape, numpy.dtype("f4"), size, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    writer.close()


def write_models():
    dense = [("token_embd.weight", TYPE.Q8_0, (96, 256)), ("rope_freqs.weight", TYPE.F32, (32,))]
    for block, down in enumerate([TYPE.Q6_K, TYPE.Q4_K]):
        dense += [
            (f"blk.{block}.attn_norm.weight", TYPE.F32, (256,)),
            (f"blk.{block}.attn_q.weight", TYPE.F16, (64, 256)),
            (f"blk.{block}.attn_q.bias", TYPE.F32, (64,)),
            (f"blk.{block}.ffn_up.weight", TYPE.Q4_K, (512, 256)),
            (f"blk.{block}.ffn_down.weight", down, (256, 512)),
        ]
    write_header("tied.gguf", "llama", dense)
    write_header("big-endian.gguf", "llama", dense, endianess=gguf.GGUFEndian.BIG)
    write_header("split.gguf", "llama", dense, split_max_tensors=7)
    write_header("encoder.gguf", "bert", dense, lambda w: w.add_causal_attention(False))
    experts = [
        ("token_embd.weight", TYPE.F32, (96, 256)),
        ("blk.0.attn_k_b.weight", TYPE.F32, (4, 16, 32)),
        ("blk.0.attn_v.weight", TYPE.IQ2_XS, (64, 256)),
        ("blk.0.ffn_gate_inp.weight", TYPE.F32, (8, 256)),
        ("blk.0.ffn_up_exps.weight", TYPE.F32, (8, 48, 256)),
        ("output.weight", TYPE.F32, (97, 256)),
    ]
    write_header("experts.gguf", "deepseek2", experts, lambda w: w.add_expert_used_count(2))


torch.set_num_threads(1)
write_trace()
run_more_of_onednn()
write_models()
