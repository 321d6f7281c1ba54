"""The reader of LLVM IR, and its analysis of control flow."""

import numpy as np
import pytest
from ascsim._toolchain.ir.control_flow import ControlFlow
from ascsim._toolchain.ir.module import Module
from ascsim._toolchain.ir.syntax import operands_in, quoted, unquoted


def reached(edges, start, without=None):
    seen, pending = set(), [start]
    while pending:
        if (node := pending.pop()) != without and node not in seen:
            seen.add(node)
            pending += edges[node]
    return seen


@pytest.mark.parametrize("seed", range(40))
def test_dominators_and_loops_agree_with_their_definitions(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(2, 12))
    edges = [list(map(int, random.integers(1, count, 2))) for _ in range(count)]
    body = "".join(
        f"b{node}:\n  br i1 %c, label %b{one}, label %b{other}\n"
        for node, (one, other) in enumerate(edges)
    )
    function = Module(f"define void @f(i1 %c) {{\n{body}}}\n").functions["@f"]
    flow, number = ControlFlow(function), function.blocks.index

    live = reached(edges, 0)
    above = {n: {d for d in live if n not in reached(edges, 0, without=d)} for n in live}
    assert set(map(number, flow.order)) == live
    for block in flow.order[1:]:
        assert above[number(flow.dominator[block])] == above[number(block)] - {number(block)}

    loops = {}
    for latch in live:
        for header in above[latch].intersection(edges[latch]):
            inside = {n for n in live if latch in reached(edges, n, without=header)}
            loops[header] = loops.get(header, {header}) | inside
    assert {number(one.header): set(map(number, one.blocks)) for one in flow.loops} == loops


def test_operands_end_only_at_commas_outside_brackets_and_quotes():
    texts = [
        '%"struct.(a, b)::C"',
        "[2 x { i8, i32 }]* %p",
        "i8* bitcast (i32* @g to i8*)",
        "i64 -3",
    ]
    operands = operands_in("inbounds nuw " + ", ".join(texts))
    assert [operand.text for operand in operands] == texts
    assert [operand.is_local for operand in operands[1:]] == [True, False, False]
    assert operands[3].integer == -3


@pytest.mark.parametrize(
    ("kind", "rest"),
    [
        ("ptr", "noundef dereferenceable(8) %p"),
        ("<2 x float>", "<float 1.0, float 2.0>"),
        ("void (i8*, i32)*", "@f"),
        ('%"class.(anonymous namespace)::K"*', "nonnull %0"),
    ],
)
def test_an_operands_type_is_told_from_what_follows_it(kind, rest):
    assert operands_in(f"{kind} {rest}")[0].type == kind


def test_any_bytes_survive_as_a_string():
    data = bytes(range(256)) + "算子".encode()
    assert unquoted(quoted(data)[1:-1]).encode(errors="surrogateescape") == data
