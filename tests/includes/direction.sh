#!/usr/bin/env bash
# direction.sh COMPILER VIEWS: a part of the orchestrator cannot include one that is above it.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
compiler=$1 views=$2

# includes STATUS PART HEADER
includes() {
    echo "#include \"orchestrator/$3\"" >part.c
    exits "$1" "$compiler" -E -I"$views/orchestrator_$2" part.c
}

includes 0 cli ends/end.h
includes 0 run ends/end.h
includes 1 results ends/end.h
includes 0 cli run/plan.h
includes 1 ends run/plan.h
includes 1 script run/plan.h
includes 0 cli cli/flags.h
includes 1 run cli/flags.h

# A relative path would get round the views.
exits 1 grep -rE '#include "\.\./' "$source_dir"/{apis,cases,consumers,ipc,orchestrator,producers,shared,worker}
