#!/usr/bin/env bash
# A report takes less than ten times the size of its results.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/report/results.sh
source "$source_dir/tests/report/results.sh"
needs jq

# A sanitizer reserves terabytes of address space.
[[ $(ldd "$(type -p handoff)") != *lib[at]san* ]] || exit 77

results one <<<'svm.case fail data.CL-XMEM-03.a'
mkdir large
jq -c 'if .type == "case" then range(20000) as $n
       | .name += "_\($n)" | .cause += "\($n % 500)" | .steps = [range(8) | "producer: write"]
       else . end' one/results.jsonl >large/results.jsonl
kib=$(($(stat -c %s large/results.jsonl) * 10 / 1024))
exits 1 bash -c "ulimit -d $kib; handoff report large --html page.html --junit junit.xml"
holds '20000 results'
holds '</html>' page.html
holds '</testsuites>' junit.xml
