/* Appends plots to a page, as inline SVG. Labels are plain text, and are escaped here. */
#ifndef MLCC_CLI_REPORT_PLOT_H
#define MLCC_CLI_REPORT_PLOT_H

#include "base/text.h"
#include "measure/interval.h"

struct bar {
    const char *label;
    double share;
};

/* A horizontal bar chart, in the order given. `title` is for screen readers. */
void plot_bars(struct text *page, const char *title, const struct bar *bars, size_t count);

struct dot {
    double x, y;
    const char *css_class; /* its colour: "main", "good" or "pale" */
    const char *label;     /* written beside it, or NULL */
    const char *hint;      /* shown on hovering */
};

struct scatter {
    const char *x_title, *y_title;
    double level; /* a y to mark with a line, such as that of the plain build */
    struct dot *dots, *path;
    size_t count, path_count;
};

/* There must be at least one dot. The path is drawn in steps: along x, then along y. */
void plot_scatter(struct text *page, const struct scatter *scatter);

/* A speed-up with its interval, small enough for a table's cell. The axis runs from `least` to
 * `most`, which should be the same for all rows. */
void plot_interval(struct text *page, struct interval interval, double least, double most);

#endif
