# What the scripts share: installing packages and tools, and building. Source it.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
toolchain=$root/.toolchain
shader_packages=(glslang=16.6 libvulkan-headers=1.4.341)
toolchain_packages=("${shader_packages[@]}" mesa-lavapipe=26.2.3 vulkan-validation-layers=1.4.341)

say() { echo "onegpu-bench: $*" >&2; }

have() { command -v "$1" >/dev/null; }

# Prints the packages of the given jobs, one a line.
packages_for() {
  local job names
  while read -r job names; do
    if [[ " $* " == *" $job "* ]]; then printf '%s\n' "${names// /$'\n'}"; fi
  done <"$root/scripts/packages.txt"
}

# Of those, the ones that are not installed. Without dpkg, all.
missing_packages() {
  local wanted installed name
  mapfile -t wanted < <(packages_for "$@")
  installed=$(dpkg-query -W -f ' ${Package}=${db:Status-Status} ' "${wanted[@]}" 2>/dev/null || true)
  for name in "${wanted[@]}"; do
    [[ $installed == *" $name=installed "* ]] || echo "$name"
  done
}

install_packages() {
  local wanted missing as_root=()
  if ! have dpkg-query || ! have apt-get; then
    mapfile -t wanted < <(packages_for "$@")
    [[ -f $root/build/build.ninja && $* == build ]] ||
      say "this system has no apt; see that it has its equivalents of: ${wanted[*]}"
    return
  fi
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! have sudo; then
      say "packages are missing, and there is no sudo. As root: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update || say "could not update the package lists; trying those at hand"
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

conda_client() { type -P micromamba || type -P mamba || type -P conda; }

# conda_has PREFIX NAME=VERSION...
conda_has() {
  local prefix=$1 package
  for package in "${@:2}"; do
    compgen -G "$prefix/conda-meta/${package/=/-}[.-]*json" >/dev/null || return 1
  done
}

# conda_install PREFIX NAME=VERSION...
conda_install() {
  local client verb=create
  client=$(conda_client) || return 1
  say "installing ${*:2} from conda-forge into $1"
  if [[ -d $1/conda-meta ]]; then verb=install; fi
  local command=("$client" "$verb" --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}")
  # With --quiet, micromamba does not even print its errors.
  "${command[@]}" --quiet || { say "that failed; to see why, run: ${command[*]@Q}" && return 1; }
}

# Each further tool has a prefix of its own, beside the toolchain.
prefix_of() { echo "$(realpath -m "$toolchain")-$1"; }

# conda_provide TOOL NAME=VERSION...
conda_provide() { conda_has "$(prefix_of "$1")" "${@:2}" || conda_install "$(prefix_of "$1")" "${@:2}"; }

system_compiles_matrix_kernels() {
  local version
  grep -qs VK_KHR_shader_bfloat16 "${VULKAN_SDK:-/usr}/include/vulkan/vulkan_core.h" &&
    version=$(glslangValidator --version) &&
    [[ $version =~ Version:\ [0-9]+:([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 1502))
}

# Without a toolchain the build has the plain kernels only, and says so itself.
# A link leads to a toolchain that something else looks after, so it is used as it is.
install_toolchain() {
  if [[ -L $toolchain ]] || conda_has "$toolchain" "${toolchain_packages[@]}" ||
    ! conda_client >/dev/null || [[ -e $toolchain.failed ]] || system_compiles_matrix_kernels; then
    return 0
  fi
  if ! conda_install "$toolchain" "${toolchain_packages[@]}"; then
    touch "$toolchain.failed"
    say "going on without tensor-core kernels; scripts/setup tries again"
  fi
}

# Without it, the test that checks the manual's GitHub workflow is skipped.
install_actionlint() {
  conda_provide actionlint actionlint=1.7.12 ||
    say "going on without actionlint, which needs micromamba, mamba or conda"
}

# ONNX's Python package infers a model's shapes. Debian's is older, and knows fewer operators.
# The plain BLAS is asked for because it is the smallest.
install_onnx() {
  local prefix packages=(onnx=1.22)
  prefix=$(prefix_of onnx)
  if ! conda_client >/dev/null; then
    if have apt-get; then install_packages onnx || say "going on without ONNX"; fi
  elif ! conda_has "$prefix" "${packages[@]}" && [[ ! -e $toolchain.failed-onnx ]] &&
    ! conda_install "$prefix" "${packages[@]}" 'libblas=*=*netlib'; then
    touch "$toolchain.failed-onnx"
    say "going on without ONNX; scripts/setup tries again"
  fi
}

# Without it, the test of the block types against ggml's own decoders is skipped. It runs on the
# system's Python and NumPy, so it comes without its dependencies.
install_gguf() {
  local prefix package=gguf=0.17.1
  prefix=$(prefix_of gguf)
  conda_has "$prefix" "$package" || conda_install "$prefix" "$package" --no-deps ||
    say "going on without ggml's gguf package, which needs micromamba, mamba or conda"
}

# Without it, onegpu-ggml is built only if the system has ggml.
install_ggml() {
  local prefix package=llama.cpp=9222
  prefix=$(prefix_of ggml)
  if conda_has "$prefix" "$package"; then return; fi
  if conda_install "$prefix" "$package"; then
    touch -c "$root/build/CMakeCache.txt"  # So that the build looks for it again.
  else
    say "going on without llama.cpp, which needs micromamba, mamba or conda"
  fi
}

# Without it, the tests of CUDA kernels are skipped. It needs no GPU.
install_nvrtc() {
  conda_provide cuda cuda-nvrtc=13.0 cuda-cudart-dev=13.0 ||
    say "going on without NVRTC, which needs micromamba, mamba or conda"
}

# configure PRESET FOLDER. After the first time, Ninja does it when a CMake file changes.
configure() {
  local manifest=$root/$2/build.ninja
  if [[ ! -f $manifest || $toolchain/conda-meta -nt $manifest ||
    $root/CMakePresets.json -nt $manifest ]]; then
    cmake -S "$root" --preset "$1" --log-level=WARNING >/dev/null
  fi
}

# build FOLDER [TARGET...]. Prints nothing when there is nothing to do.
build() {
  cmake --build "$root/$1" --parallel "$(jobs_count)" ${2:+--target} "${@:2}" |
    { grep --line-buffered -v -e '] Re-checking' -e 'no work to do' || true; }
}

jobs_count() { echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"; }

# Only a job that has installed the tests' libraries adds the tests to build/, where they then stay.
# choose_tests JOB...
choose_tests() {
  local tests
  if [[ " $* " == *" test-libraries "* ]]; then
    if grep -qs '^ONEGPU_BUILD_TESTS:BOOL=ON' "$root/build/CMakeCache.txt"; then return; fi
    tests=ON
  else
    if [[ -f $root/build/build.ninja ]]; then return; fi
    tests=OFF
  fi
  local settings=(-DONEGPU_BUILD_TESTS="$tests")
  # A unity build takes half the time. Who edits much turns it off, and it then stays off.
  [[ -f $root/build/build.ninja ]] || settings+=(-DCMAKE_UNITY_BUILD=ON)
  cmake -S "$root" --preset default --log-level=WARNING "${settings[@]}" >/dev/null
}

# prepare JOB...: all that the default preset needs, configured.
prepare() {
  install_packages "$@"
  install_toolchain
  if [[ " $* " == *" test "* ]]; then
    install_actionlint
    install_gguf
    install_nvrtc
    install_onnx
  fi
  # The linter needs ggml's headers too.
  if [[ " $* " == *" test "* || " $* " == *" lint "* ]]; then install_ggml; fi
  choose_tests "$@"
  configure default build
}

# unpack_packages NAME ARCHITECTURE SUITE PACKAGE...: unpacks packages of a Debian suite, and all
# that they depend on, into a folder of the cache, and prints the folder. It installs nothing.
unpack_packages() (
  set -e
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/onegpu-bench/$1 architecture=$2 suite=$3
  echo "$folder"
  [[ $(cat "$folder/contents" 2>/dev/null) != "$*" ]] || exit 0

  local mirror work archive
  # shellcheck disable=SC2016  # A field of apt's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || { say "this needs Debian's package lists; run apt-get update" && exit 1; }
  work=$(mktemp -d)
  trap 'rm -r "$work"' EXIT
  mkdir -p "$work/lists/partial" "$work/archives/partial"
  touch "$work/status"
  printf "deb $mirror %s main\n" "$suite" "${suite%-backports}" | uniq >"$work/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$work/lists" -o "Dir::State::Status=$work/status" -o "Dir::Cache=$work"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true)
  say "unpacking ${*:4} of $suite into $folder"
  "${apt[@]}" update >&2
  "${apt[@]}" install -y --download-only --no-install-recommends -t "$suite" "${@:4}" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  for archive in "$work"/archives/*.deb; do dpkg-deb --extract "$archive" "$folder"; done
  echo "$*" >"$folder/contents"
)
