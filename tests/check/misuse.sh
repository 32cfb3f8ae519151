#!/usr/bin/env bash
# misuse.sh APP BREAKER: what `exec` and `run` print of mistakes, and of faults.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
app=$1 breaker=$2

reports() {
    exits 0 handoff exec --reference -- "$app" "$1" two
    grep -qE "^handoff-reference: misuse: $2\$" printed || fail "$1 printed: $(cat printed)"
}
reports no_opencl_acquire 'clEnqueueReadBuffer uses imported memory that is not acquired'
holds 'clEnqueueReleaseExternalMemObjectsKHR of memory that is not acquired'
equal "$(grep -c 'uses imported memory' printed)" 5
reports no_opencl_release 'clEnqueueAcquireExternalMemObjectsKHR of memory that is already acquired'
reports no_vulkan_acquire 'VkBuffer 0x[0-9a-f]+ is accessed, but was not acquired after its last release'
reports no_barriers 'process [0-9]+ acquired memory that process [0-9]+ has not released, and it was written in the meantime'
reports sleep "clEnqueueAcquireExternalMemObjectsKHR on cl_mem is not ordered after Vulkan's release"

exits 0 handoff exec --reference -- "$app" semaphores two
lacks misuse
HANDOFF_REFERENCE_STRICT=0 exits 0 handoff exec --reference -- "$app" no_opencl_acquire
lacks misuse
exits 0 handoff exec --reference -- env HANDOFF_REFERENCE_STRICT=0 "$app" no_opencl_acquire
lacks misuse
exits 0 handoff exec --reference -- sh -c "'$app' no_opencl_acquire 2>its-own"
lacks misuse
holds misuse its-own

# It becomes the program, which gains no child to wait for.
handoff exec --reference -- sh -c 'echo $$ >pid; exec cat "/proc/$$/task/$$/children"' >children &
wait $!
equal "$(cat pid children)" $!

handoff script interop.vk-cl.buffer.opaque_fd.one_way.producer_exports --reference >case.script
exits 2 "$breaker" "$(grep -n -m1 '^consumer acquire' case.script | cut -d: -f1)" --reference case.script
holds 'uses imported memory that is not acquired'

exits 3 handoff exec --reference --fault cl_wait_skipped -- sh -c 'exit 3'
holds 'never reached the fault cl_wait_skipped'
exits 0 handoff exec --reference --fault cl_wait_skipped -- "$app" early_signal
lacks 'never reached'
lacks misuse
exits 2 handoff exec --fault cl_wait_skipped --fault cl_signal_early -- true
holds 'not both cl_wait_skipped and cl_signal_early'
