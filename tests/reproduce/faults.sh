#!/usr/bin/env bash
# For each way that a fault shows: the reproducer shows it, and passes without it.
# shellcheck source=tests/reproduce/lib.sh
source "$(dirname "$0")/lib.sh"

# shows FAULT CASE [FLAG...]
shows() {
    reproduces 0 --fault "$@"
    holds 'and showed the fault' out/report.md
    holds 'Without the injected fault it exited with status 0' out/report.md
    holds "The fault \`$1\` is **injected**" out/report.md
    holds 'Sharing is **emulated**' out/report.md
    equal "$(find out -mindepth 1 | sort | paste -s -d ' ')" 'out/report.md out/reproducer.c out/trace.txt'
}

shows cl_import_accepts_host_flags external_memory.errors.buffer.alloc_host_ptr
holds 'breaks CL-XMEM-21' out/report.md
holds 'expected  CL_INVALID_VALUE' out/report.md
holds 'CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, 262144, NULL, &code) -> CL_SUCCESS' out/trace.txt
(($(wc -l <out/reproducer.c) < 150)) || fail "an error code takes $(wc -l <out/reproducer.c) lines"
# As a vendor runs it.
$CC out/reproducer.c -lOpenCL -lvulkan
exits 1 handoff exec --reference --fault cl_import_accepts_host_flags -- ./a.out
holds 'FAULT: expected code == CL_INVALID_VALUE'
exits 0 handoff exec --reference -- ./a.out
exits 77 env OCL_ICD_VENDORS=/nonexistent ./a.out

shows vk_import_shares_nothing interop.cl-vk.buffer.opaque_fd.one_way.third_exports
holds 'FAULT: the word at byte' out/report.md
holds 'does not happen with nothing shared: each side alone' out/report.md
for role in producer consumer exporter; do
    grep -qE "^$role\[[0-9]+\] .*(cl|vk)Create.* -> .._SUCCESS" out/trace.txt || fail "no call of the $role"
done

shows cl_wait_skipped interop.vk-cl.semaphore.opaque_fd.wait_holds_back
holds 'FAULT: expected milliseconds() - start <' out/report.md
# The links of a stall are counted and not recorded, yet the trace has them all.
links=$(sed -nE 's/.* i < ([0-9]+) \* STALL.*/\1/p' out/reproducer.c | head -n 1)
((links > 4 && $(grep -c vkCmdDispatch out/trace.txt) >= links)) || fail "the stall has $links links"

shows vk_semaphore_fd_leaked interop.vk-vk.semaphore.opaque_fd.no_leak.producer_exports
holds 'FAULT: expected !leaks(descriptor_counts, 1)' out/report.md
holds 'does not happen with nothing shared' out/report.md
(($(grep -c 'OK(vkImportSemaphoreFdKHR' out/reproducer.c) < 5)) || fail "the cycles are not a loop"

shows vk_free_imported_crashes interop.vk-vk.buffer.opaque_fd.one_way.producer_exports
holds 'it died of signal' out/report.md
holds 'does not happen with nothing shared' out/report.md
grep -qE '^consumer.* vkFreeMemory\(.*\) did not return$' out/trace.txt || fail "no fatal call"

# shellcheck disable=SC2016 # the wrapper's shell expands it
shows vk_import_shares_nothing interop.vk-vk.buffer.opaque_fd.one_way.producer_exports \
    --consumer-wrap 'sh -c '\''echo "wrapped $((6 * 7))"; exec "$0" "$@"'\'
equal "$(grep -c 'wrapped 42' out/report.md)" 1

shows cl_build_options_stale api.program.build.latest_options
holds 'also happens with nothing shared' out/report.md

shows cl_svm_migrate_ignores_events svm.migrate.wait_list
holds 'open_gate_within' out/reproducer.c

# Flat pixels and tiles are stated as repeats: the first image has more than could be written out.
for pixels in flat:641x540:rgba32_float tiles:121x300:rgba8_unorm; do
    IFS=: read -r content extent format <<<"$pixels"
    cat >pixels.script <<END
handoff-script 1
process producer opencl
process consumer vulkan
image picture shape=2d extent=$extent format=$format tiling=linear handle=opaque_fd exporter=consumer
producer write picture by=copy content=$content
producer release picture
producer finish
consumer acquire picture
consumer expect picture by=copy
END
    shows cl_image_loses_last_column pixels.script
    (($(wc -l <out/reproducer.c) < 1000)) || fail "$content pixels take $(wc -l <out/reproducer.c) lines"
done
holds 'FAULT: byte 480 is' out/report.md
