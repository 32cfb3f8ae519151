#!/usr/bin/env bash
# On a driver that offers only some ways of sharing, doctor finds those, and faults are still caught.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs jq

# routes VARIATION MEMORY ORDER: the handle types that doctor advises from Vulkan to OpenCL.
routes() {
    handoff doctor --reference --json --fault "$1" >doctor.json || fail "doctor exits $? under $1"
    equal "$(jq -r '.routes[] | select(.producer == "vulkan" and .consumer == "opencl")
        | "\(.memory.handle) \(.order.handle)"' doctor.json)" "$2 $3"
    equal "$(jq -r '[.cells[] | select(.object == "image" and .handle == "dma_buf") | .state]
        | join(" ")' doctor.json)" 'works works works works'
}

# caught VARIATION CASES FAULT...
caught() {
    exits 0 handoff faults --reference --strict --under "$1" --cases "$2" "${@:3}"
    holds "under     $1"
    holds "$(($# - 2)) caught, 0 survived"
}

for variation in cl_legal_dma_buf_only vk_legal_dma_buf_only; do
    routes $variation dma_buf opaque_fd
    caught $variation 'interop.vk-cl.buffer.*.one_way.*' cl_import_displaced vk_export_shares_nothing
    lacks .opaque_fd.
done
caught cl_legal_dma_buf_only 'interop.vk-cl.image.*.one_way.*' cl_import_shares_nothing

# A device with no second handle type is not asked to create anything with it.
printf '%s\n' 'handoff-script 1' 'process p opencl' 'process q vulkan' \
    'image picture shape=2d extent=1x1 format=rgba8_unorm tiling=linear handle=dma_buf exporter=q between=q,p mapped two-types' \
    'q write picture by=copy' >two.script
exits 77 handoff replay --reference --fault vk_legal_dma_buf_only --output two two.script

routes vk_legal_modifiers_only opaque_fd opaque_fd
caught vk_legal_modifiers_only 'interop.vk-*.image.dma_buf.one_way.*' \
    vk_import_shares_nothing cl_image_ignores_row_pitch
exits 0 handoff run --reference --fault vk_legal_modifiers_only --output linear --require '*' \
    interop.vk-cl.image.dma_buf.one_way.linear-producer_exports
holds 'used DRM_FORMAT_MOD_LINEAR' linear/results.jsonl

for variation in cl_legal_sync_fd_only vk_legal_sync_fd_only; do
    routes $variation opaque_fd sync_fd
    caught $variation 'interop.vk-cl.semaphore.*.ring' cl_wait_skipped
    lacks .opaque_fd.
    caught $variation 'interop.vk-cl.semaphore.*.across_queues' cl_import_displaced
done

# A driver with no sync_fd makes temporary imports only where a case asks for them.
exits 0 handoff faults --reference --strict --cases 'interop.vk-vk.*.opaque_fd.no_leak_*' \
    '*_temporary_leaked_by_*'
holds '3 caught, 0 survived'

# A refusal ends the case as a warning, and leaves its workers fit for the next.
exits 0 handoff run --reference --fault vk_legal_dma_buf_needs_padding --jobs 1 --output padded \
    'interop.*.udmabuf*' 'interop.*.two_types'
holds '2 pass, 4 warn'

exits 2 handoff faults --under cl_wait_skipped
holds 'takes a legal variation'
