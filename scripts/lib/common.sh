# shellcheck shell=bash
# What the scripts share. Chatter goes to stderr, so that stdout is the program's alone.

# shellcheck disable=SC2034 # used by the scripts that source this file
{
    root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
    cache=$(realpath -m "${XDG_CACHE_HOME:-$HOME/.cache}/handoff")
}

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# Exits with 2, which is also handoff's status for "not the driver's fault".
die() {
    say "$@"
    exit 2
}

have() {
    command -v "$1" >/dev/null
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        say "this needs root, and sudo is not installed: $*"
        return 1
    fi
}

is_installed() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# install_packages PACKAGE...
# Installs those that are missing. Where it cannot, it names them and fails.
install_packages() {
    local package missing=()
    if ! have apt-get; then
        say "this system has no apt; it needs the equivalents of these Debian packages: $*"
        return 1
    fi
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "installing ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, yet the others may have all that is needed.
    as_root "${apt[@]}" update >&2 || true
    quietly as_root "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null && return
    say "could not install ${missing[*]}"
    return 1
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    return 1
}

# build_tree FOLDER [CMAKE_OPTION...]: configures it once, then brings it up to date.
build_tree() (
    local tree=$root/$1
    mkdir -p "$tree"
    exec {lock}>"$tree/.lock"
    flock "$lock"
    if [[ ! -f $tree/build.ninja && ! -f $tree/Makefile ]]; then
        say "building in $tree"
        quietly cmake -S "$root" -B "$tree" -G Ninja "${@:2}" || die "could not configure $tree"
    elif (($# > 1)); then
        quietly cmake -S "$root" -B "$tree" "${@:2}" || die "could not configure $tree"
    fi
    quietly cmake --build "$tree" || die "could not build $tree"
)

# build_tests FOLDER SANITIZERS
build_tests() {
    install_packages libcmocka-dev || true
    build_tree "$1" -DHANDOFF_TESTS=ON -DHANDOFF_WERROR=ON -DHANDOFF_SANITIZE="$2"
}

# Fails only through what then cannot be built: the tools may be there by other means.
install_build_packages() {
    install_packages cmake ninja-build pkg-config gcc libc6-dev ocl-icd-opencl-dev opencl-headers \
        libvulkan-dev glslang-tools spirv-tools libbsd-dev libjansson-dev libxml2-dev libpng-dev \
        "$@" || true
}
