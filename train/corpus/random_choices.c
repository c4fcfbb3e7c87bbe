#include "train/corpus/random_choices.h"

/* Half of all knobs at once would nearly always switch off something vital and hide every other
 * effect, so draws are sparse. Those that -O3 and -funroll-loops use come up more often, because
 * several others act only together with them. Training corrects for these rates. */
static double draw_rate(const struct knob *knob, enum family family, bool wide)
{
    if (family == FAMILY_CLANG)
        return wide ? 0.16 : 0.1;
    if (string_matches(knob->options[0], "-fvect-cost-model=* -funroll-loops -fpeel-loops"))
        return 0.45;
    if (string_matches(knob->options[0], "-funswitch-loops -fsplit-* -ftree-partial-pre "
                                         "-fpredictive-commoning --param=max-completely-* "
                                         "--param=max-unroll-times=*"))
        return wide ? 0.3 : 0.2;
    if (!wide)
        return 0.025;
    return string_after(knob->options[0], "-fno-") ? 0.06 : 0.14;
}

struct choices choices_draw(struct hash seed, enum family family, bool wide)
{
    struct choices choices = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        const size_t option_count = knob_learnt_options(knob, family);
        struct hash draw = seed;
        hash_add_string(&draw, knobs[knob].options[0]);
        if (option_count > 0 &&
            (double)draw.low < draw_rate(&knobs[knob], family, wide) * (double)UINT64_MAX)
            choices.of[knob] = (uint8_t)(1 + draw.high % option_count);
    }
    return choices;
}
