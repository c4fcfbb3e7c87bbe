#!/bin/sh
# The objectives other than speed.
# shellcheck disable=SC2154
. "$(dirname "$0")/../lib.sh"
identify_once gcc "$old_clang" clang-19

# Real code, with functions of many kinds.
copy_sample() {
    cp "$tests/../base/text.c" "$tests/../tune/search/regression.c" .
    export CPATH="$tests/.."
}

for pair in gcc:-Os "$old_clang:-Oz" clang-19:-Oz; do
    compiler=${pair%:*} level=${pair#*:}
    (
        claim "$compiler $level: thorough makes the code smaller and no function larger, and pays once"
        use "$compiler"
        copy_sample
        script counted "echo >>'$top/calls'; exec $compiler \"\$@\""
        export MLCC_COMPILER=counted MLCC_EFFORT=thorough
        same "$level" -D_GNU_SOURCE -Wall -Werror -MD -c text.c
        identical text.d
        [ "$(text_size "$top/wrapped/text.o")" -lt "$(text_size "$top/plain/text.o")" ] || fail 'it is no smaller'
        for side in plain wrapped; do nm -P -t d "$top/$side/text.o" >$side; done
        # Clang's functions are not wholly independent, and with Clang 17 one of these grows.
        [ "$compiler" = clang-17 ] || is "$(join plain wrapped | awk '$2 ~ /[tT]/ && $7 > $4')" ''
        mlcc "$level" -D_GNU_SOURCE -c text.c -o cold.o
        : >"$top/calls"
        mlcc "$level" -D_GNU_SOURCE -c text.c -o warm.o
        cmp cold.o warm.o
        is "$(wc -l <"$top/calls")" 1
        # The preprocessor, the plain compile to compare with, and the real one.
        echo '/* a comment */' >>text.c
        : >"$top/calls"
        mlcc "$level" -D_GNU_SOURCE -c text.c -o warm.o
        cmp cold.o warm.o
        is "$(wc -l <"$top/calls")" 3
    )
    (
        claim "$compiler $level: standard is never larger, and both efforts give a working program"
        use "$compiler"
        copy_sample
        same "$level" -c regression.c
        [ "$(text_size "$top/wrapped/regression.o")" -le "$(text_size "$top/plain/regression.o")" ] || fail 'it grew'
        is "$(mlcc explain --json "$ran/regression.c" | jq -r .objective)" size
        for effort in quick standard thorough; do
            MLCC_EFFORT=$effort mlcc "$level" loops.c main.c -o app
            is "$(./app)" 2998000
        done
    )
    (
        claim "$compiler: freestanding code is changed only on request, and needs no new symbol"
        use "$compiler"
        cat >bare.c <<'END'
struct block { long words[9]; };
void *memset(void *to, int byte, unsigned long count) { for (char *p = to; count--;) *p++ = byte; return to; }
void *memcpy(void *to, const void *from, unsigned long count) { for (unsigned long i = 0; i < count; i++) ((char *)to)[i] = ((const char *)from)[i]; return to; }
int clear(struct block *blocks, int count) { int i = 0; for (; i < count; i++) for (int j = 0; j < 9; j++) blocks[i].words[j] = 0; return i ? -1 : 1; }
END
        export MLCC_EFFORT=thorough
        passes freestanding "$level" -ffreestanding -c bare.c
        MLCC_OBJECTIVE=size same -O2 -ffreestanding -c bare.c
        [ "$(text_size "$top/wrapped/bare.o")" -lt "$(text_size "$top/plain/bare.o")" ] || fail 'it is no smaller'
        objdump -dr "$top/wrapped/bare.o" >code
        not grep 'call\|R_.*mem' code
    )
    (
        claim "$compiler: for compile time, passes are left out function by function"
        use "$compiler"
        export MLCC_OBJECTIVE=compile-time
        same -O2 -Wall -Werror loops.c main.c -o app
        is "$("$top/wrapped/app")" 2998000
        cat >>loops.c <<'END'
#include <stdio.h>
#include <stdlib.h>
void give_up(const char *why) { fprintf(stderr, "failed: %s\n", why); puts("try --help"); exit(1); }
END
        mlcc -O2 -c loops.c
        is "$(explained loops.c give_up '.flags | length >= 10 and all(startswith("-fno-"))')" true
        is "$(explained loops.c sum '.flags | any(test("vectorize"))')" false
    )
done
(
    claim 'a decision that would need a symbol that the plain object does not is withdrawn'
    printf '%s\n' 'void nowhere(void);' 'int f(int n) {' '#ifdef NEEDY' 'nowhere();' '#endif' 'return n; }' >dead.c
    # shellcheck disable=SC2016 # for the script
    on_attempt 'if grep -q "^function.f" "/dev/fd/$MLCC_JOB_FD"; then set -- -DNEEDY "$@"; fi'
    use flaky
    plan 'dead.c:f = -fno-tree-vrp' 'loops.c:sum = -fno-ivopts'
    MLCC_OBJECTIVE=size same -O2 -c dead.c loops.c
    changed loops.o sum
    MLCC_OBJECTIVE=size MLCC_RECACHE=1 same -O2 -c dead.c
    is "$(nm -u "$top/wrapped/dead.o")" "$(nm -u "$top/plain/dead.o")"
    is "$(explained "$ran/dead.c" f .reason)" 'its decision made the code use another symbol'
)
(
    claim 'balanced takes one compile, and gives fewer functions the options that cost bytes'
    cp "$tests"/../examples/demo/*.[ch] "$tests/../base/text.c" "$tests/../tune/search/regression.c" .
    script counted "echo \"\$*\" >>'$top/calls'; exec gcc \"\$@\""
    mlcc counted -O2 -c main.c
    for objective in speed balanced; do
        : >"$top/calls"
        for source in signal words text regression; do
            MLCC_OBJECTIVE=$objective MLCC_EFFORT=thorough mlcc counted -O2 -D_GNU_SOURCE -I"$tests/.." -c $source.c
            mlcc explain --json $source.c | jq -r '.functions[] | select(.flags | any(. == "-funswitch-loops")) | .name'
        done | sort >$objective.raised
        is "$(grep -c -e -fplugin= "$top/calls")" 4
        ld -r signal.o words.o text.o regression.o -o $objective.o
    done
    test -s balanced.raised
    is "$(comm -13 speed.raised balanced.raised)" ''
    not cmp -s speed.raised balanced.raised
    test "$(text_size balanced.o)" -lt "$(text_size speed.o)"
)
finish
