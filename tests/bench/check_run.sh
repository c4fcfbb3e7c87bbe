# shellcheck shell=sh
# How often `mlcc tune --check-run` refuses a build that is 5% slower on the check run, and one that
# is as fast. The check run is a fixed loop, which runs longer when the program is not the plain one.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
unset MLCC_PLAN

cat >"$work/loop.c" <<'END'
#include <stdlib.h>
int main(int count, char **words)
{
    volatile unsigned long x = 1;
    for (long left = atol(words[count - 1]) * 500000; left > 0; left--)
        x = x * x + 1;
}
END
gcc -O2 "$work/loop.c" -o "$work/loop"

# trial PERCENT: prints "refused" or "accepted".
trial() (
    rm -rf "$work/project"
    cp -R "$benchmarks/../project" "$work/project"
    cd "$work/project"
    make -s
    cp app "$work/plain"
    mlcc tune --json --no-pgo --budget 12s --build make --run ./app \
        --check-run "if cmp -s app '$work/plain'; then '$work/loop' 100; else '$work/loop' $1; fi" |
        jq -r 'if .plan then "accepted" elif .reason | test("check run") then "refused" else error(.reason) end'
)

for percent in 105 100; do
    refused=$(for number in $(seq 10); do row "$percent-$number" trial $percent; done | awk '/refused/ { n++ } END { print n + 0, NR }')
    echo "$percent% $refused"
done | table 'Time on the check run' Refused Trials
