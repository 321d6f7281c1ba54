"""ascsim.Chip. tests/models/chip_test.cpp covers the chip files themselves."""

import pickle
import re

import numpy as np
import pytest
from ascsim import Chip
from ascsim._toolchain.target import architecture_of


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        (r"910B(1|2|2C)|910_93[89].", 24),
        (r"910B(3|4|4-1)|910_93(72|6.)", 20),
        (r"950.._957.+", 28),
        (r"950.._958.+", 32),
        (r"950.._95[9A].", 36),
        (r"950DT_950[xy]", 8),
        (r"950PR_950z", 4),
    ],
)
def test_each_sku_has_its_published_cube_cores(pattern, count):
    names = [name for name in Chip.names() if re.fullmatch(pattern, name)]
    assert {Chip(name).cube_core_count for name in names} == {count}


def test_the_cube_cores_follow_the_vector_cores():
    chips = [Chip("A2").replace({"core.count": count}) for count in (1, 2, 5, 96)]
    assert [chip.cube_core_count for chip in chips] == [1, 1, 2, 48]
    with pytest.raises(ValueError, match="must be a multiple of 128"):
        Chip("A2").replace({"l0c.bytes": 1000})


@pytest.mark.parametrize("name", ["910B1", "910b1", "Ascend910B1", "ASCEND910b1", "a2"])
def test_a_chip_has_several_spellings(name):
    chip = Chip(name)
    assert (chip.name, chip.arch, chip.core_count, chip.ub_bytes) == (
        "910B1",
        "dav-2201",
        48,
        196608,
    )
    assert chip == Chip("910B1") != Chip("910B2")


def test_replace_makes_a_new_chip_that_pickles_and_saves(tmp_path):
    chip = Chip("950")
    changed = chip.replace({"core.count": np.int64(24), "gm.bandwidth_gb_s": 800.5})
    assert (changed.core_count, changed["gm.bandwidth_gb_s"]) == (24, 800.5)
    assert chip == Chip("950") != changed
    assert {pickle.loads(pickle.dumps(changed))} == {changed}
    changed.save(tmp_path / "芯片.toml")
    assert Chip(tmp_path / "芯片.toml") == changed
    with pytest.raises(FileExistsError, match="overwrite=True"):
        chip.save(tmp_path / "芯片.toml")


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: Chip("910X"), ValueError),
        (lambda: Chip(910), TypeError),
        (lambda: Chip("A2").replace({"core.cuont": 2}), ValueError),
        (lambda: Chip("A2").replace({"core.count": "2"}), TypeError),
        (lambda: Chip("A2").replace([("core.count", 2)]), TypeError),
    ],
)
def test_bad_input_is_refused(make, error):
    with pytest.raises(error):
        make()


def test_a_misspelt_key_gets_a_suggestion():
    with pytest.raises(KeyError, match=r"did you mean 'core\.count'"):
        Chip("A2")["core.cuont"]


def test_ascsim_cc_knows_the_architecture_of_every_built_in_chip():
    for name in [*Chip.names(), *Chip.aliases()]:
        for spelling in (name, f"Ascend{name}", f"ascend_{name}", f"ASCEND {name}"):
            assert f"dav-{architecture_of(spelling)}" == Chip(spelling).arch, spelling


def test_ascsim_cc_knows_the_architecture_of_an_unlisted_chip_by_its_family():
    unlisted = {"Ascend910B9": 2201, "910b": 2201, "910_9399": 2201, "950X": 3510, "910_9599": 3510}
    assert {name: architecture_of(name) for name in unlisted} == unlisted
    for name in ("Ascend910A", "Ascend910", "Ascend310P3", "A2x", '950"', ""):
        with pytest.raises(ValueError, match="does not model"):
            architecture_of(name)


def test_the_command_lists_every_chip_and_prints_one(cli):
    rows = [line.split() for line in cli("chips").stdout.splitlines()[1:]]
    assert [row[0] for row in rows] == Chip.names()
    assert ["910B1", "dav-2201", "48", "1850", "192", "1800", "A2"] in rows
    assert Chip.from_toml(cli("chips", "A3").stdout) == Chip("A3")


def test_an_integer_too_large_for_a_float_is_out_of_range():
    with pytest.raises(ValueError, match=r"core\.count"):
        Chip("A2").replace({"core.count": 10**400})


def test_a_wildcard_changes_every_key_that_matches():
    chip = Chip("A2")
    changed = chip.replace(
        {"mte3.requests": 7, "mte?.requests": 5, "op.*.latency_cycles": lambda old: 2 * old}
    )
    assert (changed["mte2.requests"], changed["mte3.requests"]) == (5, 7)
    for key in chip.values.keys() - {"mte2.requests", "mte3.requests"}:
        doubled = key.startswith("op.") and key.endswith(".latency_cycles")
        assert changed[key] == chip[key] * (2 if doubled else 1)
    with pytest.raises(ValueError, match=r"no value for 'vf\.\*'"):
        chip.replace({"vf.*": 1})
    with pytest.raises(ValueError, match=r"did you mean 'core\.count'"):
        chip.replace({"core.cuont": lambda old: old})
    with pytest.raises(TypeError, match="a key and a number"):
        chip.replace({"core.count": lambda old: None})
