#!/usr/bin/env bash
# Each cell of `handoff bench` has figures or a reason. No figure's size is judged.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs jq

exits 2 handoff bench --duration 0
holds '--duration takes a whole number from 1 to 10000'

exits 0 handoff bench --reference --duration 1 --producer opencl --consumer opencl --json
cells() {
    jq -r "[.measurements[] | select($1) | .way + \":\" + .gauge] | join(\" \")" printed
}
equal "$(cells '.status != "pass"')" ''
equal "$(cells '.emulated != true or .producer != "opencl" or .consumer != "opencl"')" ''
equal "$(cells '.export_us > 0 and .import_us > 0 and .count >= 5')" \
    'buffer.opaque_fd:cost buffer.dma_buf:cost semaphore.opaque_fd:cost semaphore.sync_fd:cost'
equal "$(cells '.exporter == "vulkan" and .importer == "opencl"')" \
    'buffer.opaque_fd:cost buffer.dma_buf:cost'
equal "$(cells '.median_us > 0 and .p99_us >= .median_us and .count >= 100')" \
    'semaphore.opaque_fd:round_trip semaphore.sync_fd:round_trip'
equal "$(cells '.frames_per_second > 0 and .gauge == "4k"')" \
    'buffer.opaque_fd:4k buffer.dma_buf:4k semaphore.opaque_fd:4k semaphore.sync_fd:4k copy:4k'

exits 0 handoff bench --reference --duration 1 --producer vulkan --consumer vulkan --handle sync_fd \
    --fault vk_legal_no_semaphores
holds 'with nothing shared (emulated)'
holds '[1] the Vulkan device does not advertise export of semaphore by sync_fd'
lacks opaque_fd
grep -qE '^  4K \(frames/s\) +[0-9.]+$' printed || fail "no figure for copying: $(<printed)"

OCL_ICD_VENDORS=$PWD exits 77 handoff bench --producer opencl
holds '[1] there is no OpenCL device'
lacks frames/s
