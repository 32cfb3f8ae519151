#!/usr/bin/env bash
# A program with a window presents on the reference layers, and its semaphores raise no alarm.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs xvfb-run xauth vkcube

exits 77 xvfb-run --auto-servernum handoff check --reference -- vkcube --c 20 --width 64 --height 64
grep -qE 'followed Vulkan in 1 process: .* 40 semaphore waits' printed || fail "$(cat printed)"
