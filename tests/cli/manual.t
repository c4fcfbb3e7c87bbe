#!/bin/sh
# The man pages, the completions and the docs keep up with the programs and their folders.
. "$(dirname "$0")/../lib.sh"

docs=${tests%/*}/docs

# Each subcommand of a program, and each of their options.
words_of() {
    for name in $("$1" help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p'); do
        echo "$name"
        "$1" "$name" --help | sed -n 's/^  \(--[a-z-]*\).*/\1/p'
    done | sort -u | grep .
}

settings() {
    mlcc config --json | jq -r '.settings | keys[]'
}

# mentions FILE: every word on stdin.
mentions() {
    while read -r word; do grep -qw -e "$word" "$1" || fail "$1 lacks $word"; done
}

# bash_offers WORD...: for the last of them.
bash_offers() {
    bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _mlcc "$1" "${*: -1}" "${*: -2:1}"; echo "${COMPREPLY[@]}"' \
        "$build/share/bash-completion/completions/mlcc" "$@"
}

# zsh_completes LINE: what a tab makes of it, in an interactive shell.
zsh_completes() {
    zsh -f -s "$build/share/zsh/site-functions" "$1" <<'END'
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; bindkey -e"
zpty -w shell 'keep() { print -r -- $BUFFER >line; exit }; zle -N keep; bindkey "^B" keep; print re""ady'
zpty -r shell output '*ready*'
zpty -w -n shell "$2"$'\t\C-b'
zpty -r shell >/dev/null
END
    cat line
}

(
    claim 'the man pages render without a warning, and have every subcommand, option and setting'
    needs_plain_build
    needs man
    for page in mlcc mlc++ mlcc-retrain mlcc.conf; do
        man --warnings -M "$build/share/man" $page >$page.txt 2>err
        is "$(cat err)" ''
    done
    words_of mlcc | mentions mlcc.txt
    words_of mlcc-retrain | mentions mlcc-retrain.txt
    settings | mentions mlcc.conf.txt
)
(
    claim 'so do the docs, and their links lead somewhere'
    cat "$docs"/*.md >all
    { words_of mlcc && words_of mlcc-retrain; } | mentions all
    settings | mentions "$docs/reference.md"
    for page in "$docs"/*.md "$docs"/internals/*.md "$docs"/../*.md "$docs/../examples/README.md"; do
        grep -o '](\([^):]*\))' "$page" | sed 's/^](//; s/)$//' | while IFS='#' read -r file anchor; do
            target=${file:+${page%/*}/$file}
            [ -e "${target:=$page}" ] || fail "$page links to $file"
            [ -z "$anchor" ] || sed -n 's/^##* //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9\n-' |
                grep -qx -e "$anchor" || fail "$page links to $file#$anchor"
        done
    done
)
(
    claim 'bash completes subcommands, options and values, and leaves compiles to the file names'
    is "$(bash_offers mlcc re)" report
    is "$(bash_offers mlcc tune --che)" '--check-run --check'
    is "$(bash_offers mlcc tune --strategy a)" anneal
    is "$(bash_offers mlcc help pa)" passes
    is "$(bash_offers mlcc-retrain --lea)" --learner
    is "$(bash_offers mlcc-retrain collect --slu)" --slurm
    is "$(bash_offers mlcc loops.c -)" ''
)
(
    claim 'and so does zsh'
    needs zsh
    is "$(zsh_completes 'mlcc rep')" 'mlcc report '
    is "$(zsh_completes 'mlcc tune --no-p')" 'mlcc tune --no-pgo '
    is "$(zsh_completes 'mlcc-retrain collect --objective si')" 'mlcc-retrain collect --objective size '
    is "$(zsh_completes 'mlcc -O2 -c mai')" 'mlcc -O2 -c main.c '
)
(
    claim 'the check of the layers finds an include that goes the wrong way, and a cycle'
    mkdir base cache ccwrap cli extract integration measure plugins predict profile train tune
    echo '#include "base/text.h"' >cache/sound.c
    "$tests/layers"
    echo '#include "tune/tune.h"' >ccwrap/wrong.c
    is "$(status_of "$tests/layers")" 1
    is "$(cat "$top/out")" 'ccwrap/wrong.c:1: may not include tune/tune.h'
    rm ccwrap/wrong.c
    echo '#include "base/one.h"' >base/one.c
    echo '#include "base/two.h"' >base/one.h
    "$tests/layers"
    echo '#include "base/one.h"' >base/two.c
    is "$(status_of "$tests/layers")" 1
    has "$top/out" cycle
    has "$top/out" base/two
)
finish
