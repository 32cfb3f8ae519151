#!/usr/bin/env bash
# Runs the GNU parallel example of docs/ci.md as it is printed there.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/lib.sh"
needs parallel

cases='interop.*.buffer.opaque_fd.one_way.*'
awk '/^## /{ here = /GNU parallel/ } here && /^```/{ if (++fences == 2) exit; next } here && fences' \
    "$source_dir/docs/ci.md" | sed "s/interop\.\*/$cases/" >example.sh
holds "$cases" example.sh

HOME=$scratch exits 0 bash example.sh
count=$(handoff list "$cases" | wc -l)
holds "emulated: $count pass"
equal "$(grep -hv '^#' shards/*/results.csv | cut -d, -f1 | sort)" "$(handoff list "$cases" | sort)"
holds "$count of $count pass" report.html
