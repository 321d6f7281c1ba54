"""Chips that were changed: what their reports say, and the time at another vector width."""

import pickle

import ascsim
import numpy as np
import pytest

EXPS = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void exps(__gm__ float* y, int count) {
  InitSocState();
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer(y);
  LocalTensor<float> a(TPosition::VECCALC, 0, 16384);
  Duplicate(a, 0.0f, count);
  PipeBarrier<PIPE_V>();
  Exp(a, a, count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(gm, a, count);
}
"""
VECTOR_FUNCTION = """
__simd_vf__ void Exps(__ubuf__ float* data, uint16_t trips) {
  Reg::MaskReg all = Reg::CreateMask<float>();
  Reg::RegTensor<float> value;
  Reg::Duplicate(value, 0.0f);
  for (uint16_t trip = 0; trip < trips; ++trip) {
    Reg::Exp(value, value, all);
    Reg::StoreAlign(data + 64 * trip, value, all);
  }
}
__global__ __vector__ void chain(int trips) {
  LocalTensor<float> a(TPosition::VECCALC, 0, 16384);
  asc_vf_call<Exps>((__ubuf__ float*)a.GetPhyAddr(), trips);
}
"""


@pytest.mark.parametrize("name", ["A2", "950"])
def test_twice_the_width_takes_the_time_of_half_the_data(compile_text, name):
    chip, program = ascsim.Chip(name), compile_text(EXPS + VECTOR_FUNCTION * (name == "950"), name)

    def vector_us(count, width):
        y = np.zeros(count, np.float32)
        changed = chip.replace({"vector.width_bytes": width})
        report = program.launch("exps", y, count, chip=changed)
        assert (y == 1).all()
        return report.pipe_us["vector"]

    assert vector_us(8192, 512) == pytest.approx(vector_us(4096, 256), rel=0.05)
    assert vector_us(8192, 128) == pytest.approx(vector_us(16384, 256), rel=0.05)
    assert vector_us(64, 512) == pytest.approx(vector_us(64, 256), rel=0.05)


def test_a_vector_function_takes_the_time_of_fewer_or_more_trips(compile_text):
    chip, program = ascsim.Chip("950"), compile_text(EXPS + VECTOR_FUNCTION, "950")

    def vector_us(trips, width):
        changed = chip.replace({"vector.width_bytes": width})
        return program.launch("chain", trips, chip=changed).pipe_us["vector"]

    assert vector_us(128, 512) == pytest.approx(vector_us(64, 256), rel=0.05)
    assert vector_us(128, 128) == pytest.approx(vector_us(256, 256), rel=0.05)


def test_a_changed_chip_says_so(bump, tmp_path):
    chip = ascsim.Chip("910B1")
    changed = pickle.loads(pickle.dumps(chip.replace({"core.count": 24})))
    plain, report = bump(), bump(chip=changed)
    assert (plain.chip_changes, report.chip_changes) == ({}, {"core.count": 24})
    assert report.chip == "910B1" and "(changed)" in repr(changed)
    for show in (str, repr, ascsim.Report.explain):
        assert "changed" in show(report) and "changed" not in show(plain)
    assert "core.count = 24 (was 48)" in str(report)
    assert bump(chip=changed.replace({"core.count": 48})).chip_changes == {}
    report.save(tmp_path / "r.json")
    assert ascsim.load_report(tmp_path / "r.json").chip_changes == {"core.count": 24}


def test_a_chip_with_a_name_of_its_own_lists_only_what_was_replaced(bump):
    own = ascsim.Chip.from_toml('format = 1\nname = "mine"\ninherits = "910B1"')
    assert bump(chip=own).chip_changes == {}
    assert bump(chip=own.replace({"l2.ways": 4})).chip_changes == {"l2.ways": 4}
