#!/bin/sh
# make.sh BUILD SAMPLES [profiles]: has the mlcc in the build folder BUILD write every format that it stores,
# or only plans with their profiles, for the program in v1/project. It copies the results to SAMPLES.
#
# It works in an empty /home/user in a private mount namespace, so that no sample holds a real path.
set -eu
if [ "${1:-}" != --inside ]; then
    stage=$(mktemp -d)
    trap 'rm -rf "$stage"' EXIT
    mkdir -p "$stage/user/mlcc"
    for part in bin helpers lib libexec share; do [ ! -d "$1/$part" ] || cp -RL "$1/$part" "$stage/user/mlcc"; done
    cp -R "$(dirname "$0")/v1/project" "$stage/user/project"
    cp "$0" "$stage/make.sh"
    # shellcheck disable=SC2016 # for the inner shell
    unshare -Urm sh -ec 'mount --bind "$1" /home
        exec env -i HOME=/home/user PATH=/home/user/mlcc/bin:/usr/bin:/bin sh /home/make.sh --inside "$2"' - "$stage" "${3:-}"
    cp -R "$stage/user/samples/." "$2"
    exit
fi

samples=$HOME/samples
state=$HOME/.local/state/mlcc
cd "$HOME/project"

if [ "$2" = profiles ]; then
    for compiler in gcc clang-14; do
        make -s clean
        MLCC_COMPILER=$compiler mlcc profile --lto --build make --run './app 1200'
        mkdir -p "$samples/${compiler%-*}-profile"
        mv mlcc.p* "$samples/${compiler%-*}-profile"
    done
    exit
fi

# tuned NAME PATTERN OPTIONS...: tunes until the plan has a line that matches, and keeps that plan.
tuned() {
    name=$1 pattern=$2
    shift 2
    for _ in 1 2; do
        make -s clean
        rm -rf mlcc.plan mlcc.profile
        mlcc tune --build make --run './app 3000' --budget 60s "$@"
        if grep -q -e "$pattern" mlcc.plan; then
            mkdir -p "$samples/$name"
            cp -R mlcc.p* "$samples/$name"
            return
        fi
    done
    echo "no tune gave a plan with '$pattern'" >&2
    exit 1
}

# Only the last tune goes into the sample store, to keep that small.
MLCC_DIR=$HOME/other MLCC_COMPILER=clang-14 tuned clang-profile -fprofile-use
MLCC_DIR=$HOME/other tuned gcc-profile -fprofile-use
tuned gcc-functions '^[a-z]*[.]c:.* @' --no-pgo

export MLCC_RECIPES="$HOME/recipes"
mkdir "$MLCC_RECIPES" "$HOME/base"
cat >"$MLCC_RECIPES/app.sh" <<'RECIPE'
executable=app
unpack() { cp "$HOME"/project/*.[ch] .; }
build() { link main.c kernel.c rare.c; }
workload() { "$1" 3000; }
RECIPE
mlcc-retrain collect --objective size app
"$HOME/mlcc/helpers/policy_record" "$(sed -n 's/^compiler = //p' mlcc.plan)" schedule stock \
    'general=load>priority:-50' >"$HOME/policy"
mlcc import "$HOME/policy"

# Two models are promoted, and the second is rolled back.
"$HOME/mlcc/helpers/feedback" true a >"$HOME/base/made-up.feedback"
mlcc-retrain --data "$HOME/base" --output "$HOME/start.model"
make -s -B CC=mlcc
mlcc run -- ./app
mlcc-retrain --data "$HOME/base" --start "$HOME/start.model" --seed 0
mlcc run -- ./app 24000
mlcc-retrain --data "$HOME/base" --start "$HOME/start.model" --seed 0
mlcc-retrain rollback
mlcc export "$HOME/folded" # which moves the inbox into the database

# These records stay in the inbox.
mlcc -Os -c rare.c
mlcc -Os -c rare.c
mlcc -E rare.c >/dev/null
mlcc stats --json >"$samples/counters.json"
cp "$HOME/.cache/mlcc/counters-v1" "$state"
tar -C "$state" --owner=0 --group=0 --numeric-owner --sort=name --exclude=lock.mdb -cJf "$samples/store.tar.xz" .
mlcc export "$samples/all.feedback.gz"
