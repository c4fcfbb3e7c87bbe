#!/bin/sh
# mlcc as a new user gets it: by the README's commands, as a package, and from a clone.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

checkout=${tests%/*}

# works PREFIX: with nothing of the checkout or the build in sight, it decides for each function.
works() {
    needs_namespaces
    cp -R "$1/share/doc/mlcc/examples/demo" "$top/demo"
    cd "$top/demo" || exit
    PATH="$1/bin:/usr/bin:/bin"
    # shellcheck disable=SC2016 # for the inner shell
    unshare -Urm sh -ec 'mount -t tmpfs none "$1"; mount -t tmpfs none "$2"
        CC=mlcc make; mlcc doctor >doctor; mlcc report; mlc++ --version
        ! command -v mlcc-retrain || mlcc-retrain >retrained' - "$build" "$checkout"
    ./demo
    has doctor "$1/share/mlcc/bundled.model"
    is "$(mlcc explain --json signal.c | jq -r .method) $(count fallbacks)" 'plugin 0'
    test "$(count functions_changed)" -gt 0
}

# The lines of the README's Nth block of commands.
readme_block() {
    awk -v wanted="$1" '/^```/ { inside = !inside; blocks += inside; next } inside && blocks == wanted' \
        "$checkout/README.md" | grep .
}

(
    claim "the README's commands work, and so does the installation after it is moved"
    needs_plain_build
    unset MLCC_LOG
    # Another prefix, and a shorter tune in simulated time; and these tests are already running.
    readme_block 1 | sed "s|/usr/local|$top/installed|; /bootstrap test/d" >"$top/first"
    { readme_block 2 && readme_block 3; } | sed 's/mlcc tune/& --budget 15s/' >"$top/second"
    (cd "$checkout" && MLCC_BUILD=$build sh -e "$top/first")
    project
    mkdir src
    mv kernel.c src/filter.c
    sed -i 's/argc > 1/argc > 2/' main.c
    sed -i 's|kernel.o|src/filter.o|; s|-O2|-O2 -I.|' Makefile
    printf 'check: app\n\t./app\n' >>Makefile
    mv "$top/installed/libexec" "$top/libexec"
    cp -R "$build/fake/libexec" "$top/installed"
    PATH=$top/installed/bin:/usr/bin:/bin sh -e "$top/second"
    rm -r "$top/installed/libexec"
    mv "$top/libexec" "$top/installed"
    grep '^src/filter.c' mlcc.plan
    has report.html 'The tune of'
    has "$top/installed/share/systemd/user/mlcc-retrain.service" "\"$top/installed/bin/mlcc-retrain\""
    mv "$top/installed" "$top/moved here"
    export MLCC_DIR="$top/fresh"
    works "$top/moved here"
    has retrained 'no new feedback'
)
(
    claim 'the Debian package depends on what it loads, and works on its own'
    needs_plain_build
    needs dpkg-shlibdeps file
    cpack --config "$build/CPackConfig.cmake" -B "$top/made" -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd
    package=$(echo "$top"/made/mlcc_*.deb)
    apt-get --simulate install "$package"
    dpkg-deb -c "$package" | awk '$2 != "root/root" || $6 !~ /^\.\/(usr\/|$)/ || $1 ~ /^[d-](....w|......-)/' >odd
    is "$(cat odd)" ''
    if command -v lintian; then
        lintian --check-part fields/mail-address,debian/changelog,libraries/embedded,debian/copyright --fail-on error "$package"
    fi
    dpkg-deb -x "$package" "$top/root"
    dpkg-deb -f "$package" Depends | tr ',' '\n' | awk '{ print $1 }' >depends
    find "$top/root" -type f -exec readelf -d {} + 2>/dev/null | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' | sort -u >needed
    has needed libxgboost
    while read -r library; do
        dpkg -S "*/$(gcc -print-multiarch)/$library" | cut -d : -f 1 | grep -qxFf depends || fail "nothing brings $library"
    done <needed
    has "$top/root/usr/share/systemd/user/mlcc-retrain.service" '"/usr/bin/mlcc-retrain"'
    not grep -rlFw "$checkout" "$top/root"
    works "$top/root/usr"
)
(
    claim 'a clone installs the lean build, which needs neither XGBoost nor LLVM nor the clone; the worked example adds a pass to it'
    needs_plain_build
    git clone -q "file://$checkout" "$top/clone" || skip 'this is no git checkout'
    [ ! -d "$build/grammar/c" ] || export MLCC_GRAMMAR_DIR="$build/grammar/c/package"
    [ ! -d "$build/grammar/cpp" ] || export MLCC_CPP_GRAMMAR_DIR="$build/grammar/cpp/package"
    for language in c c++; do
        sed -n "/^\`\`\`$language\$/,/^\`\`\`\$/{/^\`/!p}" "$top/clone/docs/internals/contributing.md" >"$top/example.$language"
    done
    cat "$top/example.c" >>"$top/clone/predict/options/option_table.def"
    cp "$top/example.c++" "$top/clone/plugins/gcc/loops/drop_prefetches.cc"
    # Unoptimised, it builds in half the time.
    CMAKE_BUILD_TYPE=None "$top/clone/bootstrap" install --lean "$top/lean"
    not grep -i -e 'xgboost.*=' -e llvm-config "$top/clone/build/CMakeCache.txt"
    rm -rf "$top/clone"
    is "$(cd "$top/lean" && echo bin/* lib/mlcc/*-*)" "bin/mlc++ bin/mlcc bin/mlcc-clang bin/mlcc-clang++ bin/mlcc-g++ bin/mlcc-gcc lib/mlcc/gcc-$(gcc -dumpfullversion)-$(gcc -dumpmachine)"
    works "$top/lean"
    cd "$(mktemp -d)"
    PATH=$top/lean/bin:$PATH
    echo 'int ahead(int *v) { __builtin_prefetch(v + 64); return *v; } int other(int *v) { return *v + 1; }' >ahead.c
    plan '*:* = -fdrop-prefetches'
    same -O2 -fchecking -c ahead.c
    code_of "$top/plain/ahead.o" ahead | grep prefetch
    code_of "$top/wrapped/ahead.o" ahead >code
    not grep prefetch code
    is "$(flags_of "$ran/ahead.c" ahead)|$(flags_of "$ran/ahead.c" other)" '-fdrop-prefetches|'
)
finish
