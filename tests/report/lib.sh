# shellcheck shell=bash
# For tests of the program as people use it. Each runs in an empty folder of its own.
set -euo pipefail

source_dir=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export fixture=$source_dir/tests/report/format-1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# needs PROGRAM...: skips the test without them.
needs() {
    type "$@" || exit 77
}

# exits STATUS COMMAND...: leaves what it printed in the file 'printed'.
exits() {
    local status=0
    "${@:2}" >printed 2>&1 || status=$?
    ((status == $1)) || fail "'${*:2}' exited $status, not $1: $(tail -n 40 printed)"
}

# holds TEXT [FILE] and lacks TEXT [FILE]
holds() {
    grep -qF -- "$1" "${2:-printed}" || fail "no '$1' in: $(head -c 4000 "${2:-printed}")"
}

lacks() {
    ! grep -qF -- "$1" "${2:-printed}" || fail "'$1' is in ${2:-the output}"
}

equal() {
    [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}
