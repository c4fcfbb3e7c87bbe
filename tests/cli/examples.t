#!/bin/sh
# The examples for each build system, by the commands in their README.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

enter_examples() {
    cp -R "$tests/../examples" "$top/examples"
    cd "$top/examples" || exit
    plan '*:* = none'
}

# How many objects the command compiles.
compiled_by() {
    mlcc stats --zero >&2
    "$@" >&2
    count compiles
}

# clangd reads the database in FOLDER, finds the compiler's headers, and has nothing to complain of.
clangd_is_content() {
    needs clangd
    clangd --compile-commands-dir="$1" --check="$top/examples/demo/main.c" >"$top/clangd" 2>&1 ||
        fail "$(cat "$top/clangd")"
    has "$top/clangd" 'Compile command from CDB'
}

(
    claim 'the demo shows the builds, some decisions, the result and the next command on one screen'
    "$tests/../examples/demo/run" >shown 2>&1
    [ "$(wc -l <shown)" -le 22 ] || fail "it is too long: $(cat shown)"
    for text in 'B: CC=mlcc make' "signal_filter    [-O3's loop options]" '95% interval' 'Next, run'; do
        has shown "$text"
    done
)

# FOLDER, its program, and the command that builds again.
while read -r folder app again; do
    (
        claim "the $folder example builds, then does nothing, and follows a new plan"
        needs "${again%% *}"
        enter_examples
        make -s -C demo CC=cc
        want=$(demo/demo)
        rm demo/*.o
        eval "$(sed -n "s/.*\`\(cd $folder .*\)\`.*/\1/p" README.md)"
        is "$($app)" "$want"
        is "$(flags_of ../demo/signal.c signal_filter)" ''
        # shellcheck disable=SC2086 # a command
        is "$(compiled_by $again)" 0
        echo "demo/signal.c:signal_filter = $unroll" >>../mlcc.plan
        $again
        is "$(flags_of ../demo/signal.c signal_filter)" "$unroll"
        is "$($app) $(count fallbacks)" "$want 0"
        case $folder in
        ninja) ninja -t compdb compile >compile_commands.json && clangd_is_content . ;;
        cmake | meson) clangd_is_content build ;;
        esac
    )
done <<'END'
make ./app make
autotools ./app make
cmake build/app cmake --build build
ninja ./app ninja
meson build/app ninja -C build
END
(
    claim 'a stamp follows the model, the settings and the profile, and overwrites nothing else'
    stamp() { mlcc stamp stamp && cat stamp; }
    stamp >>seen
    before=$(stat -c %y stamp)
    mlcc stamp stamp
    is "$(stat -c %y stamp)" "$before"
    cp "$build/share/mlcc/bundled.model" same.model
    is "$(MLCC_MODEL=same.model stamp)" "$(cat seen)"
    small_start none
    mkdir "$MLCC_DIR/models" -p
    ln -s "$top/start.model" "$MLCC_DIR/models/current.model"
    stamp >>seen
    echo 'effort = quick' >mlcc.conf && stamp >>seen
    echo '*:* = none' >mlcc.plan && stamp >>seen
    mkdir mlcc.profile && : >mlcc.profile/one.gcda && stamp >>seen
    is "$(sort -u seen | wc -l)" 5
    is "$(status_of mlcc stamp loops.c)" 1
    has "$top/err" 'not a stamp'
    cmp loops.c "$tests/fixtures/loops.c"
)
(
    claim "find_package's tune target writes a plan, which the next build keeps"
    project
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(app C)
find_package(mlcc 0.1 REQUIRED)
add_executable(app main.c kernel.c rare.c)
target_link_libraries(app -pthread)
mlcc_enable(app)
mlcc_add_tune(RUN app BUDGET 30s OPTIONS --no-pgo)
END
    cmake -G Ninja -B "my build" -DCMAKE_C_FLAGS=-O2
    cmake --build "my build" --target tune
    grep '^kernel.c:.* = -' mlcc.plan
    cp "my build/app" tuned
    cmake --build "my build"
    cmp tuned "my build/app"
    (cd "my build" && mlcc report -o -) | grep 'The tune of'
)
finish
