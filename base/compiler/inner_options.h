/* Options that the driver hands on unread: to Clang's front end with -Xclang, and to LLVM with
 * -mllvm. There are thousands, and mlcc accepts only those whose effect it knows. */
#ifndef MLCC_BASE_COMPILER_INNER_OPTIONS_H
#define MLCC_BASE_COMPILER_INNER_OPTIONS_H

#include "base/reason.h"
#include "base/text.h"

/* `words` are the values of all of a command's -Xclang options, in order. Returns the reason to
 * pass the call through and sets `cause` to the word, or returns REASON_NONE. */
enum reason inner_options_check_front_end(const struct strings *words, const char **cause);

/* For a value of -mllvm: the options of the driver that are about the same optimisations, with
 * spaces between. It is "" if there are none, and NULL if its effect is unknown. */
const char *inner_options_llvm_equivalent(const char *word);

#endif
