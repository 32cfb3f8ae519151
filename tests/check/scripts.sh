#!/usr/bin/env bash
# scripts.sh BREAKER [SCRIPTS [BROKEN [RUNS]]]: generated scripts are clean, and at least 95% of a
# sample of them, each without a line that the model needs, are reported in every run.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
breaker=$1 scripts=${2:-8} broken=${3:-16} runs=${4:-1}

"$breaker" generate 1 "$scripts" >lines
handoff check --reference -- handoff replay --output valid ./*.script >printed 2>&1 || true
holds 'handoff: no mistakes'

# A script that skips may never come to the line.
sed -n 's/^script\.\([0-9]*\),Pass.*/^\1\\.script /p' valid/results.csv >passed
echo "$(wc -l <passed) of $scripts valid scripts ran to the end, with no finding"
grep -f passed lines >needed

is_reported() {
    local run
    for ((run = 0; run < runs; run++)); do
        rm -rf broken
        handoff check --reference --first --stuck 0.5 -- \
            "$breaker" "$2" --timeout 20 --output broken "$1" >printed 2>&1 </dev/null || true
        grep -q '^handoff: mistake:' printed || return 1
    done
}

tried=0 reported=0
while read -r script line verb rule; do
    ((++tried))
    if is_reported "$script" "$line"; then
        ((++reported))
    else
        echo "missed: $script without line $line ($verb, $rule)"
    fi
done < <(shuf --random-source=<(yes) -n "$broken" needed)
echo "reported $reported of $tried broken scripts in each of $runs runs"
((tried == broken && reported * 100 >= tried * 95)) || fail 'too few'
