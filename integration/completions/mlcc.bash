# shellcheck shell=bash
# Completes mlcc and mlcc-retrain from their own help. Anything else is completed as a file.

_mlcc() {
    local program=$1 current=$2 previous=$3 subcommand=${COMP_WORDS[1]} names usage words
    names=$("$program" help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')
    [[ $program == *retrain && $subcommand == -* ]] && subcommand=train
    if [[ $COMP_CWORD == 1 && $current != -* ]]; then
        words=$names
    elif [[ $'\n'$names$'\n' == *$'\n'"$subcommand"$'\n'* ]]; then
        usage=$("$program" "$subcommand" --help 2>/dev/null)
        if [[ $current == -* ]]; then
            words="--help $(sed -n 's/^  \(--[a-z-]*\).*/\1/p' <<<"$usage")"
        elif [[ $subcommand == help ]]; then
            words="$names $(sed -n '1{s/.*SUBCOMMAND//;s/[]|]//g;p}' <<<"$usage")"
        elif [[ $previous == --objective ]]; then
            words='speed balanced size'
        elif [[ $previous == --allow ]]; then
            words='all lto allocator huge-pages bind-local inline-stdio trim'
        elif [[ $previous == --strategy ]]; then
            words='bayes random anneal neat'
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _mlcc mlcc mlcc-retrain
