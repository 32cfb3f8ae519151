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
