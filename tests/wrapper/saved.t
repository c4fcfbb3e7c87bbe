#!/bin/sh
# Settings, plans and sources as people save and spell them.
. "$(dirname "$0")/../lib.sh"

# save STYLE: copies stdin as an editor might have saved it. $comment starts a comment.
save() {
    case $1 in
    crlf) sed 's/$/\r/' ;;
    bom) printf '\357\273\277' && cat ;;
    latin1) printf '%s caf\351 \377\n' "$comment" && cat ;;
    tabs) sed 's/  */\t/g' ;;
    unfinished) printf %s "$(cat)" ;;
    all) save tabs | save latin1 | save bom | save crlf | save unfinished ;;
    cr) tr '\n' '\r' ;;
    utf16) iconv -t UTF-16 ;;
    upper) sed -E 's/^[a-z_]+ =/\U&/' ;;
    esac
}

styles='crlf bom latin1 tabs unfinished all' comment='#'

(
    claim 'mlcc.conf means the same however it was saved'
    printf '%s\n' 'effort = quick # why' 'exclude = "main.c"' 'objective = size' >clean
    cp clean mlcc.conf
    mlcc config --json | jq '.settings | map_values(.value)' >want
    is "$(jq -r '.effort + .exclude + .objective' want)" quickmain.csize
    for style in $styles cr utf16 upper; do
        save "$style" <clean >mlcc.conf
        not cmp -s clean mlcc.conf
        mlcc config --json >got
        jq '.settings | map_values(.value)' got | diff want -
    done
)
(
    claim 'so does mlcc.plan'
    plan 'version = 1' "compiler = $(mlcc doctor | sed -n 's/^ok *compiler .* is //p')" 'options = -O2' \
        "./loops.c : sum = $unroll # hot" 'loops.c:scale = -fno-ivopts --passes=stock,dce'
    mv mlcc.plan clean
    cp clean mlcc.plan
    mlcc -O2 -c loops.c -o want.o
    is "$(count functions_changed)" 2
    for style in $styles cr utf16 upper; do
        save "$style" <clean >mlcc.plan
        not cmp -s clean mlcc.plan
        mlcc -O2 -c loops.c
        cmp want.o loops.o
    done
)
for compiler in gcc "$old_clang"; do
    (
        claim "$compiler: a source gets the same hashes, decisions and code however it was saved"
        use $compiler
        comment=//
        cp "$tests"/../examples/demo/*.[ch] .
        mv signal.c clean
        export MLCC_RECACHE=1
        decisions() {
            mlcc -O2 -c signal.c
            mlcc explain --json signal.c | jq '[.functions[] | [.name, .hash, .flags, .features]]'
            cksum <signal.o
        }
        cp clean signal.c
        decisions >want
        for style in $styles; do
            save "$style" <clean >signal.c
            decisions | diff want -
        done
        { echo '/* mlcc:disable */' && cat clean; } | save all >signal.c
        passes excluded -O2 -c signal.c
    )
done
(
    claim 'a misspelt key or variable is named, with the nearest right one'
    for case in 'mlcc.conf|Efort|effort' 'mlcc.conf|exclued|exclude' 'mlcc.conf|cachesize|cache_size' \
        'mlcc.plan|compilr|compiler' 'mlcc.plan|Option|options' 'mlcc.plan|VERISON|version'; do
        key=${case#*|}
        echo "${key%|*} = 1" >"${case%%|*}"
        is "$(status_of mlcc doctor)" 1
        has "$top/out" "'${key%|*}'; did you mean '${key#*|}'?"
        rm "${case%%|*}"
    done
    MLCC_EFORT=quick mlcc_plan=none mlcc doctor >report
    has report "'MLCC_EFORT'; did you mean 'MLCC_EFFORT'?"
    has report "'mlcc_plan'; did you mean 'MLCC_PLAN'?"
)
finish
