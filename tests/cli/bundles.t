#!/bin/sh
# Moving feedback between machines.
. "$(dirname "$0")/../lib.sh"

on() (
    export MLCC_DIR="$top/$1"
    shift
    mlcc "$@"
)

# record FIELDS [FUNCTION FIELDS]: a whole record with any contents.
record() {
    {
        echo "mlcc-feedback 1 $1"
        [ $# -lt 2 ] || echo "function $2"
    } | tr ' ' '\t' | made_up seal
}

(
    claim 'bundles merge in any order, and importing twice changes nothing'
    made_up true a >a.feedback
    on one import a.feedback
    on one -O2 -c loops.c
    on two -O2 -c loops.c
    on two -O2 -c main.c
    is "$(on one export --json one | jq .records)" 42
    on two export two.gz
    gzip -t two.gz
    is "$(on both import --json one two.gz | jq .records)" 43
    on both export merged
    is "$(on both import --json two.gz one | jq -c '[.records, .known]')" '[0,44]'
    on both export again
    cmp merged again
    on reversed import two.gz
    on reversed import one
    on reversed export again
    cmp merged again
)
(
    claim 'a bundle that is cut short is named, and what came before is kept'
    made_up true a >a.feedback
    mlcc import a.feedback
    mlcc export whole
    mlcc export whole.gz
    head -c -30 whole >ragged
    awk '/^mlcc-feedback/ && ++n == 31 { exit } 1' whole >neat
    head -c -200 whole.gz >ragged.gz
    for case in 'ragged:40:record 42: cut short' 'neat:29:after 29 of 41'; do
        file=${case%%:*} rest=${case#*:}
        is "$(status_of on "$file" import --json "$file")" 1
        is "$(jq .records "$top/out")" "${rest%%:*}"
        has "$top/err" "${rest#*:}"
    done
    is "$(status_of on packed import --json ragged.gz)" 1
    has "$top/err" 'ragged.gz: it is cut short'
    test "$(jq .records "$top/out")" -gt 10
)
(
    claim 'foreign files and absurd records are refused by name, and the rest is kept'
    trial='kind=trial program=p profile=p outcome=ok'
    {
        record "$trial id=fast cpu_us=1 base_cpu_us=900000"
        record "$trial id=sound cpu_us=800000 base_cpu_us=900000"
        record "$trial id=slow cpu_us=18446744073709551615"
        record "$trial id=busy samples=5" 'unit=a.c name=f samples=500'
        record "$trial id=unsafe" 'unit=a.c name=f flags=-ffast-math'
        record 'kind=tuned id=plugin program=p compiler=gcc-1 objective=speed options=-O2 mode=plain' \
            'unit=a.c name=f file_flags=-fplugin=x.so'
        record 'kind=trial id=bare'
        record 'kind=recipe id=other'
        record "$trial id=newer" | sed '1s/\t1\t/\t2\t/'
    } >mixed
    : >empty
    is "$(status_of mlcc import --json mixed loops.c empty missing .)" 1
    is "$(jq -c '[.records, (.refused | length)]' "$top/out")" '[1,12]'
    for text in 'trial fast: it claims a speed-up' 'trial slow: it took more' "trial busy: 'f' has more samples" \
        "trial unsafe: '-ffast-math' is not" "tuned plugin: '-fplugin=x.so' is not" 'trial bare: it lacks' \
        'recipe other: it is of no known kind' 'record 9: format version 2' 'loops.c: record 1: not mlcc feedback' \
        'empty: it is empty' "'missing'"; do
        has "$top/err" "$text"
    done
    mlcc export kept
    is "$(grep -c kind=trial kept)" 1
)
(
    claim 'an empty store exports a bundle that imports, and a bad place is an error'
    mlcc export nothing
    is "$(mlcc import --json nothing | jq .records)" 0
    is "$(status_of mlcc export no/such/folder)" 1
    has "$top/err" no/such/folder
)
finish
