/* Plots, as inline SVG. Labels are plain text, and a tone is one of the page's classes. */
#ifndef MLCC_TOOLS_REPORT_PLOT_H
#define MLCC_TOOLS_REPORT_PLOT_H

#include "base/text.h"
#include "measure/interval.h"

struct bar {
    const char *label;
    double share;
};

void plot_bars(struct text *page, const char *title, const struct bar *bars, size_t count);

struct dot {
    double x, y;
    const char *css_class;
    const char *label; /* written beside it, or NULL */
    const char *hint;  /* shown on hovering */
};

struct scatter {
    const char *x_title, *y_title;
    double level; /* a y to mark with a line, such as that of the plain build */
    struct dot *dots, *path;
    size_t count, path_count;
};

/* There is at least one dot. The path is drawn in steps: along x, then along y. */
void plot_scatter(struct text *page, const struct scatter *scatter);

/* A speed-up with its interval, small enough for a table's cell. Rows share `least` and `most`. */
void plot_interval(struct text *page, struct interval interval, double least, double most);

#endif
