# Functions that the other scripts source, to install the system packages, tools and Rust targets that they need.

# Each need is written "package:evidence". The package is Debian's name. The evidence shows that it is installed, and is
# a command, an absolute path, a library (*.so.*) or the word "vulkan-driver".
BUILD_NEEDS=(build-essential:cc pkg-config:pkg-config libssl-dev:/usr/include/openssl/ssl.h)
GPU_NEEDS=(libvulkan1:libvulkan.so.1 mesa-vulkan-drivers:vulkan-driver)
WINDOW_NEEDS=(
  "${GPU_NEEDS[@]}"
  libx11-6:libX11.so.6 libx11-xcb1:libX11-xcb.so.1 libxcursor1:libXcursor.so.1 libxi6:libXi.so.6
  libxkbcommon-x11-0:libxkbcommon-x11.so.0 libwayland-client0:libwayland-client.so.0
)
TEST_NEEDS=(xvfb:Xvfb xdotool:xdotool xclip:xclip ffmpeg:ffmpeg bsdutils:script util-linux:prlimit time:/usr/bin/time openssl:openssl)

# Mesa prints an error at every start unless XDG_RUNTIME_DIR is set, and containers do not set it.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

# Succeeds if the evidence of a need, as described above, is found on this machine.
is_present() {
  case $1 in
    vulkan-driver) compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null ;;
    /*) [[ -e $1 ]] ;;
    *.so.*) [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) == *"$1"* ]] ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

# Installs those of the given needs that are missing, with apt, or else prints their names. It never fails, because much
# works without these packages, and a program that does need one reports that itself.
provide() {
  [[ $(uname) == Linux ]] || return 0
  local need missing=() as_root=()
  for need in "$@"; do
    is_present "${need#*:}" || missing+=("${need%%:*}")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  if command -v apt-get >/dev/null && command -v "${as_root[0]:-true}" >/dev/null; then
    echo "Installing missing system packages with apt: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null && return 0
  fi
  echo "Please install these packages (Debian's names), or your system's equivalents: ${missing[*]}" >&2
}

require_cargo() {
  command -v cargo >/dev/null || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  command -v cargo >/dev/null || { echo "Rust 1.95 or later is needed: see https://rustup.rs" >&2; exit 1; }
}

# Sets python_tools to a virtual environment under the target folder, which has the pinned tools and test requirements.
require_python_tools() {
  local wanted=python/requirements-test.txt
  python_tools=${CARGO_TARGET_DIR:-target}/tools/python
  [[ $python_tools == /* ]] || python_tools=$PWD/$python_tools
  cmp -s "$wanted" "$python_tools/installed.txt" && "$python_tools/bin/python" -c '' 2>/dev/null && return 0
  provide python3:python3
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { echo "Python 3.11 or later is needed." >&2; exit 1; }
  python3 -c 'import ensurepip' 2>/dev/null || provide python3-venv:/usr/share/doc/python3-venv
  python3 -m venv --clear "$python_tools"
  "$python_tools/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted"
  cp "$wanted" "$python_tools/installed.txt"
}

# Installs the pinned tools for the page under web/node_modules.
require_node_tools() {
  provide nodejs:node npm:npm
  node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' || { echo "Node.js 20 or later is needed." >&2; exit 1; }
  cmp -s web/package-lock.json web/node_modules/installed.json && return 0
  (cd web && npm ci --silent --ignore-scripts && cp package-lock.json node_modules/installed.json)
}

# Makes the given Rust targets available to cargo. If rustup cannot add them, it installs a toolchain that has them from
# conda-forge, and puts that toolchain first on the PATH.
require_targets() {
  local target version=1.96 missing=() toolchain
  for target in "$@"; do
    [[ -d $(rustc --print sysroot)/lib/rustlib/$target ]] || missing+=("$target")
  done
  ((${#missing[@]})) && ! timeout 120 rustup target add "${missing[@]}" || return 0
  command -v micromamba >/dev/null || { echo "These targets of Rust are needed: $*. See https://rustup.rs" >&2; exit 1; }
  toolchain=$(mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "$_" && pwd)/tools/$1
  missing=("${@/#/rust-std-}")
  [[ -x $toolchain/bin/cargo ]] ||
    micromamba create --yes --quiet --prefix "$toolchain" -c conda-forge "rust=$version" "${missing[@]/%/=$version}"
  PATH=$toolchain/bin:$PATH
}

# Runs the given cargo command with the target and compiler flags of the browser build.
with_wasm_target() (
  wasm=wasm32-unknown-unknown
  require_targets "$wasm"
  # The paths are remapped because panic messages would otherwise reveal the home folder of whoever built the module.
  flags=(-Ctarget-feature=+simd128 "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo")
  CARGO_BUILD_TARGET=$wasm CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") "$@"
)
