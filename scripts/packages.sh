# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that each job needs, and how they are installed. The other scripts source this.

command_line_packages=(
  g++ cmake ninja-build pkg-config libhwy-dev
  libsndfile1-dev libflac-dev libogg-dev libvorbis-dev libopusfile-dev libmpg123-dev rapidjson-dev
  nlohmann-json3-dev libcubeb-dev libpulse-dev
  libnetcdf-dev libeigen3-dev libfast-float-dev libdraco-dev libmeshoptimizer-dev libbullet-dev libcli11-dev libfmt-dev
)
window_packages=(
  qt6-base-dev libqt6opengl6-dev qt6-qpa-plugins libimgui-dev libgl-dev libgl1-mesa-dri fonts-dejavu-core espeak-ng
  libsdl2-dev
)
test_packages=(
  libgtest-dev libgmock-dev libebur128-dev pulseaudio pulseaudio-utils xvfb xauth xdotool imagemagick python3 git
  pipewire pipewire-pulse wireplumber libphysfs-dev
  libmysofa-dev libembree-dev libassimp-dev # What the tests and benchmarks compare with.
  file dpkg-dev # For CPack.
)
check_packages=(clang-19 libclang-rt-19-dev llvm-19 clang-format-19 clang-tidy-22 shellcheck flake8 mypy locales)

say() { echo "knell: $*" >&2; }

# Prints those of the named packages that are not installed, one a line.
missing_packages() {
  local installed package
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package; do
    grep -qxF "installed $package" <<<"$installed" || echo "$package"
  done
}

# Says which of the named packages are missing, and installs them.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this system has no apt-get; docs/building.md lists what to install by hand"
    return
  fi
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "some packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update >&2 || say "some package lists could not be updated; trying with those there are"
  "${apt[@]}" install --yes --no-install-recommends --no-remove "${missing[@]}" >&2 </dev/null
}

# Installs Emscripten and a Node for it under build/, and puts them on the PATH. Debian 12's has no C++20 ranges, and its
# Highway no doubles for WebAssembly. The Binaryen that comes with this one is too old to optimise what it emits.
use_emscripten() {
  export CONDA_PREFIX=$PWD/build/emscripten/sdk EM_BINARYEN_ROOT=$PWD/build/emscripten/binaryen
  if [[ ! -x $CONDA_PREFIX/bin/emcc || ! -x $EM_BINARYEN_ROOT/bin/wasm-opt ]]; then
    if ! command -v micromamba >/dev/null; then
      say "WebAssembly needs micromamba, to install Emscripten from conda-forge"
      return 1
    fi
    micromamba create --quiet --yes --prefix "$CONDA_PREFIX" --channel conda-forge emscripten=4.0.9 libhwy=1.4
    micromamba create --quiet --yes --prefix "$EM_BINARYEN_ROOT" --channel conda-forge binaryen=121
  fi
  export PATH=$CONDA_PREFIX/bin:$PATH
}

# apt-get with lists of its own, on the system's mirror: private_apt FOLDER deb|deb-src SUITE ARGUMENTS...
private_apt() (
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '$1 == "bookworm" {print $2; exit}')
  mkdir -p "$1/lists/partial" "$1/cache/archives/partial"
  cd "$1" || return
  : >status
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $3 main" >sources.list
  apt=(apt-get -qq -o "Dir::Etc::SourceList=$1/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$1/lists"
    -o "Dir::State::Status=$1/status" -o "Dir::Cache=$1/cache" -o Debug::NoLocking=true)
  "${apt[@]}" update && "${apt[@]}" "${@:4}"
)

# Copies into a folder the terms of the named installed packages, and the common licences that those refer to.
copy_licences() {
  local package
  mkdir -p "$1"
  for package in "${@:2}"; do cp "/usr/share/doc/$package/copyright" "$1/${package%-dev}.txt"; done
  grep -ohE '/usr/share/common-licenses/[A-Za-z]+(-[0-9]+(\.[0-9]+)?)?' "$1"/*.txt | sort -u | while read -r file; do
    [[ ! -f $file ]] || cp "$file" "$1"
  done
}
