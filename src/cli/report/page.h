/* The HTML of --report: a page with no script and no link, whose pictures are part of it. */
#ifndef CLI_REPORT_PAGE_H
#define CLI_REPORT_PAGE_H

#include "cli/report/stats.h"

#define PAGE_START "<!DOCTYPE html><meta name=generator content=seamcarve>"
#define PAGE_END "</section>\n"

/* The parts of the page, in order. */
enum page_section { PAGE_FAILED, PAGE_FAULTY, PAGE_CLEAN, PAGE_SECTIONS };

struct page_totals {
    size_t inputs[PAGE_SECTIONS];
    size_t up_to_date;
    size_t without_pictures; /* for lack of room */
};

enum page_section page_section_of(const struct file_stats *stats);

/* A page is its head, its summary, each entry after its break, and PAGE_END. */
extern const char page_head[];
struct text page_summary(const struct page_totals *totals);
const char *page_break(enum page_section section, size_t index);
void page_put_entry(FILE *to, const struct file_stats *stats, bool has_pictures);

#endif
