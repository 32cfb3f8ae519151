#!/usr/bin/env bash
# Scripts and baselines hold the names in released/, so none may go. Add to the lists at a release.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
export LC_ALL=C

cases() {
    handoff list '*' 'stress*'
}

faults() {
    handoff faults --list | awk '{ print $1 }'
}

# Every command has --help, so these lines hold the commands too.
flags() {
    for command in $(handoff --help | awk '/^  [a-z]/ { print $1 }'); do
        handoff "$command" --help |
            awk -v command="$command" '/^  --/ { print command, $1 ($2 ~ /^[A-Z]+$/ ? " VALUE" : "") }'
    done
}

for list in cases faults flags; do
    "$list" | sort >present
    comm -23 --check-order "$source_dir/tests/cli/released/$list.txt" present >gone
    [[ ! -s gone ]] || fail "released $list are gone: $(head -n 40 gone)"
done
