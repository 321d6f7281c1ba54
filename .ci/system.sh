# Sourced by ./dev: the system's packages that each command needs, and how they are installed.

# Such as debian-12. Only on the systems in is_supported_system does ./dev install anything.
SYSTEM=$(. /etc/os-release 2>/dev/null && echo "${ID:-}-${VERSION_ID:-}") || SYSTEM=unknown

is_supported_system() { [[ $SYSTEM =~ ^(debian-12|debian-13|ubuntu-24\.04)$ ]]; }

BOOST= # the system's default version
[[ $SYSTEM != debian-12 ]] || BOOST=1.81 # its default, 1.74, is too old

LIBRARY_PACKAGES=(libsystemc-dev "libboost$BOOST-dev" "libboost-context$BOOST-dev"
  libtomlplusplus-dev libfmt-dev libgtest-dev libgmock-dev)
BUILD_PACKAGES=(g++ clang binutils cmake make ninja-build pkgconf python3-dev python3-venv
  "${LIBRARY_PACKAGES[@]}")
TEST_PACKAGES=(gdb)
SLOW_TEST_PACKAGES=(fonts-dejavu-core)
# Ubuntu offers Chromium only as a snap. The tests of the HTML page are skipped without it.
[[ $SYSTEM == ubuntu-* ]] || SLOW_TEST_PACKAGES+=(chromium)
LINT_PACKAGES=(clang-format clang-tidy git)
AARCH64_PACKAGES=(g++-aarch64-linux-gnu qemu-user)

need_packages() {
  if ! is_supported_system; then
    echo "dev: packages are installed only on Debian 12, Debian 13 and Ubuntu 24.04." \
      "Install your system's equivalents of: $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "dev: as root, install: ${missing[*]}" >&2; exit 1; }
    as_root=(sudo)
  fi
  echo "dev: installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  with_progress '^(Get:[0-9]+|Unpacking|Setting up) ' "${as_root[@]}" \
    env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "${missing[@]}"
}
