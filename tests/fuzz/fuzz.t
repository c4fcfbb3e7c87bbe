#!/bin/sh
# A short, seeded run of each libFuzzer target. tests/bench/fuzz.sh runs them for longer.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/seeds.sh"

for case in command:10000 response:10000 settings:5000 plan:3000 model:300 bundle:5000 report:10000; do
    (
        target=${case%:*}
        claim "the $target fuzzer finds nothing in ${case#*:} runs"
        [ -x "$build/fuzz/$target" ] || skip 'this build has no sanitizers'
        mkdir "$top/inputs"
        "seed_$target" "$top/inputs"
        ASAN_OPTIONS='' UBSAN_OPTIONS='' "$build/fuzz/$target" -seed=1 -runs="${case#*:}" -timeout=60 "$top/inputs"
    )
done
finish
