#include "plugins/gcc/profile/gcda_file.h"

#include "version.h"

static const char gcda_suffix[] = ".gcda";

void gcda_redirect(const char *path)
{
    profile_data_prefix = nullptr;
    coverage_init(xstrndup(path, strlen(path) - strlen(gcda_suffix)));
}

bool gcda_hand_to_gcc(void (*write)(FILE *file))
{
    const char *const folder = getenv("TMPDIR");
    char *const path =
        concat(folder && *folder ? folder : P_tmpdir, "/mlcc-XXXXXX", gcda_suffix, NULL);
    const int fd = mkstemps(path, static_cast<int>(strlen(gcda_suffix)));
    FILE *const file = fd >= 0 ? fdopen(fd, "w") : nullptr;
    if (file) {
        gcda_write_header(file, GCOV_VERSION, counts_peak());
        write(file);
        gcda_write_end(file);
    }
    const bool written = file && fflush(file) == 0 && !ferror(file);
    if (written)
        gcda_redirect(path);
    if (file)
        fclose(file);
    if (fd >= 0)
        unlink(path);
    free(path);
    return written;
}
