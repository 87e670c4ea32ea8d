# Bash completion for lockdb. Commands and options come from its own help, and sets from its list.

# Names are users' text, so they are compared and quoted, and never expanded.
_lockdb_sets() {
    local i set database=()
    for ((i = 1; i < COMP_CWORD - 1; i++)); do
        [[ ${COMP_WORDS[i]} == --db ]] || continue
        [[ ${COMP_WORDS[i + 1]} == = ]] && ((i++))
        database=(--db "${COMP_WORDS[i + 1]/#\~\//$HOME/}")
    done
    "$1" list "${database[@]}" 2>/dev/null | sed $'s/ [^\t]*//' | tr '\t' '\n' |
        grep -F -- "${2//\\/}" | while IFS= read -r set; do
        [[ $set == "${2//\\/}"* ]] && printf '%q\n' "$set"
    done | head -n 200
}

_lockdb() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    case $previous in
    --format) choices='text csv json' ;;
    --form) choices='json brackets source table list lines' ;;
    --names) choices='ours theirs' ;;
    --db | --against | --targets | --expected | --output | -o) ;;
    --wheels | --slots | --start | --target | --column | --jobs | --name | --*-column | --prefix | --distance | --max-deadends | --seed)
        compopt +o default 2>/dev/null
        ;;
    *)
        if ((COMP_CWORD == 1)); then
            choices="$("$program" --help | sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p') --help --version"
        elif [[ $word == -* ]]; then
            choices=$("$program" "$command" --help 2>/dev/null | sed -n '/^options:/,/^$/s/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
        elif "$program" "$command" --help 2>/dev/null | grep -qE '^usage: .*(SET|OLD)'; then
            mapfile -t COMPREPLY < <(_lockdb_sets "$program" "$word")
            return
        fi
        ;;
    esac
    # With no match, the shell completes file names.
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _lockdb lockdb
