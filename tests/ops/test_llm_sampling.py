"""The example in docs/examples, on a small random model in place of the download."""

import runpy

import numpy as np
import pytest


@pytest.mark.parametrize("chip", ["A2", pytest.param("950", marks=pytest.mark.slow)])
def test_a_sampling_step(repository, chip):
    example = runpy.run_path(str(repository / "docs" / "examples" / "llm_sampling.py"))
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
    weights = {name: rng.normal(0, 0.3, shape).astype(np.float32) for name, shape in shapes.items()}

    tokens = [5002, 0, 17, 17]
    candidates, chances, reports = example["sampling_step"](weights, tokens, 50, chip)
    logits = example["next_token_logits"](weights, weights["wte.weight"][tokens])
    assert candidates[0] == logits.argmax()
    assert chances.sum() == pytest.approx(1)
    assert [report.findings for report in reports.values()] == [[], [], []]
