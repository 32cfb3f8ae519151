#!/usr/bin/env bash
# layout.sh COMPILER: every field of the protocol has one offset and size on x86-64 and i386.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
compiler=$1
[[ $("$compiler" -dumpmachine) == x86_64-* ]] || exit 77

cat >types.c <<'END'
#include "ipc/protocol.h"
struct {
    struct step step;
    struct case_request case_request;
    struct reply reply;
    struct handle_note handle_note;
    struct progress progress;
} protocol;
struct { uint32_t narrow; uint64_t wide; } control;
END
# Freestanding, so that no 32-bit C library is needed.
for bits in 32 64; do
    exits 0 "$compiler" -m$bits -ffreestanding -g -I"$source_dir" -c types.c -o $bits.o
done

needs gdb
for bits in 32 64; do
    for variable in protocol control; do
        gdb -nx -batch -ex "ptype /o $variable" $bits.o >$variable.$bits
    done
done
exits 0 cat protocol.32
holds 'allocation_size;'
exits 0 diff protocol.32 protocol.64
exits 1 diff control.32 control.64
