#include "cli/report/page.h"

#include <string.h>
#include <time.h>

static const char style[] =
    ":root{color-scheme:light dark;--back:#f5f6f8;--card:#fff;--ink:#1c2330;--faint:#5f6b7c;"
    "--rule:#e1e5eb;--main:#2563c9;--good:#13804b;--bad:#c2410c;--pale:#a5b1c2}"
    "@media(prefers-color-scheme:dark){:root{--back:#14181f;--card:#1d232d;--ink:#e4e8ee;"
    "--faint:#9aa6b6;--rule:#323b49;--main:#6ea2f5;--good:#4cc38a;--bad:#f0905a;--pale:#66748a}}"
    "body{margin:0 auto;max-width:1160px;padding:20px;background:var(--back);color:var(--ink);"
    "font:14px/1.45 system-ui,sans-serif}"
    "h1{font-size:22px;margin:0 0 14px;overflow-wrap:anywhere}h2{font-size:15px;margin:0 0 10px}"
    "main{display:grid;grid-template-columns:1fr 1fr;gap:14px}"
    "section{background:var(--card);border:1px solid var(--rule);border-radius:8px;"
    "padding:14px 16px;min-width:0;overflow-x:auto}.whole{grid-column:1/-1}"
    "@media(max-width:800px){section{grid-column:1/-1}}"
    "p{margin:8px 0 0;color:var(--faint);font-size:13px}"
    "dl{display:flex;flex-wrap:wrap;gap:8px 56px;margin:0}dt,th,small{color:var(--faint)}"
    "dd{margin:0;font-size:26px;font-weight:600}small{font-size:12px;font-weight:400}"
    "table{border-collapse:collapse;width:100%;font-size:13px}th{font-weight:500}"
    "td,th{padding:4px 12px 4px 0;text-align:left;border-bottom:1px solid var(--rule)}"
    ".unbroken,.number{white-space:nowrap}"
    ".number{text-align:right;font-variant-numeric:tabular-nums}"
    "code{font:12px ui-monospace,monospace;overflow-wrap:anywhere}td code{display:inline-block}"
    "#functions td:first-child{min-width:17em}#functions code{margin-right:.4em}"
    ".plot{display:block;width:100%;max-width:640px}svg text{fill:var(--faint);font-size:11px}"
    "svg .label{fill:var(--ink)}.grid{stroke:var(--rule)}.level{stroke:var(--faint);"
    "stroke-dasharray:3 3}.path{fill:none;stroke:var(--main);stroke-width:2}"
    ".pale{color:var(--pale)}.main{color:var(--main)}.good{color:var(--good)}"
    ".bad{color:var(--bad)}rect,circle{fill:currentColor}.span{stroke:currentColor;stroke-width:2}";

const char *html(const char *string)
{
    struct text escaped = {0};
    for (const char *at = printable(string); *at; at++) {
        if (strchr("<>&\"'", *at))
            text_format(&escaped, "&#%d;", *at);
        else
            text_append(&escaped, at, 1);
    }
    return text_string(&escaped);
}

void page_open(struct text *page, const char *title)
{
    text_format(page,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none';style-src 'unsafe-inline'\">\n"
                "<title>%s</title>\n<style>%s</style>\n</head>\n<body>\n<h1>%s</h1>\n<main>\n",
                html(title), style, html(title));
}

void page_close(struct text *page)
{
    text_add(page, "</main>\n<p>Written by mlcc " MLCC_VERSION ".</p>\n</body>\n</html>\n");
}

void section_open(struct text *page, const char *id, enum section_width width, const char *title)
{
    text_format(page, "<section id=\"%s\"%s>\n<h2>%s</h2>\n", id,
                width == WHOLE ? " class=\"whole\"" : "", html(title));
}

void section_close(struct text *page, const char *remark)
{
    text_format(page, "<p>%s</p>\n</section>\n", remark);
}

void table_open(struct text *page, const char *headings)
{
    const struct strings names = strings_split(headings, "|");
    text_add(page, "<table>\n<tr>");
    for (size_t i = 0; i < names.count; i++) {
        const char *const numeric = string_after(names.items[i], ">");
        text_format(page, "<th%s>%s</th>", numeric ? " class=\"number\"" : "",
                    html(numeric ? numeric : names.items[i]));
    }
    text_add(page, "</tr>\n");
}

void table_close(struct text *page)
{
    text_add(page, "</table>\n");
}

double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

const char *string_at(const json_t *object, const char *key)
{
    const char *const string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

const char *date_text(int64_t seconds_since_1970)
{
    char text[48] = "";
    const time_t when = (time_t)seconds_since_1970;
    struct tm parts;
    if (gmtime_r(&when, &parts))
        strftime(text, sizeof text, "%Y-%m-%d %H:%M UTC", &parts);
    return string_copy(text);
}
