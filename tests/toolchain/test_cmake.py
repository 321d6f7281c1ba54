"""Device projects, built unchanged."""

import shutil

import pytest

GENERATORS = ["Unix Makefiles", pytest.param("Ninja", marks=pytest.mark.slow)]


@pytest.fixture(scope="module")
def prefix(cli):
    return cli("cmake-dir").stdout.strip()


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my 算子"
    folder.mkdir()
    return folder


@pytest.fixture
def build(project, run_command):
    def configure_and_build(*options):
        for words in (["-B", "build", *options], ["--build", "build"]):
            done = run_command("cmake", *words, cwd=project)
            assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return configure_and_build


@pytest.mark.parametrize("generator", GENERATORS)
def test_find_package_asc(project, build, run_command, prefix, program_source, generator):
    (project / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.16)
        find_package(ASC REQUIRED)
        project(demo LANGUAGES ASC CXX)
        add_executable(demo demo.asc)
        target_include_directories(demo PRIVATE include)
        target_link_libraries(demo PRIVATE tiling_api platform m)
    """)
    (project / "demo.asc").write_text('#include "program.h"\n')
    (project / "include").mkdir()
    header = shutil.copy(program_source, project / "include" / "program.h")
    demo = project / "build" / "demo"

    build("-G", generator, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_ASC_ARCHITECTURES=dav-2201")
    assert run_command(demo, "platform").stdout == "Ascend910B1 48 196608\n"
    assert "Building" not in build()
    build("-DCMAKE_ASC_ARCHITECTURES=dav-3510")
    assert run_command(demo, "platform").stdout.startswith("Ascend950PR_9589 ")
    header.write_text("#define STEP 2\n" + header.read_text())
    build()
    assert run_command(demo).stdout == "k<<<0>>> 10 50 90 130\n"


KERNEL = """
#include "kernel_operator.h"
#include "shape.h"
using Count = uint16_t;
#define DEFINE(name) extern "C" __global__ __aicore__ void name##_custom
DEFINE(fill)(GM_ADDR out, const uint32_t start, float step, Count count, Shape shape) {
  for (int i = 0; i < count; ++i) ((__gm__ float*)out)[i] = start + i * step + shape.rows + BIAS;
}
void fill_do(void* stream, uint8_t* out) {
  fill_custom<<<1, nullptr, stream>>>(out, 0, 0, 1, {1, 2});
}
"""
HOST = """
#include <cstdio>
#include "acl/acl.h"
#include "aclrtlaunch_fill_custom.h"
#include "include/shape.h"
void fill_do(void* stream, uint8_t* out);
int main() {
  uint8_t* device;
  float host[3];
  Shape shape{0, 20};
  aclrtMalloc((void**)&device, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
  ACLRT_LAUNCH_KERNEL(fill_custom)(1, nullptr, device, 3, 0.5f, 3, &shape);
  fill_do(nullptr, device);
  aclrtMemcpy(host, sizeof host, device, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%s %g %g %g", aclrtGetSocName(), host[0], host[1], host[2]);
}
"""


@pytest.mark.parametrize(
    ("generator", "kind"),
    [("Unix Makefiles", "SHARED"), pytest.param("Ninja", "STATIC", marks=pytest.mark.slow)],
)
def test_ascendc_library(project, build, run_command, prefix, generator, kind):
    (project / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.16)
        project(demo CXX)
        include("${{ASCEND_HOME_PATH}}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake")
        ascendc_library(kernels {kind} kernel.cpp)
        ascendc_include_directories(kernels PRIVATE include)
        ascendc_compile_definitions(kernels PRIVATE -DBIAS=100 HAVE_TILING $<$<BOOL:0>:BIAS=0>)
        ascendc_compile_options(kernels PRIVATE --cce-auto-sync=off -mllvm -cce-anything)
        add_executable(demo main.cpp)
        target_link_libraries(demo PRIVATE kernels host_intf_pub ascendcl)
    """)
    (project / "include").mkdir()
    (project / "include" / "shape.h").write_text("struct Shape { long columns, rows; };")
    (project / "kernel.cpp").write_text(KERNEL)
    (project / "main.cpp").write_text(HOST)
    build("-G", generator, f"-DASCEND_HOME_PATH={prefix}", "-DSOC_VERSION=ascend910b3")
    done = run_command(project / "build" / "demo")
    assert (done.returncode, done.stdout) == (0, "Ascend910B3 102 123.5 124")
