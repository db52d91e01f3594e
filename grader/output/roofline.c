// The one roofline, for the lab report and for `make explain`. Both of its axes are logarithmic.
#include "grader/output/roofline.h"

#include <math.h>
#include <stdio.h>

double roof_share(Roof roof, double bytes, double flops, double ms) {
    return fmax(bytes / roof.gbps, flops / roof.gflops) / 1e6 / ms;
}

const char *roof_limit(Roof roof, double bytes, double flops) {
    return bytes / roof.gbps >= flops / roof.gflops ? "memory" : "arithmetic";
}

WorkPrecision roof_precision_of(const Result *row) {
    const Stage *stage = stage_numbered(row->stage);
    const Part *part = stage ? stage_part(stage, row->part) : NULL;
    AUTO(text_free) Text why = {0};
    Case c;
    return part && case_parse(&c, stage->knobs, row->settings, &why) ? part->work(&c).precision
                                                                     : PRECISION_FP32;
}

Plot roofline_open(const char *file_name, const char *device) {
    Plot plot = {.panels = {{"operations for each byte that must move", "GFLOP/s", true, true}}};
    SET_FIELD(plot.name, file_name);
    snprintf(plot.title, sizeof plot.title, "Roofline of the %s", device);
    return plot;
}

void roofline_mark(Plot *plot, const char *name, double bytes, double flops, double ms) {
    panel_series(plot->panels, name, STYLE_MARKS, plot->panels->count);
    panel_add(plot->panels, flops / bytes, flops / ms / 1e6);
}

// The roof reaches past the ridge, where the two limits meet, and past every mark. A dashed line
// rises from each mark to the roof.
void roofline_draw(Plot *plot, Roof roof, Text *page, const char *caption) {
    Panel *panel = plot->panels;
    double ridge = roof.gflops / roof.gbps, low = ridge / 10, high = ridge * 10;
    for (int i = 0, marks = panel_drop_empty(panel); i < marks; i++) {
        Point mark = panel->series[i].points[0];
        low = fmin(low, mark.x / 1.5);
        high = fmax(high, mark.x * 1.5);
        panel_series(panel, "room to improve", STYLE_DASHED, panel->series[i].colour);
        panel_add(panel, mark.x, mark.y);
        panel_add(panel, mark.x, fmin(roof.gflops, mark.x * roof.gbps));
    }
    panel_series(panel, "the card's roof", STYLE_THICK, COLOUR_BLACK);
    panel_add(panel, low, low * roof.gbps);
    panel_add(panel, ridge, roof.gflops);
    panel_add(panel, high, roof.gflops);
    plot_draw(plot, page, caption);
}
