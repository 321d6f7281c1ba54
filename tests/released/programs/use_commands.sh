# A user of the released commands. It runs in a copy of this folder, and stops at the first failure.
set -eu

ascsim run main.asc --chip 910B1 -D TILE=256 --json report.json --explain --msprof profiles \
  --trace trace.json --trace-cores 0,4-5
ascsim compare report.json profiles --max-error 1

ascsim-cc main.asc -o demo --npu-arch=dav-3510 --npu-soc=Ascend950PR_9589 --cce-auto-sync=off \
  --cce-simd-vf-fusion=false -O2 -lascendcl
ASCSIM_CHIP=950DT ASCSIM_JSON=950.json ASCSIM_L2=cleared ASCSIM_FATAL=flag-left-set ./demo
grep -q '"chip":"950DT_9581"' 950.json

ascsim chips 910B1 >mine.toml
ascsim run main.asc --chip mine.toml -D TILE=256 --no-timing --ignore past-tensor
test -d "$(ascsim cmake-dir)/lib/cmake/ASC"
echo "all as released"
