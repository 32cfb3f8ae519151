#!/usr/bin/env bash
# The recorder has a row for every function of a loader that the program calls.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs nm

nm "$(type -P handoff)" >symbols
sed -nE 's/^ +[Uw] ((cl|vk)[A-Z][A-Za-z0-9]*).*/\1/p' symbols | sort -u >called
sed -nE 's/.* __wrap_//p' symbols | sort -u >recorded
holds clFinish called
equal "$(comm -23 called recorded)" ''
