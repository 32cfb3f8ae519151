# Bash completion for handoff. Commands, flags and cases come from the program itself.

# Case names, up to the dot after what has been typed.
_handoff_cases() {
    { "$1" list; "$1" list 'stress*'; } 2>/dev/null |
        awk -v typed="$2" 'substr($0, 1, length(typed)) == typed {
            dot = index(substr($0, length(typed) + 1), ".")
            print dot ? substr($0, 1, length(typed) + dot) : $0
        }' | uniq
}

# What --help calls the value of a flag; nothing if it takes none.
_handoff_value_name() {
    "$1" "$2" --help 2>/dev/null | awk -v flag="$3" '$1 == flag && $2 ~ /^[A-Z]/ { print $2 }'
}

_handoff() {
    local program=${1/#\~/$HOME} typed=$2 previous=$3 command=${COMP_WORDS[1]} words=''
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words="$("$program" --help | awk '/^  [a-z]/ { print $1 }') --help --version"
    elif [[ $command =~ ^(check|exec)$ && " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        [[ $previous == -- && $typed != */* ]] || return 0
        words=$(compgen -c -- "$typed" | sort -u)
    elif [[ $previous =~ ^--(producer|consumer|handle)$ ]]; then
        words=$("$program" list --help | sed -n "s/^  $previous .*: //p")
    elif [[ $previous == --*wrap ]]; then
        words=$(compgen -c -- "$typed" | sort -u)
    elif [[ $previous == --under ]]; then
        words=$("$program" faults --list '*_legal_*' | awk '/^[a-z]/ { print $1 }')
    elif [[ $previous == --fault ]]; then
        words=$("$program" faults --list | awk '/^[a-z]/ { print $1 }')
    elif [[ $previous == --cases ]]; then
        words=$(_handoff_cases "$program" "$typed")
    elif [[ $previous != --require && -n $(_handoff_value_name "$program" "$command" "$previous") ]]; then
        return
    elif [[ $typed == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | awk '/^  --/ { print $1 }')
    elif [[ $command == list && $typed == [A-Z]* ]]; then
        words=$("$program" list --rules | awk '/^[A-Z]/ { print $1 }')
    elif [[ $command == faults ]]; then
        words=$("$program" faults --list | awk '/^[a-z]/ { print $1 }')
    elif [[ $command =~ ^(run|list|script|reproduce)$ ]]; then
        words=$(_handoff_cases "$program" "$typed")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
    if [[ ${COMPREPLY[0]-} == *. ]]; then
        compopt -o nospace 2>/dev/null
    fi
}

complete -o default -F _handoff handoff
