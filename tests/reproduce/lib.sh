# shellcheck shell=bash
# For a script whose first argument is the compiler.
# shellcheck source=tests/report/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../report/lib.sh"

export CC="$1 -Wall -Werror"
# A crash must reach the supervisor as its signal.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}handle_segv=0

# reproduces STATUS ARGUMENT...: on emulated sharing, into a new folder 'out'.
reproduces() {
    rm -rf out
    exits "$1" handoff reproduce --reference --seed 1 --output out "${@:2}"
}
