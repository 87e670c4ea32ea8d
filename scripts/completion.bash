# Bash completion for lockdb. Commands and options come from its own help, and ids from its list.

_lockdb_ids() {
    local i database=()
    for ((i = 1; i < COMP_CWORD - 1; i++)); do
        [[ ${COMP_WORDS[i]} == --db ]] || continue
        [[ ${COMP_WORDS[i + 1]} == = ]] && ((i++))
        database=(--db "${COMP_WORDS[i + 1]/#\~\//$HOME/}")
    done
    "$1" list "${database[@]}" 2>/dev/null | cut -c 1-16 | grep -m 200 "^${2//[^0-9a-f]/-}"
}

_lockdb() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    case $previous in
    --format) choices='text csv json' ;;
    --form) choices='json brackets statement table list lines' ;;
    --db | --targets | --expected | --output | -o) ;;
    --wheels | --slots | --start | --target | --column | --jobs)
        compopt +o default 2>/dev/null
        ;;
    *)
        if ((COMP_CWORD == 1)); then
            choices="$("$program" --help | sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p') --help --version"
        elif [[ $word == -* ]]; then
            choices=$("$program" "$command" --help 2>/dev/null | sed -n '/^options:/,/^$/s/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
        elif "$program" "$command" --help 2>/dev/null | grep -q '^usage: .*SET'; then
            choices=$(_lockdb_ids "$program" "$word")
        fi
        ;;
    esac
    # With no match, the shell completes file names.
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _lockdb lockdb
