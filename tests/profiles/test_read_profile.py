import csv
import io
import re

import ascsim
import pytest

HEADER = [
    *("Op Name", "OP Type", "Task Start Time(us)", "Task Duration(us)", "Block Dim"),
    *("Input Shapes", "aicore_time(us)", "aiv_time(us)", "aiv_total_cycles", "aiv_vec_time(us)"),
    *("aiv_scalar_time(us)", "aiv_mte2_time(us)", "aiv_mte3_time(us)"),
]
ROWS = [
    [
        "加法",
        "Add",
        "17.5\t",
        "1580.312",
        "8",
        '"8,2;8,2"',
        "0.0",
        "1500.0",
        "21600000",
        "900.25",
        "3.5",
        "1400.125",
        "0.0",
    ],
    ["random", "N/A", "18.5\t", "7.25", "0", "N/A", *["N/A"] * 7],
    ["first", "Mul", "19.5\t", "2.125", "2", "N/A", "0.0", "900.0", "3240000", *["0.5"] * 4],
    ["matmul", "MatMul", "20.5\t", "30.5", "20", "N/A", "28.0", "0.0", "0", *["0.0"] * 4],
]
PIPES = ["scalar", "vector", "mte2", "mte3"]
EXPECTED = [
    ascsim.ProfileRecord(
        name="加法",
        task_us=1580.312,
        pipe_us=dict(zip(PIPES, [3.5, 900.25, 1400.125, 0], strict=True)),
        core_us=1500,
        blocks=8,
        clock_mhz=1800,
        op_type="Add",
        vector_only=True,
    ),
    ascsim.ProfileRecord(name="random", task_us=7.25, clock_mhz=1800),
    ascsim.ProfileRecord(
        name="first",
        task_us=2.125,
        pipe_us=dict.fromkeys(PIPES, 0.5),
        core_us=None,
        blocks=2,
        clock_mhz=1800,
        op_type="Mul",
        vector_only=True,
    ),
    ascsim.ProfileRecord(
        name="matmul",
        task_us=30.5,
        pipe_us=dict.fromkeys(PIPES, 0),
        core_us=0,
        cube_core_us=28,
        blocks=20,
        clock_mhz=1800,
        op_type="MatMul",
        vector_only=False,
    ),
]


def text_of(header=HEADER, rows=ROWS, delimiter=",", number=lambda cell: cell):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([number(c) if re.fullmatch(r"[\d.]+", c) else c for c in r] for r in rows)
    return text.getvalue()


def comma(cell):
    return cell.replace(".", ",")


def grouped(cell):
    return f"{float(cell):,}" if "." in cell else f"{int(cell):,}"


def renamed(title):
    names = {"Op Name": "Name", "OP Type": "Type", "Task Duration(us)": "Duration(us)"}
    return names.get(title, title).replace("Dim", "Num")


SAVED = {
    "original": text_of().encode(),
    "other spellings": text_of([renamed(title) for title in HEADER]).encode(),
    "upper case": text_of([f" {title.upper()} " for title in HEADER]).encode(),
    "semicolons": text_of(delimiter=";", number=comma).encode(),
    "quoted decimal commas": text_of(number=comma).encode(),
    "thousands": text_of(number=grouped).encode(),
    "German thousands": text_of(
        delimiter=";", number=lambda cell: grouped(cell).translate(str.maketrans(".,", ",."))
    ).encode(),
    "UTF-16 tabs": text_of(delimiter="\t").replace("\n", "\r\n").encode("utf-16"),
    "unmarked UTF-16": text_of().encode("utf-16-le"),
    "byte-order mark": text_of().encode("utf-8-sig"),
    "GBK": text_of().encode("gbk"),
    "title and empty rows": ("Run 3,,\n\n" + text_of().replace("\n", "\n,,,\n")).encode(),
    "trailing commas": text_of().replace("\n", ",\n").encode(),
    "total": text_of(rows=[*ROWS, ["Total", *[""] * 2, "1620.187", *[""] * 9]]).encode(),
    "joined": (text_of(rows=ROWS[:1]) + text_of(rows=ROWS[1:])).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, form):
    (tmp_path / "op_summary_1.csv").write_bytes(SAVED[form])
    assert ascsim.read_profile(tmp_path / "op_summary_1.csv") == EXPECTED
    assert ascsim.read_profile(tmp_path) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("instr,cycles\nBAR,3\n", "no header with a name and a duration"),
        (text_of()[:-30], r":5: the row has \d+ cells and the header 13; it is cut short"),
        ("Name,Duration(us)\nadd,1,5\n", ":2: .* lacks its quotes"),
        ("Name,Duration(us)\nadd,fast\n", r":2: 'fast' under 'Duration\(us\)' is not a valid"),
        ("Name,Duration(us)\nadd,-3\n", "not a valid number"),
        ('Name,Duration(us)\nadd,"1,580"\n', "decimal mark or a thousands separator"),
        ("Name,Duration(us),duration(us)\nadd,1,2\n", "two columns"),
        ("Name,Duration(us),Block Dim\nadd,1.5,2.5\n", "not a whole number"),
        ("PK\x03\x04", "save the table as CSV"),
        ("block_id,aiv_time(us)\n0,1.5\n", "needs the OpBasicInfo.csv"),
    ],
)
def test_a_damaged_or_ambiguous_file_names_the_cause(tmp_path, content, cause):
    (tmp_path / "tasks.csv").write_text(content)
    with pytest.raises(ValueError, match=cause):
        ascsim.read_profile(tmp_path / "tasks.csv")


def test_an_op_profile_averages_its_vector_cores_and_orders_its_launches(tmp_path):
    for launch in (10, 9):
        folder = tmp_path / "OPPROF_1" / "add" / str(launch)
        folder.mkdir(parents=True)
        (folder / "OpBasicInfo.csv").write_text(
            f"Op Name,Task Duration(us),Block Dim,Current Freq,\n'=add,{launch}.5,2,1650,\n"
        )
        (folder / "PipeUtilization.csv").write_text(
            "block_id,sub_block_id,aic_time(us),aiv_time(us),aiv_vec_time(us),aiv_mte2_time(us),\n"
            "0,cube0,NA,NA,NA,NA,\n0,vector0,NA,4.0,1.0,NA,\n1,vector0,NA,6.0,2.0,NA,\n"
        )
    expected = [
        ascsim.ProfileRecord(
            name="=add",
            task_us=time,
            pipe_us={"vector": 1.5},
            core_us=5,
            blocks=2,
            clock_mhz=1650,
            op_type=None,
            vector_only=True,
        )
        for time in (9.5, 10.5)
    ]
    assert ascsim.read_profile(tmp_path) == expected
    for name in ("OpBasicInfo.csv", "PipeUtilization.csv"):
        assert ascsim.read_profile(folder / name) == expected[:1]


def test_a_folder_without_a_profile_is_refused(tmp_path):
    with pytest.raises(ValueError, match="holds no"):
        ascsim.read_profile(tmp_path)
