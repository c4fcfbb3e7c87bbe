# shellcheck shell=sh disable=SC2154
# Shared by the tests of `mlcc tune`. Follows lib.sh. Their program runs several times faster when it
# is vectorised. Their tunes run in simulated time, where a build takes 1 s and that program 0.1 s, so
# each takes the same course on every machine; see fake/simulation.h.
PATH=$build/fake/bin:$PATH

# For a test of the real clocks and samplers. It must not depend on what wins.
use_real_time() {
    PATH=$build/bin:$PATH
}

# install_for_another_user PREFIX: that user may not be able to read the build folder.
install_for_another_user() {
    mkdir "$top/prefix"
    cp -RL "$1/bin" "$1/lib" "$1/libexec" "$1/share" "$top/prefix"
    PATH=$top/prefix/bin:$PATH
}

# Moves to a copy of that program, and keeps its plain build in $top/plain.
project() {
    cp -R "$tests/project" "$top/project"
    cp -R "$tests/project" "$top/plain"
    make -s -C "$top/plain"
    # A profile is made in real time, where a whole run with counters takes over a second.
    profiled_run='./app 1200'
    cd "$top/project" || exit
}

# Tunes, by default with make and ./app, and leaves the report in $top/report. A file whose claims are not
# about the search sets one_stage, and its tunes then try one candidate: the profile, or else the defaults.
tune() {
    case ${one_stage:-no}:" $* " in
    no:* | *' --stages '* | *' --objective '* | *' --refresh '*) ;;
    *' --no-pgo '*) set -- --stages defaults "$@" ;;
    *) set -- --stages pgo "$@" ;;
    esac
    case " $* " in *' --run '*) ;; *) set -- --run ./app "$@" ;; esac
    ${launcher:-} mlcc tune --json --build make --budget "${budget:-15}s" "$@" >"$top/report"
    cat "$top/report"
}

# The same for `mlcc profile`.
profile() {
    case " $* " in *' --run '*) ;; *) set -- --run "${profiled_run:-./app}" "$@" ;; esac
    mlcc profile --json --build make "$@" >"$top/report"
    cat "$top/report"
}

reported() {
    query "$1" <"$top/report"
}

# stage NAME: what became of it.
stage() {
    reported ".stages[] | select(.name == \"$1\") | .status"
}

won() {
    is "$(reported '.plan != null and .low > 1')" true
    [ -f mlcc.plan ] || fail 'there is no plan'
}

tree_is_plain() {
    for file in app main.o kernel.o rare.o; do
        cmp "$file" "$top/plain/$file" || fail "$file is not the plain one"
    done
    [ ! -e mlcc.plan ] || fail 'there is a plan'
}

# refused TEXT ARGUMENTS...: a tune fails with that message.
refused() {
    message=$1
    shift
    is "$(status_of mlcc tune --budget 15s "$@")" 1
    has "$top/err" "$message"
}

# cloned COMMAND FILE...: the files come out the same from a clone at another path, with no cache.
cloned() {
    command=$1
    shift
    printf '%s\n' '*.o' '*.a' '*.gcda' app build >.gitignore
    git init -q .
    git add .
    git -c user.name=test -c user.email=test@example.invalid commit -q -m tuned
    git clone -q . "$top/a/deeper/clone"
    (cd "$top/a/deeper/clone" && MLCC_DIR=$top/empty sh -c "$command")
    for file; do
        cmp "$file" "$top/a/deeper/clone/$file" || fail "$file differs in the clone"
    done
}

# How many feedback records there are with all of these fields, such as kind=trial.
recorded() {
    find "$MLCC_DIR/feedback" -maxdepth 1 -type f -exec cat {} + | grep -ao 'mlcc-feedback.*' | while read -r line; do
        for field; do
            case "$line	" in *"	$field	"*) ;; *) continue 2 ;; esac
        done
        echo "$line" | cut -f 4
    done | sort -u | wc -l
}
