#!/usr/bin/env bash
# What `reproduce` says when it has no case, no compiler or no way to write a case out.
# shellcheck source=tests/reproduce/lib.sh
source "$(dirname "$0")/lib.sh"
failing=(api.program.build.latest_options --fault cl_build_options_stale)

exits 2 handoff reproduce --output out
holds 'one case, or one script'
exits 2 handoff reproduce no.such.case --output out
holds "there is no case or file 'no.such.case'"
exits 2 handoff reproduce "${failing[@]}"
holds 'needs --output'
echo 'handoff-script 1 nonsense' >bad.script
exits 2 handoff reproduce bad.script --output out
holds 'bad.script:1'
[[ ! -e out ]] || fail "bad usage left a folder"

CC=no-such-compiler reproduces 0 "${failing[@]}"
holds 'there is no C compiler' out/report.md
holds 'clGetProgramBuildInfo' out/reproducer.c
cp out/report.md before
exits 2 handoff reproduce "${failing[@]}" --output out
holds 'already holds a report.md'
cmp before out/report.md

CC=false reproduces 1 "${failing[@]}"
holds 'it did not build here' out/report.md

reproduces 1 interop.vk-vk.buffer.opaque_fd.closed_once --fault vk_memory_fd_closed_twice
holds 'There is no reproducer: ' out/report.md
holds 'vkGetMemoryFdKHR' out/trace.txt
[[ ! -e out/reproducer.c ]] || fail "there is a reproducer after all"

# A script, whose name must not matter.
handoff script --reference interop.vk-vk.buffer.opaque_fd.one_way.producer_exports >'my *?? case.script'
reproduces 0 'my *?? case.script' --fault vk_import_shares_nothing
holds 'and showed the fault' out/report.md
