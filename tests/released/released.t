#!/bin/sh
# What a released mlcc wrote still opens whole. tests/released/make.sh had it write the samples,
# which are never written again: a new version of a format gets a folder of its own.
. "$(dirname "$0")/../lib.sh"

samples=$tests/released/v1

# Unpacks the released store, and enters a copy of the project that it is about.
unpack() {
    needs xz
    mkdir "$MLCC_DIR"
    tar -C "$MLCC_DIR" --no-same-owner -xf "$samples/store.tar.xz"
    cp -R "$samples/project" "$top/project"
    cd "$top/project"
}

# build_with PLAN COMPILER: builds the project with one of the plans, if the compiler is the plan's.
build_with() {
    use "$2"
    cp -R "$tests/released/v1/project" "$top/project"
    cp -R "$samples/$1/." "$top/project"
    cd "$top/project"
    compiler=$(sed -n 's/^compiler = //p' mlcc.plan)
    [ -d "$build/lib/mlcc/$compiler" ] || skip "there is no plugin for $compiler"
    make -s CC=mlcc 2>err
    not test -s err
    is "$(count fallbacks)" 0
    is "$(checked plan)" ok
}

# checked NAME [FIELD]: what `mlcc doctor` says in the checks of that name.
checked() {
    mlcc doctor --json | jq -r --arg name "$1" ".checks[] | select(.name == \$name) | .${2:-status}"
}

# Every line for a function in the plan was applied as it stands.
follows_plan() {
    sed -n 's/^\([a-z]*\.c:[a-z]* = .*\) @.*/\1/p' mlcc.plan | sort >"$top/planned"
    test -s "$top/planned"
    for source in *.c; do
        mlcc explain --json "$source" | jq -r --arg source "$source" '.functions[]
            | (.flags + [.passes | select(length > 0) | "--passes=" + join(",")]) as $all
            | select($all != []) | "\($source):\(.name) = \($all | join(" "))"'
    done | sort | diff "$top/planned" -
}

# The store has the released bundle's records, byte for byte. The first two lines are its header.
holds_every_record() {
    is "$(mlcc export --json "$top/exported" | jq -c '[.records, .refused]')" '[178,[]]'
    gzip -dc "$samples/all.feedback.gz" | sed 1,2d >"$top/released"
    sed 1,2d "$top/exported" | cmp "$top/released" -
}

(
    claim "a plan for GCC's functions is followed"
    build_with gcc-functions gcc
    follows_plan
)
(
    claim "so is one with GCC's profile"
    build_with gcc-profile gcc
    follows_plan
    is "$(count profiles_used) $(count profiles_stale)" '3 0'
)
(
    claim "so is one with Clang's profile"
    build_with clang-profile clang-14
    follows_plan
    is "$(count profiles_used) $(count profiles_stale)" '3 0'
)
(
    claim 'an edited file builds without its profile of version 1, which is counted and shown'
    build_with gcc-profile gcc
    sed -i 's/sum \* 3/sum > 9 ? sum : 3/' kernel.c
    mlcc doctor >"$top/out"
    has "$top/out" 'edited since their last compile'
    make CC=mlcc
    is "$(count profiles_stale) $(count fallbacks)" '1 0'
    is "$(mlcc explain --json kernel.c | jq .stale_profile) $(mlcc explain --json rare.c | jq .stale_profile)" 'true false'
    mlcc doctor >"$top/out"
    has "$top/out" 'built without their profiles, which are stale: kernel.c'
    is "$(status_of mlcc check)" 1
    has "$top/out" 'kernel.c: the profile is stale'
)
(
    claim 'a missing or damaged one never fails a build'
    build_with gcc-profile gcc
    make clean
    rm mlcc.profile/rare.c*
    for file in mlcc.profile/kernel.c*; do echo rubbish >"$file"; done
    make CC=mlcc CFLAGS='-O2 -Wall -Werror' 2>"$top/err"
    [ ! -s "$top/err" ] || fail "$(cat "$top/err")"
    ./app
    mlcc doctor >"$top/out"
    has "$top/out" 'their profiles are missing: rare.c'
)
(
    claim 'a new profile replaces one of version 1, and keeps the tuned flags'
    build_with gcc-profile gcc
    grep '^[a-z]*\.c:[a-z]* = ' mlcc.plan >"$top/tuned"
    mlcc profile --build make --run ./app
    grep '^[a-z]*\.c:[a-z]* = ' mlcc.plan | diff "$top/tuned" -
    is "$(find mlcc.profile -name '*.gcda') $(mlcc check --json | jq .covered)" ' 1'
)
for compiler in gcc clang-14; do
    (
        claim "a profile of version 2 for $compiler covers all, can be ejected, and takes more counts"
        samples=$tests/released/v2
        build_with "${compiler%-*}-profile" $compiler
        is "$(count profiles_used) $(mlcc check --json | query '[.covered, .warnings] | tojson')" '3 [1,[]]'
        mlcc eject stock
        mlcc profile --add --build make --run './app 1200'
        grep -q '	blend	[0-9a-f]*	[0-9e]* 24e2 ' mlcc.profile/branches.txt
        is "$(mlcc check --json | query '[.covered, .warnings] | tojson')" '[1,[]]'
    )
