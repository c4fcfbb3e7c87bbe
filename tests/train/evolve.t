#!/bin/sh
# `mlcc-retrain evolve`, on a corpus of two made-up programs.
. "$(dirname "$0")/../lib.sh"

# program NAME FACTOR. At -Oz, Clang leaves in its functions a division that both branches do.
program() {
    for i in 1 2 3 4 5 6; do
        cat <<END
__attribute__((noinline)) int f$i(int *p, int a, int b, int c)
{
    if (c > $i) { p[0] = b; p[1] = a / ($2 + $i) * (a % 1$i) + a * a; } else { p[2] = c; p[3] += a / ($2 + $i) * (a % 1$i) + a * a; }
    return p[c & 3];
}
END
    done >"$1.c"
    cat >>"$1.c" <<'END'
#include <stdio.h>
int main(void)
{
    int p[4] = {0};
    unsigned t = 0;
    for (int i = 0; i < 3000000; i++)
        t += (unsigned)f1(p, i & 255, 1, i & 7) + (unsigned)f2(p, i & 127, 2, i & 3), p[3] = 0;
    printf("%u\n", t);
}
END
    cat >"$MLCC_RECIPES/$1.sh" <<END
executable=$1
unpack() { cp '$PWD/$1.c' .; }
build() { link $1.c; }
workload() { echo >>'$top/$1.runs'; "\$1"; }
END
}

corpus() {
    export MLCC_RECIPES="$top/recipes" MLCC_MODEL=none
    mkdir "$MLCC_RECIPES"
    program one 7
    program two 23
}

for_size() {
    mlcc-retrain evolve --json --objective size --compiler "$old_clang" "$@" 2>"$top/progress"
}

(
    claim 'it finds a pass that helps, the next training takes it, and builds of other programs get it'
    use "$old_clang"
    corpus
    small_start true
    for_size --rounds 12 >result
    is "$(jq -r '"\(.outcome) \(.default != "stock") \(.networks.baseline | startswith("--passes="))"' result)" 'ok true true'
    has "$top/progress" 'round  12, generation  120'
    unset MLCC_MODEL
    is "$(retrain --seed 0 | jq -r '"\(.promoted) \(.reason)"')" 'true it has newly evolved networks'
    program three 41
    same -Oz -c three.c
    [ "$(text_size "$top/wrapped/three.o")" -lt "$(text_size "$top/plain/three.o")" ] || fail 'it is no smaller'
    is "$(explained "$ran/three.c" f1 .evolved)" true

    for_size --rounds 1 --seed 1 >result
    is "$(jq -r .outcome result)" beaten
    is "$(retrain --seed 0 | jq .promoted)" false
)
(
    claim 'an evolution that is stopped and resumed ends as one that is not'
    use "$old_clang"
    corpus
    for_size --rounds 4 --work whole >whole.json
    mlcc-retrain evolve --objective size --compiler "$old_clang" --rounds 1000 --work parted 2>/dev/null &
    until [ -n "$(find parted -name populations 2>/dev/null)" ]; do sleep 0.02; done
    kill $!
    not wait $!
    for_size --rounds 4 --work parted >parted.json
    not grep 'round   1,' "$top/progress"
    diff whole.json parted.json
)
(
    claim "for the scheduler it times each body once, and a round with no new one runs nothing"
    corpus
    mlcc-retrain evolve --json --policy schedule --rounds 6 >result 2>progress || true
    if grep 'cannot profile.*\(Permission denied\|not permitted\)' progress; then
        skip 'perf_event_open is refused here'
    fi
    is "$(jq '.networks | .general, .baseline | startswith("--schedule-network=")' result | sort -u)" true
    timed=$(grep -vc ' 0 new code versions' progress)
    [ $((timed > 0 && timed < 9)) = 1 ] || fail "$timed rounds had new code versions"
    # One run checks the output, and the profile and each round take two pairs.
    is "$(wc -l <"$top/one.runs")" $((1 + 4 + 4 * timed))
)
(
    claim 'for nests it times random ones, resumes without timing them again, and its record trains'
    [ "$(uname -m)" = x86_64 ] || skip 'this is not x86-64'
    small_start true
    export MLCC_MODEL=none
    mlcc-retrain evolve --json --policy nest --rounds 2 --work nests >first.json
    jq -r .reason first.json | grep 'estimate'
    mlcc-retrain evolve --json --policy nest --rounds 2 --work nests | diff first.json -
    unset MLCC_MODEL
    is "$(retrain --seed 0 | jq -r .reason)" 'it has newly evolved networks'
)
(
    claim 'a request that makes no sense is refused'
    corpus
    for request in 'one:another to hold out' 'one --judge one:another to hold out' '--judge ten:no corpus program' \
        '--policy best:schedule' '--policy nest one:random nests' '--policy schedule --objective size:only for speed'; do
        # shellcheck disable=SC2086 # a list of words
        is "$(status_of mlcc-retrain evolve ${request%:*})" 2
        has "$top/err" "${request#*:}"
    done
)
finish
