// Makes a .gcda file from lines of a profile, and has GCC read it.
#ifndef MLCC_PLUGINS_GCC_PROFILE_GCDA_WRITER_H
#define MLCC_PLUGINS_GCC_PROFILE_GCDA_WRITER_H

#include "plugins/gcc/gcc.h"

class gcda_writer
{
  public:
    // `peak` is the largest count in the program, which GCC tells hot from cold by.
    explicit gcda_writer(uint64_t peak);

    // `data` is that of a line of counts; see docs/internals/formats.md.
    void add_function(unsigned ident, const char *data);

    // GCC reads counts only from a file with a name, so one exists for a moment. Returns false if
    // it cannot be written.
    bool hand_to_gcc();

  private:
    void add_words(std::initializer_list<uint32_t> more);

    auto_vec<uint32_t> words;
};

// Has GCC read counts from `path`, which ends in ".gcda", or write them there.
void gcda_redirect(const char *path);

#endif
