"""Tests as a project would write them for a device. test_programs.py runs them."""

import pytest
import torch
import torch_npu
import triton
from kernels import follow_addresses, scale


def halve(x, y, step=1024):
    scale[(triton.cdiv(x.numel(), step),)](x, y, 0.0, 0.5, x.numel(), step, BLOCK=1024)
    return y


def test_a_kernel_runs_on_views_of_tensors():
    x = torch.randn(3, 2048, device="npu:0")
    y = halve(x[1], torch.zeros_like(x)[2], step=1000)
    torch.npu.synchronize()
    torch.testing.assert_close(y.cpu(), x[1].cpu() / 2)


def test_an_empty_tensor_may_be_passed():
    empty = torch.empty(0, device="npu")
    assert scale[(1,)](empty, empty, 0.0, 0.5, 0, 1024, BLOCK=1024).report.findings == []


def test_a_tensor_is_copied_only_when_it_moves():
    host = torch.ones(2048)
    device = host.npu()
    before = device.cpu()
    assert device.npu() is device and device.to(torch.device("npu")) is device
    halve(device, device)
    assert host[0] == before[0] == 1 and device[0] == 0.5


def test_results_stay_on_the_device_of_their_inputs():
    x = torch.arange(6).to("npu", torch.float32)
    results = [x + 1, x[2:], torch.cat([x, x]), *x.sort(), x.new_ones(1), x.to(torch.half)]
    results += [torch.ones(2).to(x), torch.tensor([1], device=x.device), torch.empty(0).npu()]
    assert all(one.is_npu and one.device.type == "npu" for one in results)
    on_host = [x.cpu(), x.to("cpu"), torch.zeros(6).copy_(x), torch.ones_like(x, device="cpu")]
    assert not any(one.is_npu or one.device.type == "npu" for one in on_host)


def test_a_tensor_may_be_shifted_in_place():
    x = torch.arange(8, device="npu").view(2, 4)
    x[:, 1:].copy_(x[:, :-1])
    x[0, 1:] = x[0, :-1]
    assert x.tolist() == [[0, 0, 0, 1], [4, 4, 5, 6]]


def test_the_default_device():
    with torch.device("npu"):
        assert torch.ones(2).is_npu
    torch.set_default_device("npu")
    assert torch.ones(2).is_npu and not torch.ones(2, device="cpu").is_npu
    torch.set_default_device(None)
    assert not torch.ones(2).is_npu


def test_modules_and_gradients():
    layer = torch.nn.Linear(3, 1).npu()
    layer(torch.ones(2, 3).npu()).sum().backward()
    assert layer.weight.is_npu and layer.weight.grad.tolist() == [[2, 2, 2]]


def test_seeds():
    generator = torch.Generator(device="npu").manual_seed(3)
    assert isinstance(generator, torch.Generator)
    torch.npu.manual_seed_all(3)
    assert torch.equal(
        torch.rand(4, device="npu"), torch.rand(4, device="npu", generator=generator)
    )


def test_the_device_is_the_chip():
    properties = triton.runtime.driver.active.utils.get_device_properties(0)
    assert (properties["num_aicore"], properties["num_vectorcore"]) == (24, 48)
    assert torch_npu.npu.get_device_name() == "Ascend910B1"


def test_events_measure_the_launches_between_them():
    x = torch.ones(2048, device="npu")
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    halve(x, x)
    start.record()
    with torch.npu.stream(torch.npu.Stream()):
        launch = scale[(2,)](x, x, 0.0, 0.5, 2048, 1024, BLOCK=1024)
    end.record()
    assert start.elapsed_time(end) == pytest.approx(launch.report.task_us / 1e3)


def test_addresses_of_tensors():
    rows = [torch.full((8,), number, dtype=torch.int32).npu() for number in range(2)]
    table = torch.tensor([row.data_ptr() for row in rows], device="npu")
    out = torch.empty(2, 8, dtype=torch.int32, device="npu")
    follow_addresses[(2, 1)](table, out, 5 << 32)
    assert torch.equal(out, torch.stack(rows) + 5)


def test_the_vendors_operators_are_absent():
    with pytest.raises(AttributeError, match="stand-in for torch_npu has no 'npu_rms_norm'"):
        torch_npu.npu_rms_norm  # noqa: B018
