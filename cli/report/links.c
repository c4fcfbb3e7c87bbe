/* The report's section on the decisions for the project's links. */
#include "base/files/file.h"
#include "base/files/walk.h"
#include "cache/decisions/cache.h"
#include "cli/report/page.h"
#include "cli/report/sections.h"

static void add_row(struct text *page, const struct link_record *link)
{
    struct strings notes = strings_split(link->note ? link->note : "", RECORD_NOTE_SEPARATOR);
    if (link->library)
        strings_add(&notes, string_format("it needs the shared library %s", link->library));
    text_format(page, "<tr><td>%s</td><td>%s</td><td>%s</td></tr>\n", html(link->unit),
                html(link->choices ? choices_to_string(link->choices) : "none"),
                html(strings_join(&notes, "; ")));
}

void report_links(struct text *page, const struct project *project)
{
    const struct walk files = walk_folder(project->root, NULL, "*");
    struct cache cache = cache_of(&project->settings, true);
    struct text rows = {0};
    for (const struct walk_entry *it = files.items; it < files.items + files.count; it++) {
        struct link_record link;
        struct hash contents;
        if (S_ISREG(it->status.st_mode) && (it->status.st_mode & S_IXUSR) &&
            cache_find_link(&cache, it->path, &link) && file_hash(it->path, &contents) &&
            string_equal(hash_to_string(contents), link.output_hash))
            add_row(&rows, &link);
    }
    cache_close(&cache);
    if (rows.length == 0)
        return;
    section_open(page, "links", WHOLE, "Links");
    table_open(page, "Output|Decision|Why");
    text_add(page, rows.data);
    table_close(page);
    section_close(page,
                  "The programs and libraries in the project's folder, as they were last linked.");
}
