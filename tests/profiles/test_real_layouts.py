"""Files with the exact column titles and quirks of the vendor's profiler. The values are made up.

They check the reader and the writer against something that ascsim did not write.
"""

import ascsim
import numpy as np
import pytest

OP_SUMMARY = (
    "Device_id,Model ID,Task ID,Stream ID,Op Name,OP Type,OP State,Task Type,"
    "Task Start Time(us),Task Duration(us),Task Wait Time(us),Block Dim,Mix Block Dim,"
    "HF32 Eligible,Input Shapes,Input Data Types,Input Formats,Output Shapes,"
    "Output Data Types,Output Formats,Context ID,aicore_time(us),aic_total_cycles,"
    "aic_mac_time(us),aic_mac_ratio,aic_scalar_time(us),aic_scalar_ratio,aic_mte1_time(us),"
    "aic_mte1_ratio,aic_mte2_time(us),aic_mte2_ratio,aic_fixpipe_time(us),aic_fixpipe_ratio,"
    "aic_icache_miss_rate,aiv_time(us),aiv_total_cycles,aiv_vec_time(us),aiv_vec_ratio,"
    "aiv_scalar_time(us),aiv_scalar_ratio,aiv_mte2_time(us),aiv_mte2_ratio,aiv_mte3_time(us),"
    "aiv_mte3_ratio,aiv_icache_miss_rate,cube_utilization(%)"
)
KERNEL_DETAILS = (
    "Step Id,Model ID,Task ID,Stream ID,Name,Type,OP State,Accelerator Core,Start Time(us),"
    "Duration(us),Wait Time(us),Block Dim,Mix Block Dim,HF32 Eligible,Input Shapes,"
    "Input Data Types,Input Formats,Output Shapes,Output Data Types,Output Formats,Context ID,"
    "aicore_time(us),aic_total_cycles,aic_mac_time(us),aic_mac_ratio,aic_scalar_time(us),"
    "aic_scalar_ratio,aic_mte1_time(us),aic_mte1_ratio,aic_mte2_time(us),aic_mte2_ratio,"
    "aic_fixpipe_time(us),aic_fixpipe_ratio,aic_icache_miss_rate,aiv_time(us),aiv_total_cycles,"
    "aiv_vec_time(us),aiv_vec_ratio,aiv_scalar_time(us),aiv_scalar_ratio,aiv_mte2_time(us),"
    "aiv_mte2_ratio,aiv_mte3_time(us),aiv_mte3_ratio,aiv_icache_miss_rate,cube_utilization(%)"
)
KERNEL_DETAILS_LEVEL_0 = (
    "Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us),Wait Time(us),Block Dim"
)
OP_BASIC_INFO = (
    "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,"
    "Rated Freq,"
)
PIPE_UTILIZATION = (
    "block_id,sub_block_id,aic_time(us),aic_total_cycles,aic_cube_time(us),aic_cube_ratio,"
    "aic_mte1_time(us),aic_mte1_ratio,aic_mte2_time(us),aic_mte2_ratio,aic_mte3_time(us),"
    "aic_mte3_ratio,aic_mte3_active_bw(GB/s),aic_fixpipe_time(us),aic_fixpipe_ratio,"
    "aic_fixpipe_active_bw(GB/s),aic_icache_miss_rate,aic_scalar_time(us),aic_scalar_ratio,"
    "aic_scalar_single_time(us),aic_scalar_dual_time(us),aic_scalar_mte1_stall_time(us),"
    "aic_scalar_mte2_stall_time(us),aic_scalar_mte3_stall_time(us),"
    "aic_scalar_cube_stall_time(us),aic_scalar_wait_ib_time(us),aic_scalar_wait_time(us),"
    "aiv_time(us),aiv_total_cycles,aiv_vec_time(us),aiv_vec_ratio,aiv_mte2_time(us),"
    "aiv_mte2_ratio,aiv_mte2_active_bw(GB/s),aiv_mte3_time(us),aiv_mte3_ratio,"
    "aiv_mte3_active_bw(GB/s),aiv_icache_miss_rate,aiv_scalar_time(us),aiv_scalar_ratio,"
    "aiv_scalar_single_time(us),aiv_scalar_dual_time(us),aiv_scalar_mte2_stall_time(us),"
    "aiv_scalar_mte3_stall_time(us),aiv_scalar_stall_by_ub_time(us),"
    "aiv_scalar_vector_stall_time(us),aiv_scalar_wait_ib_time(us),aiv_scalar_wait_time(us),"
)

