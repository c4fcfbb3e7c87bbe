#include "base/compiler/inner_options.h"

#include "base/array.h"

#include <string.h>

/* About headers, the language, messages and debug information. */
static const char front_end_flags[] =
    "-[DUIW]?* -std=* -fno-pch-timestamp -fpch-* -fno-validate-pch -building-pch-with-obj "
    "-fallow-pch-with-* -f*diagnostics* -f*show-* -fansi-escape-codes -fdebug-* -debug-info-* "
    "-fuse-ctor-homing -f*-prefix-map=* -ffile-reproducible -fno-cxx-modules -f*exceptions "
    "-f*rtti -fcoroutines* -fconcepts* -fsized-deallocation -fretain-comments-from-system-headers "
    "-fmodule-map-file-home-is-cwd -fmodule-file-home-is-cwd -fmodules-local-submodule-visibility";
static const char front_end_options_with_value[] =
    "-[DUI] -include -include-pch -imacros -isystem -iquote -idirafter -internal-isystem "
    "-fdebug-compilation-dir -ferror-limit -mllvm";

/* The first row that fits counts. */
static const struct {
    const char *patterns, *equivalent;
} llvm_options[] = {
    {"*dwarf* *-dbg-* *-debug-* generate-arange-section* generate-type-units* "
     "use-unknown-locations* x86-asm-syntax* import-* split-threshold-for-reg-with-hint*",
     ""},
    {"inline-* inlinehint-* inlinecold-* hot-callsite-*", "-finline"},
    {"unroll-*", "-funroll-loops"},
    {"force-vector-* vectorize-loops* vectorizer-* interleave-loops*", "-fvectorize"},
    {"slp-* vectorize-slp*", "-fslp-vectorize"},
    {"align-all-*", "-falign-functions -falign-loops"},
    {"x86-branches-within-32B-boundaries* x86-align-branch*", "-mbranches-within-32B-boundaries"},
    {"x86-cmov-converter*", "-fcmov-conversion"},
    {"enable-ext-tsp-block-placement*", "-fblock-placement"},
};

const char *inner_options_llvm_equivalent(const char *word)
{
    for (size_t i = 0; *word == '-' && i < COUNT_OF(llvm_options); i++)
        if (string_matches(word + strspn(word, "-"), llvm_options[i].patterns))
            return llvm_options[i].equivalent;
    return NULL;
}

enum reason inner_options_check_front_end(const struct strings *words, const char **cause)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *const word = words->items[i];
        bool known = string_matches(word, front_end_flags);
        if (string_matches(word, front_end_options_with_value) && ++i < words->count)
            known = !string_equal(word, "-mllvm") ||
                    string_equal(inner_options_llvm_equivalent(words->items[i]), "");
        if (!known) {
            *cause = string_format("-Xclang %s", word);
            return string_equal(word, "-emit-pch") ? REASON_HEADER : REASON_UNKNOWN_OPTIONS;
        }
    }
    return REASON_NONE;
}
