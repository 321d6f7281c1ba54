"""One sampling step of distilgpt2, with its vector ops on the simulator and checked against NumPy.

    pip install huggingface_hub safetensors
    python docs/examples/llm_sampling.py "The president of the United" --chip 950

The embedding lookup, top-k and softmax run as Ascend C. The layers between them are mostly matrix
products, which belong to the cube core, so NumPy computes those.
"""

import argparse
import json
import re
from pathlib import Path

import ascsim
import numpy as np

MODEL = "distilbert/distilgpt2"
HEAD_WIDTH = 64


def numpy_softmax(x):
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def next_token_logits(weights, embeddings):
    """GPT-2's layers. Its output matrix is its embedding matrix."""

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def linear(x, name):
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    length = len(embeddings)
    future = np.triu(np.full((length, length), -np.inf, np.float32), 1)
    x = embeddings + weights["wpe.weight"][:length]
    for layer in range(sum(name.endswith("ln_1.weight") for name in weights)):
        qkv = linear(norm(x, f"h.{layer}.ln_1"), f"h.{layer}.attn.c_attn")
        q, k, v = qkv.reshape(length, 3, -1, HEAD_WIDTH).transpose(1, 2, 0, 3)
        heads = numpy_softmax(q @ k.swapaxes(1, 2) / HEAD_WIDTH**0.5 + future) @ v
        x = x + linear(heads.swapaxes(0, 1).reshape(length, -1), f"h.{layer}.attn.c_proj")
        y = linear(norm(x, f"h.{layer}.ln_2"), f"h.{layer}.mlp.c_fc")
        gelu = 0.5 * y * (1 + np.tanh((2 / np.pi) ** 0.5 * (y + 0.044715 * y**3)))
        x = x + linear(gelu, f"h.{layer}.mlp.c_proj")
    return norm(x[-1:], "ln_f") @ weights["wte.weight"].T


def sampling_step(weights, tokens, k, chip):
    """The k likeliest next tokens, their probabilities among those, and each op's report."""
    table = weights["wte.weight"]
    lookup = ascsim.ops.index_select(table, 0, tokens, chip=chip)
    np.testing.assert_array_equal(lookup.output, table[tokens])

    logits = next_token_logits(weights, lookup.output)
    top = ascsim.ops.topk(logits, k, chip=chip)
    order = np.argsort(-logits, kind="stable")[:, :k]
    np.testing.assert_array_equal(top.indices, order)
    np.testing.assert_array_equal(top.values, np.take_along_axis(logits, order, -1))

    chances = ascsim.ops.softmax(top.values, chip=chip)
    np.testing.assert_allclose(
        chances.output, numpy_softmax(top.values.astype(float)), rtol=1e-5, atol=1e-37
    )
    reports = {"index_select": lookup.report, "topk": top.report, "softmax": chances.report}
    return top.indices[0], chances.output[0], reports


def download():
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    tensors = load_file(hf_hub_download(MODEL, "model.safetensors"))
    weights = {name.removeprefix("transformer."): tensor for name, tensor in tensors.items()}
    tokenizer = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())
    vocabulary = tokenizer["model"]["vocab"]  # which writes a space as G with a dot
    return weights, {text.replace("\u0120", " "): token for text, token in vocabulary.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("prompt", nargs="?", default="The president of the United")
    parser.add_argument("--chip", default="910B1")
    parser.add_argument("-k", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    weights, vocabulary = download()
    texts = {token: text for text, token in vocabulary.items()}
    words = re.findall(r" ?\w+| ?\S", options.prompt)
    if not 0 < len(words) <= len(weights["wpe.weight"]):
        parser.error(f"the prompt must have from 1 to {len(weights['wpe.weight'])} words")
    if rare := [word for word in words if word not in vocabulary]:
        parser.error(f"each word of the prompt must be one token, and {rare[0]!r} is not")
    tokens = [vocabulary[word] for word in words]
    candidates, chances, reports = sampling_step(weights, tokens, options.k, options.chip)
    for name, report in reports.items():
        print(f"{name:<13}{report.task_us:6.1f} us predicted on {report.chip}; matches NumPy")
    for token, chance in zip(candidates[:5], chances[:5], strict=True):
        print(f"{chance:7.1%} {texts[token]!r}")
    drawn = np.random.default_rng(options.seed).choice(candidates, p=chances)
    print(options.prompt + texts[drawn])


if __name__ == "__main__":
    main()
