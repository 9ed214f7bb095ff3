# shellcheck shell=bash
# What the scripts here share. They source it from the top of the repository.

target=${CARGO_TARGET_DIR:-target}
mkdir -p "$target"
target=$(cd "$target" && pwd)

# Installs the Debian or Ubuntu packages that are missing.
need_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@"
}

# Installs programs from PyPI under the target directory, and puts them on the PATH.
need_python_tools() {
  [ -d "$target/tools" ] || python3 -m venv "$target/tools"
  # Windows has Scripts for bin.
  PATH=$target/tools/bin:$target/tools/Scripts:$PATH
  python -m pip install -q --disable-pip-version-check "$@"
}

# Zig is a C compiler and linker for other systems, and for older versions of this one.
need_zig() {
  need_python_tools cargo-zigbuild==0.24.1 ziglang==0.17.1
}