done
(
    claim "damage to version 2's binary file for Clang is named, and never fails a build"
    samples=$tests/released/v2
    build_with clang-profile clang-14
    echo rubbish >>mlcc.profile/counts.profdata
    make -B CC=mlcc CFLAGS='-O2 -Wall -Werror'
    status_of mlcc check
    has "$top/err" 'counts.profdata is missing or damaged'
)
(
    claim 'the feedback store has every record, from its database and its inbox, and takes more'
    unpack
    holds_every_record
    is "$(checked feedback)" ok
    mlcc -O2 -c rare.c
    is "$(mlcc export --json more | jq .records)" 179
    is "$(find "$MLCC_DIR/feedback" -name 'batch-*' -o -name 'damaged-*')" ''
)
(
    claim 'so has its spare copy alone'
    unpack
    rm "$MLCC_DIR/feedback/data.mdb"
    holds_every_record
)
(
    claim 'a bundle is imported whole'
    is "$(mlcc import --json "$samples/all.feedback.gz" | jq -c '[.records, .refused]')" '[178,[]]'
    holds_every_record
)
(
    claim 'the model in force loads, and the history leads to the other one'
    unpack
    is "$(mlcc-retrain models --json | jq -c '[.events[].outcome, .models[].records]')" \
        '["promoted","promoted","rolled_back",216,217]'
    checked model message >said
    has said '(4998b9d7f031); lasso, from 12 functions'
    has said 'knows 11 of your functions'
    make -s CC=mlcc
    is "$(explained kernel.c blend .origin) $(count fallbacks)" 'model 0'
    # The model's lessons are for the compiler that they were measured with.
    [ "$(gcc -dumpversion)" != 12 ] || flags_of kernel.c blend | grep -e -funroll-loops
    mlcc-retrain rollback 19bf9292
    checked model message | grep -F '(19bf9292d370)'
)
(
    claim 'a tuned project is tuned again with its own commands'
    unpack
    script make "echo \"\$PWD\" >'$top/built'; exit 1"
    sed -i "s|/home/user/project|$PWD|; s|/home/user/mlcc/bin|$top/bin:$build/bin|" "$MLCC_DIR"/projects/*
    status_of mlcc-retrain collect --no-corpus --json
    is "$(jq .projects "$top/out")" 1
    has "$top/err" project-935df2
    test -s "$top/built"
)
(
    claim 'the report shows the summaries of a tune and a run'
    unpack
    # A summary is named after the project's place, so these take the names that a run gets here.
    make -s
    MLCC_DIR=$top/other mlcc run --quiet -- ./app 24000
    for name in "$top"/other/summaries/run-*; do
        for kind in tune run; do
            mv "$MLCC_DIR/summaries/$kind"-* "$MLCC_DIR/summaries/$kind-${name##*-}"
        done
    done
    is "$(status_of mlcc report)" 0
    not test -s "$top/err"
    has mlcc-report.html 1.83
    has mlcc-report.html blend
    rm "$MLCC_DIR"/summaries/tune-*
    mlcc report
    not grep -F 1.83 mlcc-report.html
    has mlcc-report.html blend
)
(
    claim 'every counter has its value'
    unpack
    mlcc stats --json | jq -e --slurpfile released "$samples/counters.json" \
        '. as $now | $released[0] | to_entries | all($now[.key] == .value)'
)
finish
