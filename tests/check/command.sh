#!/usr/bin/env bash
# command.sh APP: exit statuses, what a finding says, and how a program is ended.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs jq addr2line
app=$1

exits 2 handoff check
holds 'needs a program'
exits 2 handoff check -- ./absent
holds 'cannot run ./absent: No such file'
exits 2 handoff check --stuck never -- true
exits 2 handoff check --json absent/report.json -- touch ran
[[ ! -e ran ]] || fail 'the program ran with nowhere to put the report'

exits 77 handoff check -- true
holds 'nothing was shared'
exits 1 handoff check --reference -- sh -c "(sleep 0.3; '$app' sleep one) & exit 0"
exits 77 handoff check -- sh -c 'sleep 5 &'
holds 'could not follow a process that outlived the command'
exits 5 handoff check -- sh -c 'exit 5'
exits 139 handoff check -- sh -c 'kill -SEGV $$'
equal "$(echo typed | handoff check -- cat 2>/dev/null)" typed
exits 4 handoff check --reference -- sh -c "'$app' semaphores two && exit 4"
holds 'no mistakes'
lacks 'could not follow'

# Where one side escapes the checker, the report says so, and blames the other for nothing.
exits 0 handoff check --reference -- \
    sh -c "OPENCL_LAYERS=\${OPENCL_LAYERS%:*} '$app' semaphores two"
holds 'could not follow the other side of a handle that no followed process imported'

# A grandchild's mistake outranks the command's status, and is one finding over two runs.
exits 1 handoff check --reference --json report.json -- \
    sh -c "'$app' early_signal two; '$app' early_signal two; exit 4"
equal "$(grep -c '^handoff: mistake:' printed)" 1
holds '(10 times)'
holds 'comes before the release'
holds 'followed Vulkan and OpenCL in 4 processes'
holds '(emulated)'
equal "$(jq -c '[.status, .program_status, .mistakes[0].rule, .mistakes[0].count]' report.json)" \
    '[1,4,"U-13",10]'
equal "$(jq -c '[.mistakes[0].sides[] | .role, .api, .call]' report.json)" \
    '["acquire","OpenCL","clEnqueueAcquireExternalMemObjectsKHR","release","Vulkan","vkCmdPipelineBarrier2","signal","Vulkan","vkQueueSubmit2"]'
jq -e '.mistakes[0].sides | .[0].pid != .[1].pid and (.[0].name | startswith("the \"frame\"\n")) and
    (.[0].backtrace[0] | .function == "opencl_read_frame" and (.source | test("opencl.c:[0-9]+$")))' \
    report.json

exits 1 handoff check --reference --first -- sh -c "'$app' sleep one; touch went-on"
holds '(1 time)'
[[ ! -e went-on ]] || fail '--first let the program go on'

exits 1 handoff check --reference --stuck 0.5 -- \
    sh -c "sleep 600 & echo \$! >sleeper; '$app' no_signal two"
holds 'because it was stuck'
! kill -0 "$(cat sleeper)" 2>/dev/null || fail 'a child outlived the stuck program'

# Being told to end is passed on, and the report still comes.
exits 1 handoff check --reference -- sh -c "'$app' sleep one; kill -TERM \$PPID; exec sleep 600"
holds 'exit status was 143'
