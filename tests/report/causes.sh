#!/usr/bin/env bash
# Reports lead with causes, and the real program gives a fault one.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/report/results.sh
source "$source_dir/tests/report/results.sh"
needs jq xmllint

results made <<'END'
svm.map.errors.unknown_flag fail error_code.CL-SVM-25.a
api.program.link.invalid_program crash crash.CL-PROG-19.a
interop.cl-cl.image.opaque_fd.formats.linear fail data.CL-XMEM-19.a
interop.vk-cl.image.opaque_fd.one_way.linear-third_exports fail data.CL-XMEM-19.a
interop.vk-cl.image.opaque_fd.odd.linear fail data.CL-XMEM-19.a
interop.vk-cl.image.opaque_fd.odd.optimal pass
interop.cl-vk.image.opaque_fd.odd.linear pass
interop.vk-cl.buffer.opaque_fd.one_way pass
END
exits 1 handoff report made --junit junit.xml
equal "$(grep -E '^[0-9]+\. ' printed)" \
    '1. FAIL interop.vk-cl.image.opaque_fd.odd.linear: wrong data
2. CRASH api.program.link.invalid_program: crash
3. FAIL svm.map.errors.unknown_flag: wrong error code'
equal "$(grep -c '^  rule ' printed)" 3
holds '  spec   cl_khr_external_memory 0.9.0: cl_image_desc'
holds '  source cases/made_up.c:7'
holds '  also   2 more cases: only linear images, only into OpenCL'
lacks 'the reason of interop.cl-cl'
lacks CL-SEM-01
equal "$(xmllint --xpath 'string(//testcase[1]/@name)' junit.xml)" \
    interop.vk-cl.image.opaque_fd.odd.linear
xmllint --xpath 'string(//testcase[contains(@name, "formats")])' junit.xml >printed
holds 'see interop.vk-cl.image.opaque_fd.odd.linear'

for number in {1..40}; do
    echo "svm.case_$number fail error_code.CL-SVM-25.$number"
done | results many
exits 1 handoff report many
(($(wc -l <printed) < 100)) || fail "40 wrong error codes take $(wc -l <printed) lines"
exits 1 handoff report many --full
equal "$(grep -c '^  rerun ' printed)" 40

# blames FAULT GLOB EXPECTED: the kinds and rules of its failures, and that they have one cause.
blames() {
    local seed causes=()
    for seed in 1 2; do
        rm -rf out
        exits 1 handoff run --reference --fault "$1" "$2" --seed $seed --output out
        equal "$(jq -r 'select(.cause) | "\(.failure.kind) \(.broke)"' out/results.jsonl | sort -u)" "$3"
        causes+=("$(jq -r '.cause // empty' out/results.jsonl | sort -u)")
    done
    equal "$(printf '%s\n' "${causes[@]}" | sort -u | wc -l)" 1
    local source
    source=$(jq -r '.source // empty' out/results.jsonl | head -n 1)
    [[ -n $(sed -n "${source#*:}p" "$source_dir/${source%:*}") ]] || fail "there is no line $source"
}
blames cl_image_ignores_row_pitch 'interop.vk-cl.image.opaque_fd.one_way.linear*' 'data CL-XMEM-19'
blames cl_import_shares_nothing 'interop.vk-cl.semaphore.opaque_fd.wait_orders_read.producer_exports' 'data CL-XMEM-03'
blames cl_wait_skipped 'interop.vk-cl.semaphore.opaque_fd.wait_orders_read.producer_exports' 'order CL-SEM-08'
blames cl_memory_fd_leaked 'interop.vk-cl.buffer.opaque_fd.no_leak' 'leak CL-XMEM-07'

# A script that cites no rule gets one from the model.
handoff script interop.cl-vk.buffer.opaque_fd.one_way.consumer_exports | grep -v '^rules' >bare.script
exits 1 handoff replay bare.script --reference --fault cl_import_shares_nothing
holds '  rule   CL-XMEM-04  '
