#!/usr/bin/env bash
# The calls of a case that passes, written out with its checks of data, pass too. So the recorder
# follows every call that these make, and everything that the host does between them.
# HANDOFF_TEST_LONG=1 takes one case in ten of the whole catalogue.
# shellcheck source=tests/reproduce/lib.sh
source "$(dirname "$0")/lib.sh"

cases=(
    interop.vk-cl.image.opaque_fd.one_way.linear-producer_exports
    interop.vk-vk.buffer.opaque_fd.outlives_exporter.killed
    external_memory.dma_buf.udmabuf.buffer
    svm.copy.from_heap.coarse
)
if [[ ${HANDOFF_TEST_LONG:-} ]]; then
    mapfile -t cases < <(handoff list --fraction 10 --fraction-start $((${HANDOFF_TEST_SEED:-0} % 10 + 1)))
fi
for case in "${cases[@]}"; do
    if [[ ${HANDOFF_TEST_LONG:-} ]]; then
        handoff run --reference "$case" --require "$case" >/dev/null || continue
    fi
    reproduces 77 "$case"
    [[ ${HANDOFF_TEST_LONG:-} && ! -e out/reproducer.c ]] || holds 'it exited with status 0' out/report.md
done
