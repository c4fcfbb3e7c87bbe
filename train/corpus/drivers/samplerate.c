/* Resamples the input with each converter but the slowest, and for several numbers of channels. */
#include "input.h"

#include <samplerate.h>

int main(void)
{
    size_t length;
    const short *const input = (const short *)read_input(&length);
    const int count = (int)(length / sizeof *input);
    float *const from = calloc((size_t)count * 3, sizeof *from);
    short *const output = calloc((size_t)count * 2, sizeof *output);
    for (int converter = SRC_SINC_MEDIUM_QUALITY; converter <= SRC_LINEAR; converter++) {
        for (int channels = 1; channels <= 6; channels++) {
            src_short_to_float_array(input, from, count);
            SRC_DATA data = {.data_in = from,
                             .data_out = from + count,
                             .input_frames = count / channels,
                             .output_frames = 2 * count / channels,
                             .src_ratio = 48000.0 / 44100};
            if (src_simple(&data, converter, channels) != 0)
                return 1;
            src_float_to_short_array(data.data_out, output, count);
            fwrite(output, sizeof *output, 1000, stdout);
        }
    }
    return 0;
}
