#include "input.h"

#include <gif_lib.h>
#include <string.h>

/* From quantize.c, which has no header of its own. */
int GifQuantizeBuffer(unsigned width, unsigned height, int *count, GifByteType *red,
                      GifByteType *green, GifByteType *blue, GifByteType *indices,
                      GifColorType *palette);

static GifByteType file[1 << 22];
static size_t written, consumed;

static int put(GifFileType *gif, const GifByteType *bytes, int count)
{
    (void)gif;
    memcpy(file + written, bytes, count);
    written += count;
    return count;
}

static int get(GifFileType *gif, GifByteType *bytes, int count)
{
    (void)gif;
    memcpy(bytes, file + consumed, count);
    consumed += count;
    return count;
}

int main(void)
{
    size_t length;
    const char *const ppm = read_input(&length);
    const int side = atoi(ppm + 3);
    const int area = side * side;
    GifByteType *const planes = malloc(3 * area);
    GifByteType *const indices = malloc(area);
    for (int i = 0; i < 3 * area; i++)
        planes[i % 3 * area + i / 3] = ppm[length - 3 * area + i];
    for (int round = 0; round < 16; round++) {
        int colours = 256 >> round % 4;
        ColorMapObject *const palette = GifMakeMapObject(colours, NULL);
        written = consumed = 0;
        GifFileType *gif = EGifOpen(NULL, put, NULL);
        if (!GifQuantizeBuffer(side, side, &colours, planes, planes + area, planes + 2 * area,
                               indices, palette->Colors) ||
            !EGifPutScreenDesc(gif, side, side, 8, 0, palette) ||
            !EGifPutImageDesc(gif, 0, 0, side, side, false, NULL) ||
            !EGifPutLine(gif, indices, area) || !EGifCloseFile(gif, NULL))
            return 1;
        gif = DGifOpen(NULL, get, NULL);
        if (!gif || !DGifSlurp(gif) || memcmp(gif->SavedImages->RasterBits, indices, area) != 0)
            return 1;
        DGifCloseFile(gif, NULL);
        GifFreeMapObject(palette);
    }
    return fwrite(file, 1, written, stdout) != written;
}
