#!/bin/sh
# A function's own order of passes.
# shellcheck disable=SC2154
. "$(dirname "$0")/../lib.sh"
identify_once gcc "$old_clang" clang-19

# Every pass that a compiler has, twice where they fit, separated by commas.
all_passes() {
    mlcc help passes | awk -v family="$1" '$1 != "stock" && ($2 == family || $3 == family) { print $1 }' >names
    cat names names | head -n 46 | paste -sd ,
}

(
    claim 'on GCC, an order replaces the scalar sequence, and its passes run as they are listed'
    cat >partly.c <<'END'
int seen;
int partly(int a, int b, int c) { if (c) seen = a / b; else seen = 3; return a / b; }
int other(int a, int b, int c) { if (c) seen = a % b; else seen = 3; return a % b; }
END
    plan 'partly.c:partly = --passes=dce,ccp,dce'
    same -O2 -c partly.c
    changed partly.o partly
    kept partly.o other
    is "$(passes_of "$ran/partly.c" partly) $(flags_of "$ran/partly.c" partly)" 'dce,ccp,dce '
    without=$(code_of "$top/wrapped/partly.o" partly)
    plan 'partly.c:partly = --passes=dce,pre,dce'
    mlcc -O2 -c partly.c
    [ "$(code_of partly.o partly)" != "$without" ] || fail 'PRE did nothing'
)
for clang in "$old_clang" clang-19; do
    (
        claim "on $clang, the place of a pass in the order matters"
        use $clang
        plan 'loops.c:sum = --passes=instcombine'
        mlcc -O2 -c loops.c
        code_of loops.o sum >code
        not grep paddd code
        plan 'loops.c:sum = --passes=loop-vectorize,instcombine,loop-unroll'
        mlcc -O2 -c loops.c
        code_of loops.o sum >first
        has first paddd
        plan 'loops.c:sum = --passes=loop-unroll,instcombine,loop-vectorize'
        mlcc -O2 -c loops.c
        code_of loops.o sum >second
        not cmp first second
    )
done
for compiler in gcc "$old_clang" clang-19; do
    (
        claim "$compiler runs all of its passes, with repeats, around the stock ones or in their place"
        use $compiler
        [ $compiler != gcc ] || set -- -fchecking=2
        order=$(all_passes ${compiler%-*})
        for passes in "$order" "stock,$order" "$order,stock"; do
            plan "loops.c:* = --passes=$passes"
            same -O2 -Wall -Werror -g "$@" loops.c main.c -o app
            is "$("$top/wrapped/app")" 2998000
            is "$(passes_of "$ran/loops.c" scale)" "$passes"
        done
        is "$(count fallbacks)" 0
    )
done
(
    claim 'the stock passes stay where a call in dead code must go'
    needs_gcc 12
    write_dead_call
    plan '*:* = --passes=sink'
    same -O2 dead.c -o app
    "$top/wrapped/app"
    is "$(passes_of "$ran/dead.c" f)" stock,sink
)
(
    claim 'with LTO, an order takes effect at the link'
    sed -i 's/^void scale/__attribute__((noipa)) &/' loops.c
    plan 'loops.c:scale = --passes=dce'
    same -O2 -flto loops.c main.c -o app
    changed app scale
    is "$("$top/wrapped/app")" 2998000
)
(
    claim 'a mistake in an order is named with its line, and compiles are plain'
    while IFS='|' read -r order message; do
        plan '' "loops.c:sum = --passes=$order"
        is "$(status_of mlcc doctor)" 1
        has "$top/out" 'mlcc.plan:2: '
        has "$top/out" "$message"
        same -O2 -c loops.c
        all_identical
    done <<END
fre,forwprp|did you mean 'forwprop'?
vect|'vect' is not on the allow-list
stock,fre,stock|only once
fre,gvn|mixes GCC's passes with Clang's
$(all_passes gcc),dce,dce|at most 47
END
)
finish
