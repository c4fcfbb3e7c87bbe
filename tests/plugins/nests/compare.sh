# shellcheck shell=sh
# Random loop nests, plain against mlcc. Shared by the test and the benchmark. Follows random.sh.

# nests_differ SEED COUNT COMPILER: works in the current folder, which must have this folder's files and driver.o.
# Nothing in them can round in two ways, so an unoptimised build stands for the plain one.
# Prints "same" or "different", and how many nests were jammed.
nests_differ() (
    set -e
    # shellcheck disable=SC2154 # the caller's
    "$nest_program" "$1" "$2" >nests.c
    printf '*:* = -fjam-loops %s %s %s\n' "$(nth $(($1 / 2)) -ftile-loops=2 -ftile-loops=4)" "$(nth "$1" '' '' -fjam-width=2 '' -fjam-width=8)" \
        "$(nth "$1" '-fvect-cost-model=dynamic -fdispatch=avx2' '' '-fvect-cost-model=dynamic -fdispatch=avx2')" >mlcc.plan
    options="-w $(nth "$1" -O2 '-O2 -g' '-O2 -fno-strict-aliasing' -O3 -O2 '-O2 -fwrapv' '-O2 -fPIC')"
    case $3 in gcc*) checks=-fchecking ;; *) checks= ;; esac
    gcc -w -DBUILD=traced -DTRACES -c nests.c -o traced.o
    gcc -w -DBUILD=plain -c nests.c -o plain.o
    # shellcheck disable=SC2086 # several options
    MLCC_PLAN=$PWD/mlcc.plan MLCC_MODEL=none MLCC_EFFORT=quick MLCC_SECRETS=$(nth "$1" auto none) \
        mlcc "$3" $options $checks -DBUILD=decided -c nests.c -o decided.o
    gcc driver.o traced.o plain.o decided.o -lm -o nests
    if ./nests >differences 2>&1; then outcome=same; else outcome=different; fi
    echo "$outcome $(mlcc explain --json nests.c | jq '[.functions[] | select(.flags | index("-fjam-loops"))] | length')"
)
