#!/usr/bin/env bash
# A consumer in its own PID, mount and user namespaces shares with its host, and is supervised.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"

contain='unshare --map-root-user --pid --fork --mount-proc'
$contain true || exit 77
case=interop.vk-vk.buffer.opaque_fd.one_way.producer_exports

echo 'readlink /proc/self/ns/pid /proc/self/ns/mnt /proc/self/ns/user >namespaces; exec "$@"' >note
exits 0 handoff run $case --require '*' --consumer-wrap "$contain sh note"
equal "$(readlink /proc/self/ns/{pid,mnt,user} | sort -u - namespaces | wc -l)" 6

exits 0 handoff run --reference --jobs 1 --require '*' --consumer-wrap "$contain" \
    'interop.vk-cl.semaphore.*.wait_orders_read.producer_exports'

# As process 1 of its namespace, a hung worker ignores every signal but SIGKILL.
ln -s "$(type -P mock-worker)" .
exits 1 handoff run $case --timeout 5 --consumer-wrap "$contain $scratch/mock-worker case hang"
holds 'consumer (Vulkan, pid '
holds 'hung for 5 s'
for _ in $(seq 600); do
    grep -qsF "$scratch/mock-worker" /proc/[0-9]*/cmdline || exit 0
    sleep 0.1
done
fail "the hung worker is still there"
