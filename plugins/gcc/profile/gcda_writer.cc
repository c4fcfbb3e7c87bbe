#include "plugins/gcc/profile/gcda_writer.h"

#include "version.h"

static const char gcda_suffix[] = ".gcda";

void gcda_redirect(const char *path)
{
    profile_data_prefix = nullptr;
    coverage_init(xstrndup(path, strlen(path) - strlen(gcda_suffix)));
}

void gcda_writer::add_words(std::initializer_list<uint32_t> more)
{
    for (const uint32_t word : more)
        words.safe_push(word);
}

// The header has a time stamp and a checksum that GCC does not look at.
gcda_writer::gcda_writer(uint64_t peak)
{
    add_words({GCOV_DATA_MAGIC, GCOV_VERSION, 0, 0});
    add_words({GCOV_TAG_OBJECT_SUMMARY, 2 * sizeof(uint32_t), 1,
               static_cast<uint32_t>(MIN(peak, uint64_t{UINT32_MAX}))});
}

// The checksum of a function's place in the source is left at 0. A mismatch in it only draws a
// warning, which is off.
void gcda_writer::add_function(unsigned ident, const char *data)
{
    // This bounds the memory that a hostile profile can ask for.
    enum { MOST_ZEROS = 1 << 20 };
    char *at;
    strtoull(data, &at, 10); // its largest count
    const uint32_t graph_checksum = strtoul(at, &at, 16);
    add_words({GCOV_TAG_FUNCTION, 3 * sizeof(uint32_t), ident, 0, graph_checksum});
    while (*at == ';') {
        const unsigned kind = strtoul(at + 1, &at, 10);
        add_words({GCOV_TAG_FOR_COUNTER(kind), 0});
        const unsigned first = words.length();
        while (*at == ' ') {
            const bool zeros = at[1] == 'z';
            const uint64_t number = strtoll(at + 1 + zeros, &at, 10);
            if (zeros)
                words.safe_grow_cleared(words.length() + 2 * MIN(number, uint64_t{MOST_ZEROS}),
                                        false);
            else
                add_words({static_cast<uint32_t>(number), static_cast<uint32_t>(number >> 32)});
        }
        words[first - 1] = (words.length() - first) * sizeof(uint32_t);
    }
}

bool gcda_writer::hand_to_gcc()
{
    add_words({0});
    const char *const folder = getenv("TMPDIR");
    char *const path =
        concat(folder && *folder ? folder : P_tmpdir, "/mlcc-XXXXXX", gcda_suffix, NULL);
    const int fd = mkstemps(path, static_cast<int>(strlen(gcda_suffix)));
    const auto bytes = static_cast<ssize_t>(words.length() * sizeof(uint32_t));
    const bool written = fd >= 0 && write(fd, words.address(), bytes) == bytes;
    if (written)
        gcda_redirect(path);
    if (fd >= 0) {
        close(fd);
        unlink(path);
    }
    free(path);
    return written;
}
