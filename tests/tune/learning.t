#!/bin/sh
# From a tune to the model, and from there to other builds.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

state_of_tree() {
    find "$top/project" -printf '%p %s %T@ %C@\n' | sort | cksum
}

decisions() {
    for source in kernel.c main.c rare.c; do
        mlcc explain --json $source | jq -c '[.flags, (.functions[] | select(.size > 0) | [.name, .flags, .passes])]'
    done
}

(
    claim 'a tune reaches another checkout on another machine through the model, and is measured again in a copy'
    needs_namespaces
    small_start true
    project
    tune --no-pgo
    won
    decisions >"$top/tuned"
    mlcc export "$top/bundle"
    not grep -F './app' "$top/bundle"

    before=$(state_of_tree)
    mlcc-retrain collect --budget 15s --json >"$top/collected"
    jq -e '.projects == 1 and .records > 1 and .failures == 0' "$top/collected"
    is "$(state_of_tree)" "$before"
    mlcc export "$top/more"
    is "$(grep -o 'program=[^	]*' "$top/more" | sort -u | wc -l)" 1

    # Without namespaces, a copy whose files name the real tree could write to it.
    echo "$PWD/app" >path
    is "$(status_of "$build/helpers/deny" unshare mlcc-retrain collect --budget 9s)" 1
    has "$top/err" 'refuses the namespace'
    mv "$top/project" "$top/moved"
    cd "$top"
    mlcc-retrain collect --no-corpus 2>err
    has err 'is gone'

    export MLCC_DIR="$top/elsewhere"
    mlcc import "$top/bundle"
    is "$(retrain --seed 0 | jq .promoted)" true
    cp -R "$tests/project" "$top/checkout"
    cd "$top/checkout"
    make CC=mlcc
    decisions | diff "$top/tuned" -
    is "$(./app)" "$("$top/plain/app")"
    mlcc explain kernel.c | grep 'as a tune of project-'
    is "$(count fallbacks)" 0

    # A tuned override is for one function's tokens, at the level that it was tuned at.
    learnt() { mlcc explain --json kernel.c | jq '[.functions[] | select(.learnt)] | length'; }
    all=$(learnt)
    sed -i '0,/for (/s//if (0) {} for (/' kernel.c
    make CC=mlcc
    is "$(learnt)" $((all - 1))
    mlcc -O3 -c kernel.c
    is "$(learnt)" 0
)
(
    claim 'a run teaches the model which functions are hot, and makes the others small until their source is edited'
    small_start true
    project
    make CC=mlcc
    share() { mlcc explain --json kernel.c | jq '[.functions[].predicted_share] | max > 0.2'; }
    is "$(share)" false
    before=$(text_size rare.o)
    # shellcheck disable=SC2016 # for that shell
    mlcc run --quiet -- sh -c 'for _ in $(seq 100); do ./app; done' >/dev/null
    is "$(retrain --seed 0 | jq .promoted)" true
    make -B CC=mlcc
    is "$(share)" true
    is "$(explained kernel.c blend .reason)" 'a run has spent time in it'
    mlcc explain rare.c >"$top/out"
    has "$top/out" 'no run has spent time in it'
    test "$(text_size rare.o)" -lt "$before"
    is "$(./app)" "$("$top/plain/app")"

    echo 'int added(int x) { return x + 1; }' >>rare.c
    make CC=mlcc
    mlcc explain rare.c >"$top/out"
    not grep 'no run has spent time' "$top/out"
)
finish
