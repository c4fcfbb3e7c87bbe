#include "cli/report/plot.h"

#include "cli/report/page.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 540, HEIGHT = 270, LEFT = 56, RIGHT = 16, TOP = 14, BOTTOM = 40 };
enum { BAR_PITCH = 22, BAR_LEFT = 200, BAR_ROOM = 290, LONGEST_LABEL = 28 };

static void open_picture(struct text *page, const char *title, size_t height)
{
    text_format(page,
                "<svg class=\"plot\" viewBox=\"0 0 %d %zu\" role=\"img\" aria-label=\"%s\">\n",
                WIDTH, height, html(title));
}

static const char *shortened(const char *label)
{
    size_t length = LONGEST_LABEL - 1;
    if (strlen(label) <= LONGEST_LABEL)
        return label;
    while (length > 0 && (label[length] & 0xC0) == 0x80)
        length--;
    return string_format("%s\xE2\x80\xA6", string_slice(label, length));
}

void plot_bars(struct text *page, const char *title, const struct bar *bars, size_t count)
{
    double most = 1e-9;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, bars[i].share);
    open_picture(page, title, count * BAR_PITCH);
    for (size_t i = 0; i < count; i++) {
        const double length = BAR_ROOM * fmax(0, bars[i].share) / most;
        text_format(page,
                    "<g transform=\"translate(%d %zu)\" class=\"main\"><title>%s</title>"
                    "<text class=\"label\" x=\"-8\" y=\"14\" text-anchor=\"end\">%s</text>"
                    "<rect y=\"3\" width=\"%.1f\" height=\"15\" rx=\"2\"/>"
                    "<text x=\"%.1f\" y=\"14\">%.1f%%</text></g>\n",
                    BAR_LEFT, i * BAR_PITCH, html(bars[i].label), html(shortened(bars[i].label)),
                    length, length + 6, 100 * bars[i].share);
    }
    text_add(page, "</svg>\n");
}

/* Starts and ends on a tick. */
struct axis {
    double first, step;
    int steps;
};

static struct axis axis_over(double least, double most)
{
    const double span = fmax(most - least, 0.02 * fmax(1, fabs(most)));
    const double power = pow(10, floor(log10(span / 6)));
    double step = 10 * power;
    for (int factor = 5; factor > 0; factor /= 2)
        step = span / (factor * power) <= 6 ? factor * power : step;
    const double first = floor(least / step + 1e-6) * step;
    return (struct axis){first, step, (int)fmin(12, fmax(1, ceil((most - first) / step - 1e-6)))};
}

static double fraction_along(struct axis axis, double value)
{
    return (value - axis.first) / (axis.step * axis.steps);
}

static double place_x(struct axis axis, double x)
{
    return LEFT + (WIDTH - LEFT - RIGHT) * fraction_along(axis, x);
}

static double place_y(struct axis axis, double y)
{
    return HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * fraction_along(axis, y);
}

static const char *tick_text(struct axis axis, int tick)
{
    return string_format("%.*f", (int)fmax(0, -floor(log10(axis.step) + 1e-6)),
                         axis.first + tick * axis.step);
}

static void draw_level(struct text *page, const char *class, double y)
{
    text_format(page, "<path class=\"%s\" d=\"M%d %.1fH%d\"/>", class, LEFT, y, WIDTH - RIGHT);
}

static void draw_axes(struct text *page, const struct scatter *scatter, struct axis across,
                      struct axis up)
{
    for (int tick = 0; tick <= up.steps; tick++) {
        const double y = place_y(up, up.first + tick * up.step);
        draw_level(page, "grid", y);
        text_format(page, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n", LEFT - 8,
                    y + 4, tick_text(up, tick));
    }
    for (int tick = 0; tick <= across.steps; tick++)
        text_format(page, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                    place_x(across, across.first + tick * across.step), HEIGHT - BOTTOM + 17,
                    tick_text(across, tick));
    draw_level(page, "level", place_y(up, scatter->level));
    text_format(
        page,
        "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>"
        "<text transform=\"translate(11 %d)rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
        (LEFT + WIDTH) / 2, HEIGHT - 4, html(scatter->x_title), (TOP + HEIGHT - BOTTOM) / 2,
        html(scatter->y_title));
}

static void draw_dot(struct text *page, const struct dot *dot, double x, double y)
{
    const bool leftwards = x > WIDTH * 0.75;
    text_format(
        page, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"><title>%s</title></circle>\n",
        dot->css_class, x, y, string_equal(dot->css_class, "pale") ? 3 : 5, html(dot->hint));
    if (dot->label)
        text_format(page,
                    "<text class=\"label\" x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n",
                    x + (leftwards ? -8 : 8), y < TOP + 8 ? y + 16 : y - 7,
                    leftwards ? "end" : "start", html(dot->label));
}

void plot_scatter(struct text *page, const struct scatter *scatter)
{
    struct dot least = {.x = scatter->dots[0].x, .y = scatter->level};
    struct dot most = least;
    for (const struct dot *it = scatter->dots; it < scatter->dots + scatter->count; it++) {
        least = (struct dot){.x = fmin(least.x, it->x), .y = fmin(least.y, it->y)};
        most = (struct dot){.x = fmax(most.x, it->x), .y = fmax(most.y, it->y)};
    }
    const struct axis across = axis_over(least.x, most.x);
    const struct axis up = axis_over(least.y, most.y);
    open_picture(page, string_format("%s by %s", scatter->y_title, scatter->x_title), HEIGHT);
    draw_axes(page, scatter, across, up);
    text_add(page, "<path class=\"path\" d=\"");
    for (size_t i = 0; i < scatter->path_count; i++)
        text_format(page, i == 0 ? "M%.1f %.1f" : "H%.1fV%.1f", place_x(across, scatter->path[i].x),
                    place_y(up, scatter->path[i].y));
    text_add(page, "\"/>\n");
    for (int pale = 1; pale >= 0; pale--)
        for (const struct dot *it = scatter->dots; it < scatter->dots + scatter->count; it++)
            if (string_equal(it->css_class, "pale") == pale)
                draw_dot(page, it, place_x(across, it->x), place_y(up, it->y));
    text_add(page, "</svg>\n");
}

void plot_interval(struct text *page, struct interval interval, double least, double most)
{
    enum { ROOM = 150, MARGIN = 5 };
    const double scale = ROOM / log(most / least);
    const char *css_class = interval.high < 1 ? "bad" : "pale";
    if (interval.low > 1)
        css_class = "good";
    text_format(page,
                "<svg width=\"%d\" height=\"16\" aria-hidden=\"true\" class=\"%s\">"
                "<g transform=\"translate(%.1f 9)\"><path class=\"level\" d=\"M0 -9V7\"/>"
                "<path class=\"span\" d=\"M%.1f 0H%.1f\"/><circle cx=\"%.1f\" r=\"4\"/></g></svg>",
                ROOM + 2 * MARGIN, css_class, MARGIN - scale * log(least),
                scale * log(fmax(least, interval.low)), scale * log(fmin(most, interval.high)),
                scale * log(interval.speedup));
}
