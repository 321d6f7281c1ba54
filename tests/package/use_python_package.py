"""Uses an installed package as its users do. .ci/check-packages runs it outside the checkout."""

import subprocess
import sys
from pathlib import Path

import ascsim
import numpy as np

package = Path(ascsim.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
assert list(package.parent.glob("ascsim-*.dist-info/licenses/python/THIRD_PARTY_NOTICES"))

x = np.arange(64, dtype=np.float32)
report = ascsim.compile("twice.asc", chip="A2").launch("twice", x)
assert (x == 2 * np.arange(64)).all() and report.cycles > 0
print(report)

# The machine's own SystemC and fmt played no part.
mapped = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
ours = [Path(file) for file in mapped if "/libsystemc" in file or "/libfmt" in file]
assert ours and all(file.is_relative_to(package) for file in ours), ours

scripts = Path(sys.prefix, "bin")
assert "repeat_add" in subprocess.check_output(
    [scripts / "ascsim", "validate", "repeat_add"], text=True
)
prefix = subprocess.check_output([scripts / "ascsim", "cmake-dir"], text=True).strip()
build = Path(sys.prefix, "build")
for command in (["-B", build, f"-DCMAKE_PREFIX_PATH={prefix}"], ["--build", build]):
    subprocess.run(["cmake", *command], check=True, stdout=subprocess.DEVNULL)
assert str(scripts / "ascsim-cc") in (build / "CMakeCache.txt").read_text()
subprocess.run([build / "use_library"], check=True, stdout=subprocess.DEVNULL)
