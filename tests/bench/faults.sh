#!/usr/bin/env bash
# A driver that gets the data wrong gets no figure from `handoff bench`.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs jq

# failed_under FAULT: the cells that fail, with no figures.
failed_under() {
    exits 1 handoff bench --reference --fault "$1" --duration 1 --json \
        --producer opencl --consumer opencl --handle opaque_fd
    jq -r '[.measurements[] | select(.status == "fail" and (has("count") | not))
        | .way + ":" + .gauge] | join(" ")' printed
}

rings='buffer.opaque_fd:1080p buffer.opaque_fd:4k semaphore.opaque_fd:1080p semaphore.opaque_fd:4k'
equal "$(failed_under cl_import_shares_nothing)" "buffer.opaque_fd:cost $rings"
equal "$(failed_under cl_release_loses_last_word)" "$rings"
