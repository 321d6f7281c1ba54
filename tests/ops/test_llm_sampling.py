"""The example in docs/examples, on a small random model in place of the download."""

import runpy
import shlex

import numpy as np
import pytest


@pytest.fixture
def example(repository):
    return runpy.run_path(str(repository / "docs" / "examples" / "llm_sampling.py"))


@pytest.fixture
def weights():
    rng = np.random.default_rng(0)
    width, vocabulary = 128, 5003
    shapes = {"wte.weight": (vocabulary, width), "wpe.weight": (8, width)}
    for name in ("h.0.ln_1", "h.0.ln_2", "ln_f"):
        shapes |= {f"{name}.weight": width, f"{name}.bias": width}
    for name, shape in {
        "attn.c_attn": (width, 3 * width),
        "attn.c_proj": (width, width),
        "mlp.c_fc": (width, 4 * width),
        "mlp.c_proj": (4 * width, width),
    }.items():
        shapes |= {f"h.0.{name}.weight": shape, f"h.0.{name}.bias": shape[1]}
    return {name: rng.normal(0, 0.3, shape).astype(np.float32) for name, shape in shapes.items()}


def test_the_pages_command(example, weights, code_blocks, monkeypatch, capsys):
    words = ["The", " president", " of", " the", " United", *(f" w{n}" for n in range(5, 5003))]
    vocabulary = {word: token for token, word in enumerate(words)}
    monkeypatch.setitem(example["main"].__globals__, "download", lambda: (weights, vocabulary))
    command = code_blocks("ops.md", "sh")[0].splitlines()[-1]
    monkeypatch.setattr("sys.argv", shlex.split(command)[1:])
    example["main"]()
    printed = capsys.readouterr().out
    assert printed.count("on 950PR_9589; matches NumPy") == 3
    assert printed.splitlines()[-1].startswith("The president of the United")


def test_a_sampling_step(example, weights):
    tokens = [5002, 0, 17, 17]
    candidates, chances, reports = example["sampling_step"](weights, tokens, 50, "A2")
    logits = example["next_token_logits"](weights, weights["wte.weight"][tokens])
    assert candidates[0] == logits.argmax()
    assert chances.sum() == pytest.approx(1)
    assert [report.findings for report in reports.values()] == [[], [], []]
