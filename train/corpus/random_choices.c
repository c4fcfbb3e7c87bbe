#include "train/corpus/random_choices.h"

/* Half of all knobs at once would nearly always switch off something vital and hide every other
 * effect, so draws are sparse. Those that -O3 and -funroll-loops use come up more often, because
 * several others act only together with them. Training corrects for these rates. */
static double draw_rate(const struct knob *knob, enum family family, bool wide)
{
    if (family == FAMILY_CLANG)
        return wide ? 0.16 : 0.1;
    if (string_matches(knob->choices[0], "-fvect-cost-model=* -funroll-loops -fpeel-loops"))
        return 0.45;
    if (string_matches(knob->choices[0], "-funswitch-loops -fsplit-* -ftree-partial-pre "
                                         "-fpredictive-commoning --param=max-completely-* "
                                         "--param=max-unroll-times=*"))
        return wide ? 0.3 : 0.2;
    if (!wide)
        return 0.025;
    return string_after(knob->choices[0], "-fno-") ? 0.06 : 0.14;
}

struct decision decision_draw(struct hash seed, enum family family, bool wide)
{
    struct decision decision = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        const size_t choices = knob_learnt_choices(knob, family);
        struct hash draw = seed;
        hash_add_string(&draw, knobs[knob].choices[0]);
        if (choices > 0 &&
            (double)draw.low < draw_rate(&knobs[knob], family, wide) * (double)UINT64_MAX)
            decision.of[knob] = (uint8_t)(1 + draw.high % choices);
    }
    return decision;
}
