#!/usr/bin/env bash
# variants.sh APP [RUNS [FLAG...]]: each variant gets its own findings, and no others, every time.
# The flags are for `handoff check`, and default to --reference.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
app=$1 runs=${2:-1} flags=("${@:3}")
(($# > 2)) || flags=(--reference)

while read -r variant counts kinds; do
    for processes in ${counts//,/ }; do
        for ((run = 0; run < runs; run++)); do
            exits $((${#kinds} > 0)) handoff check "${flags[@]}" --stuck 1 --json report.json \
                -- "$app" "$variant" "$processes" </dev/null
            found=$(sed -n 's/^ *"kind": "\(.*\)",$/\1/p' report.json | sort -u | paste -sd,)
            [[ $found == "$kinds" ]] || fail "$variant in $processes gave '$found': $(cat printed)"
            [[ $kinds ]] || lacks 'is wrong'
        done
    done
done < <(grep '^[a-z]' "$source_dir/tests/check/variants.txt")
