#!/usr/bin/env bash
# Builds this folder with CANN, runs it on a board and profiles it. Each run adds a folder to
# results/. Afterwards, take the whole folder to `ascsim compare` or `ascsim calibrate`.
#
# usage: ./run.sh [DEVICE_ID]
#   REPEATS=n              launches to time
#   PROFILE=0              leave the profiler out
#   SOC_VERSION=name       the board's SKU, which CANN 8 needs before it builds
#   USE_ASCENDC_LIBRARY=1  build as CANN 8 does
set -euo pipefail
cd "$(dirname "$0")"
source ./settings.sh

device=${1:-0}
repeats=${REPEATS:-$DEFAULT_REPEATS}
if [[ $# -gt 1 || ! $device =~ ^[0-9]+$ || ! $repeats =~ ^[1-9][0-9]*$ ]]; then
  sed -n '5,9s/^# //p' run.sh >&2
  exit 2
fi

for script in /usr/local/Ascend/{cann,ascend-toolkit}/set_env.sh; do
  if [[ -z ${ASCEND_HOME_PATH:-}${CMAKE_PREFIX_PATH:-} && -f $script ]]; then
    set +eu
    source "$script"
    set -eu
  fi
done

cann_version() {
  local home=${ASCEND_HOME_PATH:-.}
  cat "$home"/{*-linux/ascend_toolkit_install.info,compiler/version.info} 2>/dev/null |
    sed -n 's/^[Vv]ersion=//p' | head -n 1
}

clock_mhz() {
  npu-smi info -t common -i "$device" 2>/dev/null |
    sed -n 's/.*Aicore Freq(MHZ) *: *\([0-9][0-9]*\).*/\1/p' | head -n 1
}

soc=${SOC_VERSION:-$(python3 -c 'import acl; print(acl.get_soc_name() or "")' 2>/dev/null || true)}
# CMake remembers the folder's path and the toolkit, and either may have changed.
rm -rf build
cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_ASC_ARCHITECTURES="$ARCHITECTURE" \
  -DSOC_VERSION="${soc:-$EXPORTED_SOC}" -DUSE_ASCENDC_LIBRARY="${USE_ASCENDC_LIBRARY:-OFF}"
cmake --build build

# The results get their name only once they are whole.
mkdir -p results
draft=$(mktemp -d "$PWD/results/.unfinished-XXXXXX")
chmod go+rx "$draft"
status=0
build/cross_check "$device" "$repeats" inputs "$draft" || status=$?
if ! grep -qs '^event_us' "$draft/board.txt"; then
  echo "run.sh: the program failed with status $status" >&2
  rm -rf "$draft"
  exit 1
fi
{
  echo "device = $device"
  echo "clock_mhz = $(clock_mhz || true)"
  echo "cann_version = $(cann_version || true)"
} >>"$draft/board.txt"

if [[ ${PROFILE:-1} == 0 ]]; then
  profiler=()
elif command -v msopprof >/dev/null; then
  profiler=(msopprof)
elif command -v msprof >/dev/null; then
  profiler=(msprof op)
elif grep -qx 'simulated = 1' "$draft/board.txt" && command -v ascsim >/dev/null; then
  profiler=(ascsim msprof)  # a rehearsal on the simulator
else
  profiler=()
  echo "run.sh: there is no msprof, so only events have timed the launches" >&2
fi
if ((${#profiler[@]})); then
  launches=$((repeats * LAUNCHES < 5000 ? repeats * LAUNCHES : 5000))
  "${profiler[@]}" --launch-count="$launches" --output="$draft/profile" \
    build/cross_check "$device" "$repeats" inputs ||
    echo "run.sh: the profiler failed; the values are kept" >&2
fi

latest=$(ls results | grep -x '[1-9][0-9]*' | sort -n | tail -n 1 || true)
number=$((${latest:-0} + 1))
mv -T "$draft" "results/$number"
echo "run.sh: the results are in $PWD/results/$number"
