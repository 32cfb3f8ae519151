#!/usr/bin/env bash
# Driver starts are counted, and no more are spent than a run needs.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs jq

# starts STATUS COUNT ARGUMENT...: the two probes are part of the count.
starts() {
    rm -rf out
    exits "$1" handoff run --reference --jobs 1 --output out "${@:3}"
    equal "$(jq 'select(.type == "end").driver_starts' out/results.jsonl)" "$2"
}

one_way=interop.vk-cl.buffer.opaque_fd.one_way.producer_exports
starts 0 4 $one_way --repeat 3
starts 0 8 $one_way --repeat 3 --isolate
# Its one worker loads both drivers.
starts 0 4 'external_memory.errors.buffer.*_host_ptr'
# A relay loads none.
starts 0 4 interop.vk-cl.buffer.opaque_fd.forwarded

# A wrong error code does not cost the worker, but no script runs on it afterwards.
starts 1 3 semaphore.errors.wait.no_semaphores --fault cl_semaphore_accepts_no_list --repeat 4
holds '4 fail'
starts 1 6 external_memory.errors.buffer.alloc_host_ptr $one_way --fault cl_import_accepts_host_flags
holds '1 pass, 1 fail'

# statuses MISCHIEF: of two cases, whose first worker gives a wrong error code and then misbehaves.
statuses() {
    rm -rf out mischief
    exits 1 handoff run --reference --jobs 1 --output out --wrap "mock-worker case $1" \
        svm.alloc.errors.zero_size svm.map.errors.zero_size
    jq -j '.status // empty, " "' out/results.jsonl | xargs
}
equal "$(statuses crash-later)" 'fail inconclusive'
holds 'passed on a clean worker, but not on one that had failed svm.alloc.errors.zero_size'
equal "$(statuses data-later)" 'fail fail'
equal "$(statuses unrecovered)" 'fail pass'
