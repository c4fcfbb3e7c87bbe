#!/bin/sh
# The subcommands.
# shellcheck disable=SC2016 # scripts and makefiles are written in single quotes
. "$(dirname "$0")/../lib.sh"

(
    claim 'every subcommand in the help runs and has help of its own'
    mlcc help | awk '/^  [a-z]/ { print $1 }' >names
    test "$(wc -l <names)" -ge 8
    while read -r name; do
        mlcc "$name" --help >out
        has out "usage: mlcc $name"
        is "$(status_of mlcc "$name" --nonsense)" 2
        has "$top/err" "unknown option '--nonsense'"
    done <names
    is "$(mlcc version)" "mlcc $(mlcc version --json | jq -r .version)"
    mlcc-retrain --help >out
    has out '  collect '
    is "$(status_of mlcc-retrain nonsense)" 2
)
(
    claim 'only on a terminal are a bare mlcc and --help mlcc'"'"'s own'
    for command in mlcc 'mlcc --help'; do
        /usr/bin/script -qec "$command" /dev/null >out
        has out 'mlcc SUBCOMMAND'
    done
    is "$(mlcc --help)" "$(cc --help)"
)
(
    claim 'explain takes a source or an object, and gives flags, origins and reasons'
    plan "loops.c:sum = $unroll"
    mkdir obj
    MLCC_MODEL=bundled mlcc -O2 -c loops.c -o obj/any.o
    is "$(cd obj && mlcc explain any.o)" "$(mlcc explain loops.c)"
    mlcc explain --features loops.c >report
    has report "$unroll"
    has report 'similar functions took little time'
    has report ft24_instructions=
    is "$(explained loops.c twice '[.flags, .passes, .origin, (.features | keys)] | @json')" \
        '[["-falign-jumps=1"],[],"rule",["elf","ir","source"]]'
)
(
    claim 'explain says when it has nothing, or only something stale'
    is "$(status_of mlcc explain loops.c)" 1
    has "$top/err" 'no optimised compile'
    is "$(status_of mlcc explain missing.c)" 1
    has "$top/err" "there is no file 'missing.c'"
    is "$(status_of mlcc explain)" 2
    mlcc -O2 -c loops.c
    is "$(mlcc explain --json loops.c | jq .stale)" null
    mlcc -O0 -c loops.c
    mlcc explain loops.o >report
    has report 'object has been rebuilt'
    echo >>loops.c
    mlcc explain loops.c >report
    has report 'source has changed'
)
(
    claim 'stats count, and can be zeroed'
    mlcc -O2 -c loops.c
    mlcc -O2 -c loops.c
    mlcc -E loops.c
    summary='[.compiles, .unit_hits, .function_hits, .function_misses, .fallbacks, .passed_through]'
    is "$(mlcc stats --json | jq -c "$summary")" '[2,1,0,3,0,{"preprocess":1}]'
    is "$(mlcc stats --zero --json | jq -c "$summary")" '[0,0,0,0,0,{}]'
)
(
    claim 'doctor finds a sound set-up sound, and an unwritable store unwritable'
    mlcc -O2 -c loops.c
    is "$(mlcc doctor --json | jq -c '[.ok, ([.checks[].status] | unique)]')" '[true,["ok"]]'
    is "$(MLCC_DIR=$PWD/loops.c/store status_of mlcc doctor)" 1
    has "$top/out" 'Not a directory'
    has "$top/out" 'set MLCC_DIR'
)
(
    claim 'compare runs each command as often as it says, and notices different output'
    mlcc compare --json --blocks 2 'echo >>a; echo 1' 'echo >>b; echo 2' >result
    is "$(jq -c '[.runs, .same_output, .low <= .speedup and .speedup <= .high]' result)" '[8,false,true]'
    is "$(wc -l <a) $(wc -l <b)" '9 9'
    is "$(mlcc compare --json --alternate true true | jq -c '[.method, .same_output]')" '["alternate",true]'
    is "$(status_of mlcc compare true 'echo broken >&2; exit 3')" 1
    has "$top/err" 'status 3: broken'
    is "$(status_of mlcc compare --blocks 1 true true)" 2
)
(
    claim "the doctor notices a tree whose configure script went by a bare mlcc's name"
    configured() {
        printf '%s\n' '  $ ../configure' "CC='$1'" >config.log
        mlcc doctor --json | jq -r '[.checks[] | select(.name == "configure") | .cure] | join("")'
    }
    printf '%s\n' 'case $CC in' '*clang*) LTO=-flto=thin ;;' '*gcc*) LTO=-flto ;;' 'esac' >configure
    mkdir out
    cd out
    is "$(configured /usr/bin/mlcc)" 'Configure again with CC=mlcc-gcc CXX=mlcc-g++.'
    is "$(configured mlcc-gcc)$(configured 'mlcc gcc')" ''
    printf '%s\n' 'case $cc_basename in' '*gcc*) ;;' 'esac' >../configure
    is "$(configured mlcc)" ''
)
finish
