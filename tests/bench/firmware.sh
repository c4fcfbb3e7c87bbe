# shellcheck shell=sh
# The size objective on a Cortex-M4, against arm-none-eabi-gcc -Os: the flash that a program's own objects take, and their stack
# frames. None of these programs is among the Thumb-2 measurements.
. "$(dirname "$0")/lib.sh"

options='-w -Os -mcpu=cortex-m4 -mthumb -ffunction-sections -fdata-sections --specs=nano.specs -fstack-usage'

# Prints the options and the sources of a program's portable part.
sources_of() {
    case $1 in
    brotli) echo -Ic/include c/dec/*.c ;;
    bzip2) echo blocksort.c huffman.c compress.c decompress.c bzlib.c ;;
    gsm) echo -Iinc -DNeedFunctionPrototypes=1 src/[!t]*.c ;;
    lua) echo src/l[!u]*.c src/lundump.c src/lutf8lib.c ;;
    lz4) echo lib/lz4.c lib/lz4frame.c lib/xxhash.c ;;
    picosat) echo -DNDEBUG -DNGETRUSAGE picosat.c ;;
    yaml) echo -Iinclude -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 -DYAML_VERSION_PATCH=5 '-DYAML_VERSION_STRING="0"' src/*.c ;;
    zlib) echo adler32.c compress.c deflate.c infback.c inffast.c inflate.c inftrees.c trees.c uncompr.c zutil.c ;;
    esac
}

# build NAME COMPILER...: into the folder NAME. Prints the bytes of flash.
build() {
    folder=$1
    shift
    mkdir "$folder"
    flags=
    for word in $(sources_of "$program"); do
        # shellcheck disable=SC2086 # lists of options
        case $word in
        -*) flags="$flags $word" ;;
        *) quietly "$@" $options $flags -c "$word" -o "$folder/$(basename "$word" .c).o" ;;
        esac
    done
    size "$folder"/*.o | awk 'NR > 1 { total += $1 + $2 } END { print total }'
}

# The sum of a build's stack frames over the plain build's, and the most bytes that one has gained.
frames() {
    cat plain.objects/*.su >plain.frames
    cat "$1"/*.su | awk -F '\t' 'NR == FNR { plain[$1] = $2; next }
        { before += plain[$1]; after += $2; if ($2 - plain[$1] > most) most = $2 - plain[$1] }
        END { printf "%.3f %d", after / before, most }' plain.frames -
}

measure() (
    if gzip -dcf "$prefix/share/mlcc/corpus/measurements/$program.feedback.gz" 2>/dev/null | grep -q arm-none-eabi; then
        die "the model has seen $program"
    fi
    quietly corpus unpack "$program" "$BENCH_WORK" "$work/$program"
    cd "$work/$program"
    plain=$(build plain.objects arm-none-eabi-gcc)
    standard=$(build standard env MLCC_RECACHE=1 mlcc arm-none-eabi-gcc)
    thorough=$(build thorough env MLCC_RECACHE=1 MLCC_EFFORT=thorough mlcc arm-none-eabi-gcc)
    [ "$(mlcc stats --json | jq '.fallbacks + .per_file')" = 0 ] || die "$program was not built with the plugin"
    echo "$(ratio "$standard" "$plain") $(ratio "$thorough" "$plain") $(frames thorough) $plain"
)

quietly mlcc doctor --build-plugin arm-none-eabi-gcc
for program in ${BENCH_PROGRAMS:-brotli bzip2 gsm lua lz4 picosat yaml zlib}; do
    row "$program" measure
done >"$work/table.$$"
with_means <"$work/table.$$" | table Program standard thorough 'its stack frames' 'most growth of one, bytes' 'plain bytes'
