# shellcheck shell=sh disable=SC2154
# Debian's source packages, built as their own instructions say, with the plain compiler. Follows lib.sh.

unset MLCC_PLAN

# unpack_package NAME: moves to a fresh copy of it, in $tree.
unpack_package() {
    tree=$work/$1/tree
    mkdir -p "$work/$1"
    echo "package=$1" >"$work/$1/recipe.sh"
    MLCC_RECIPES=$work/$1 quietly corpus unpack recipe "$BENCH_WORK" "$tree"
    cd "$tree" || exit
}

# Configures memcached, and sets $server, which follows its path, and $load.
set_up_memcached() {
    unpack_package memcached
    [ -x configure ] || quietly ./autogen.sh
    quietly ./configure --disable-docs --disable-coverage
    port=$((20000 + $$ % 10000))
    # shellcheck disable=SC2034
    server="-u $(id -un) -l 127.0.0.1 -p $port -t 2" load="'$MLCC_BUILD/bench/memcached_load' $port 600000"
}
