#!/usr/bin/env bash
# An end that cannot be had is bad usage. The message names the flag and the cause.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"

for command in run doctor devices bench; do
    exits 2 handoff $command --consumer-program missing
    holds "--consumer-program 'missing': No such file or directory"
    exits 2 handoff $command --producer-wrap false
    holds "no worker starts under --producer-wrap 'false'"
    holds 'exited with status 1'
done
[[ ! -e handoff-results ]] || fail "a run that never began left results"

touch plain
exits 2 handoff devices --producer-program plain
holds "--producer-program 'plain': Permission denied"
exits 2 handoff devices --producer-program .
holds "--producer-program '.' is not a file"
exits 2 handoff devices --consumer-program "$(type -P true)"
holds "no worker starts under --consumer-program"
holds 'is no handoff'

exits 2 handoff run --wrap false
holds "no worker starts under --wrap 'false'"
exits 2 handoff devices --consumer-wrap no-such-wrapper
holds 'no-such-wrapper: not found'
exits 2 handoff devices --consumer-wrap 'sh -c '\''exec "$@" 3>&-'\'' sh'
holds 'must keep descriptors 3 to 5 open'
exits 2 handoff devices --consumer-wrap 'mock-worker probe newer'
holds "under --consumer-wrap 'mock-worker probe newer'"
holds 'is another version of handoff'
exits 2 handoff devices --reference --consumer-wrap 'env -u OPENCL_LAYERS'
holds "under --consumer-wrap 'env -u OPENCL_LAYERS'; a wrapper must keep the environment"

exits 2 handoff devices --consumer-device nonesuch
holds "--consumer-device 'nonesuch' matches no device; the choices are "
exits 2 handoff devices --vk-device 0 --consumer-wrap 'env VK_DRIVER_FILES=/dev/null'
holds "--vk-device '0' matches no Vulkan device of the consumer"
