#!/bin/sh
# A seeded handful of the random programs of tests/bench/csmith.sh.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../random.sh"

for case in 'gcc 1001 1007' "$old_clang 11001 11003" 'clang-19 16004 16005'; do
    (
        # shellcheck disable=SC2086 # three words
        set -- $case
        claim "$1: Csmith's programs print the same with random decisions"
        use "$1"
        command -v csmith >/dev/null || skip 'there is no csmith'
        for seed in $(seq "$2" "$3"); do
            outcome=$(differ "$seed" "$1")
            [ "$outcome" != endless ] || continue
            is "$seed $outcome" "$seed same"
            cmp -s plain decided || echo "$seed" >>changed
        done
        test -s changed
        is "$(count fallbacks)" 0
    )
done
(
    claim 'a compiler that miscompiles with decisions is noticed'
    command -v csmith >/dev/null || skip 'there is no csmith'
    on_attempt "sed -i 's/platform_main_end(/&1 + /' random.c"
    mv "$top/bin/flaky" "$top/bin/gcc-flaky"
    is "$(differ 1002 gcc-flaky)" different
)
finish