# From the start time on. It ends in a tab, and the shapes are quoted twice.
VECTOR_TASK = (
    '1700000000000000.125\t,21.5,0,4,0,NO,"""8,2;8,2""",FLOAT;FLOAT,ND;ND,"""8,2""",FLOAT,ND,N/A,'
    "0.0,0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,"
    "20.0,144000,11.0,0.55,3.0,0.15,7.0,0.35,5.0,0.25,0.001,0.000"
)
PIPE_US = {"vector": 11, "scalar": 3, "mte2": 7, "mte3": 5}
RECORD = {"name": "add", "op_type": "Add", "task_us": 21.5, "blocks": 4}
WITH_PIPES = RECORD | {"pipe_us": PIPE_US, "core_us": 20, "clock_mhz": 1800, "vector_only": True}


@pytest.mark.parametrize(
    ("name", "header", "row", "expected"),
    [
        (
            "op_summary_1.csv",
            OP_SUMMARY,
            f"0,4294967295,0,47,add,Add,dynamic,AI_CORE,{VECTOR_TASK}",
            WITH_PIPES,
        ),
        (
            "op_summary_1.csv",
            OP_SUMMARY.replace("Block Dim", "Block Num"),
            f"0,1,0,47,add,Add,static,AI_VECTOR_CORE,{VECTOR_TASK}",
            WITH_PIPES,
        ),
        (
            "kernel_details.csv",
            KERNEL_DETAILS,
            f"50,4294967295,9,2,add,Add,dynamic,AI_VECTOR_CORE,{VECTOR_TASK}",
            WITH_PIPES,
        ),
        (
            "kernel_details.csv",
            KERNEL_DETAILS_LEVEL_0,
            "50,add,N/A,N/A,1700000000000000.125\t,21.5,0,0",
            RECORD | {"op_type": None, "blocks": None},
        ),
    ],
    ids=["op_summary", "block_num", "kernel_details", "level_0"],
)
def test_a_file_of_tasks(tmp_path, name, header, row, expected):
    (tmp_path / name).write_text(f"{header}\n{row}\n")
    assert ascsim.read_profile(tmp_path) == [ascsim.ProfileRecord(**expected)]


def test_an_op_profile_of_a_mixed_kernel(tmp_path):
    def vector_row(number, scale):
        times = [20, 33000, 11, 0.5, 7, 0.3, 29.5, 5, 0.2, 34.5, 0, 3, 0.1, *[0.25] * 8]
        return f"0,vector{number},{'NA,' * 25}" + "".join(f"{t * scale:.6f}," for t in times)

    cube_row = "0,cube0,0.500000,825," + "0.010000," * 23 + "NA," * 21
    rows = [PIPE_UTILIZATION, cube_row, vector_row(0, 0.75), vector_row(1, 1.25)]
    (tmp_path / "PipeUtilization.csv").write_text("\n".join(rows) + "\n")
    (tmp_path / "OpBasicInfo.csv").write_text(
        f"{OP_BASIC_INFO}\nadd,mix,26.5,1,2,0,77,1650,1800,\n"
    )
    changes = {
        "op_type": "mix",
        "task_us": 26.5,
        "blocks": 1,
        "clock_mhz": 1650,
        "vector_only": False,
        "cube_core_us": 0.5,
        "cube_pipe_us": dict.fromkeys(["scalar", "mte2", "mte1", "mac", "fixpipe"], 0.01),
    }
    assert ascsim.read_profile(tmp_path) == [ascsim.ProfileRecord(**WITH_PIPES | changes)]


def test_a_written_profile_has_the_profilers_titles(tmp_path):
    folder = ascsim.write_profile(ascsim.ops.softmax(np.ones((2, 64), np.float16)).report, tmp_path)
    titles = [path.read_text().partition("\n")[0] for path in sorted(folder.glob("*.csv"))]
    assert titles == [OP_BASIC_INFO, PIPE_UTILIZATION, OP_SUMMARY]
