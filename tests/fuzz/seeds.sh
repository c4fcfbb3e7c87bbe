# shellcheck shell=sh disable=SC2154
# seed_TARGET FOLDER writes inputs for a fuzzer to start from, most of them by running mlcc itself.
# The current folder has the tests' fixtures, and $build is the build.

seed_command() {
    printf '%s\n' -O2 -c loops.c -o loops.o -MD -MF loops.d -I . -DX=1 --param max-unroll-times=2 >"$1/compile"
    printf '%s\n' -Os -flto -xc++ main.c -x none a.o -Wp,-MD,x.d,-DY -Wl,-O1 -lm --output=app >"$1/link"
    printf '%s\n' --optimize=3 -target bpf -include loops.h -Xclang -O0 -Wa,-a=x -fno-tree-vectorize - >"$1/odd"
}

seed_response() {
    printf '%s\r\n' "-c 'a b.c'" '-O2 -DQUOTED="\"x y\"" -o out\ put.o' @loops.h >"$1/quoted"
    echo '-O2 "" -c loops.c' >"$1/plain"
}

seed_settings() {
    mlcc config >"$1/all"
    printf '\357\273\277Effort\t= "QUICK" # why\r\nexclude = crypto/ *_ct.c\nplan = ~/a.plan\ntimeout=3' >"$1/saved"
    echo 'objective = size' | iconv -t UTF-16 >"$1/wide"
}

seed_plan() {
    printf '%s\n' 'version = 1' 'compiler = gcc-12' 'options = -O2 -fPIC' '# Why.' 'a%20b.c = -flto -fprofile-use @1a2b' \
        'a.cc:n::A::operator==(int) const = -Os @0123456789ab' '*:_Z1fi = none' '*:* = -funroll-loops' >"$1/lines"
    printf '%s\n' 'a.c:f = --passes=fre,stock,dce --param=max-unroll-times=2' \
        'a.c:g = --order-network=bias>h1:3,h1>dce:-9,size>stop:1 --schedule-network=path>priority:16' >"$1/orders"
}

seed_model() {
    mkdir measured
    "$build/helpers/feedback" true a b >measured/all.feedback
    for learner in ${seed_learners:-lasso}; do
        mlcc-retrain --data measured --learner "$learner" --output "$1/$learner"
    done
    rm measured/*
    cp "$build/share/mlcc/corpus/measurements/networks.feedback.gz" measured
    gzip -dcf "$build"/share/mlcc/corpus/measurements/picosat* | awk '/^mlcc-feedback/ { sweep = /kind=sweep/ } sweep' \
        >measured/sizes.feedback
    mlcc-retrain --data measured --output "$1/sizes"
}

seed_bundle() {
    mlcc -O2 -c loops.c
    cp "$MLCC_DIR/feedback/inbox" "$1/build"
    mlcc export "$1/exported.gz"
    "$build/helpers/feedback" true a | awk '/kind=trial/ { trial = 1 } trial && n++ < 3' >"$1/trial"
}

seed_report() {
    printf 'unit\ta%%20b.c\ndefined\tg\nfunction\tf\tf.isra.0\t-fweb\t\t1,2,3\t1;ab,1\n' >"$1/c"
    printf 'unit\ta.cc\nfunction\tn::A<int>::operator()(char*) const::{lambda()#1}::operator()() const\t_Z1f\t\ta note\n' >"$1/cplusplus"
}
