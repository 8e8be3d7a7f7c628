//! Draws a [`Chart`] as SVG.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::plots::{Plot, Scale};
use super::{Chart, Group, Panel};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const WIDTH: u32 = 880;
const MARGIN: i32 = 16;
const LINE_HEIGHT: i32 = 18;
const BAR_HEIGHT: usize = 13;
const TITLE_HEIGHT: u32 = 30;
const AXIS_HEIGHT: u32 = 28;
const PLOT_HEIGHT: u32 = 260;

const INK: RGBColor = RGBColor(0x24, 0x29, 0x2f);
const GRID: RGBColor = RGBColor(0xe4, 0xe7, 0xeb);

/// Grey for what the others are held against, then colours that colour-blind readers can tell apart.
fn colour(entry: usize) -> RGBColor {
    const HUES: [u32; 7] = [
        0x8c959f, 0xe69f00, 0x56b4e9, 0x0072b2, 0x009e73, 0xcc79a7, 0xd55e00,
    ];
    let [_, red, green, blue] = HUES[entry % HUES.len()].to_be_bytes();
    RGBColor(red, green, blue)
}

fn text(size: u32, align: HPos) -> TextStyle<'static> {
    ("sans-serif", size)
        .into_font()
        .color(&INK)
        .pos(Pos::new(align, VPos::Center))
}

impl Chart {
    pub fn to_svg(&self) -> Result<String> {
        let plots = self.plots();
        let panels = self.panels(!plots.is_empty());
        let heading_height = (self.subtitles.len() as u32 + 4) * LINE_HEIGHT as u32;
        let bars_height: u32 = panels.iter().map(Panel::height).sum();
        let is_drawn = |entry: usize| {
            let mut bars = panels.iter().flat_map(|panel| &panel.groups);
            bars.any(|group| group.values[entry].is_some())
                || plots.iter().any(|plot| !plot.lines[entry].is_empty())
        };
        let plot_rows = plots.len().div_ceil(2);
        let height = heading_height + bars_height + plot_rows as u32 * PLOT_HEIGHT;

        let mut svg = String::new();
        {
            let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
            page.fill(&WHITE)?;
            let (heading, mut lower) = page.split_vertically(heading_height);
            self.draw_heading(&heading, is_drawn)?;
            for panel in &panels {
                let (upper, rest) = lower.split_vertically(panel.height());
                let (title, bars) = upper.split_vertically(TITLE_HEIGHT);
                title.draw_text(panel.title, &text(17, HPos::Left), (MARGIN, LINE_HEIGHT))?;
                draw_bars(&bars, &panel.groups)?;
                lower = rest;
            }
            for (area, plot) in lower.split_evenly((plot_rows.max(1), 2)).iter().zip(&plots) {
                draw_plot(area, plot)?;
            }
            page.present()?;
        }
        Ok(svg)
    }

    fn draw_heading(&self, area: &Area, is_drawn: impl Fn(usize) -> bool) -> Result<()> {
        area.draw_text(self.title, &text(20, HPos::Left), (MARGIN, LINE_HEIGHT))?;
        let mut y = 2 * LINE_HEIGHT + 4;
        for subtitle in &self.subtitles {
            area.draw_text(subtitle, &text(14, HPos::Left), (MARGIN, y))?;
            y += LINE_HEIGHT;
        }
        let (mut x, y) = (MARGIN, y + 6);
        for (entry, name) in self.legend.iter().enumerate() {
            if !is_drawn(entry) {
                continue;
            }
            area.draw(&Rectangle::new(
                [(x, y - 6), (x + 12, y + 6)],
                colour(entry).filled(),
            ))?;
            area.draw_text(name, &text(15, HPos::Left), (x + 17, y))?;
            x += 36 + 7 * name.chars().take(200).count() as i32;
        }
        Ok(())
    }
}

impl Panel<'_> {
    fn height(&self) -> u32 {
        TITLE_HEIGHT + (bar_rows(&self.groups) * BAR_HEIGHT) as u32 + AXIS_HEIGHT
    }
}

/// A row for each bar, and an empty one after each group.
fn bar_rows(groups: &[&Group]) -> usize {
    groups
        .iter()
        .map(|group| group.values.iter().flatten().count() + 1)
        .sum()
}

fn draw_bars(area: &Area, groups: &[&Group]) -> Result<()> {
    let values = groups.iter().flat_map(|group| &group.values).flatten();
    let highest = values.map(|value| value.rate).fold(1.0, f64::max);
    let longest = groups
        .iter()
        .map(|group| group.workload.chars().count())
        .max()
        .unwrap_or(0);
    let mut chart = ChartBuilder::on(area)
        .margin_left(MARGIN + 7 * longest.min(50) as i32)
        .margin_right(MARGIN)
        .x_label_area_size(AXIS_HEIGHT)
        .build_cartesian_2d(0.0..1.18 * highest, -(bar_rows(groups) as f64)..0.0)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .label_style(("sans-serif", 14, &INK))
        .x_label_formatter(&|rate| format!("{rate:.0}"))
        .draw()?;

    let mut top = -0.5;
    for group in groups {
        let start = top;
        for (entry, value) in group
            .values
            .iter()
            .enumerate()
            .filter_map(|(entry, value)| Some((entry, value.as_ref()?)))
        {
            let plot = chart.plotting_area();
            plot.draw(&Rectangle::new(
                [(0.0, top), (value.rate, top - 0.9)],
                colour(entry).filled(),
            ))?;
            plot.draw(
                &(EmptyElement::at((value.rate, top - 0.5))
                    + Text::new(value.note.clone(), (5, 0), text(13, HPos::Left))),
            )?;
            top -= 1.0;
        }
        let (x, y) = chart.backend_coord(&(0.0, (start + top) / 2.0));
        area.draw_text(
            &group.workload,
            &text(15, HPos::Right),
            (x - 8, y - area.get_base_pixel().1),
        )?;
        top -= 1.0;
    }
    Ok(())
}

fn draw_plot(area: &Area, plot: &Plot) -> Result<()> {
    let heights = || (plot.lines.iter().chain(&plot.dashed).flatten()).map(|&(_, height)| height);
    let (y_label, lowest, highest, y_ticks) = match plot.scale {
        Scale::Rate => (
            "Millions of pairs per second",
            0.0,
            1.15 * heights().fold(1.0, f64::max),
            6,
        ),
        // Whole powers of ten, with a tick at each.
        Scale::Time => {
            let lowest = heights().reduce(f64::min).unwrap_or(0.0).floor();
            let highest = heights().fold(lowest + 1.0, f64::max).ceil();
            (
                "Milliseconds per step",
                lowest,
                highest,
                (highest - lowest) as usize + 1,
            )
        }
    };
    let places = || {
        plot.ticks
            .iter()
            .map(|tick| tick.0)
            .chain(plot.marks.iter().map(|mark| mark.1))
    };
    let (first, last) = (
        places().fold(f64::MAX, f64::min),
        places().fold(f64::MIN, f64::max),
    );
    let margin = 0.04 * (last - first).max(1.0);
    let mut chart = ChartBuilder::on(area)
        .margin(MARGIN)
        .margin_bottom(0)
        .caption(&plot.title, ("sans-serif", 16, &INK))
        .x_label_area_size(AXIS_HEIGHT + LINE_HEIGHT as u32)
        .y_label_area_size(60)
        .build_cartesian_2d(first - margin..last + margin, lowest..highest)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .label_style(("sans-serif", 13, &INK))
        .x_labels(0)
        .y_labels(y_ticks)
        .x_desc(plot.x_label)
        .y_desc(y_label)
        .y_label_formatter(&|height| match plot.scale {
            Scale::Rate => format!("{height:.0}"),
            Scale::Time => format!("{:.*}", -height.round() as usize, 10_f64.powf(*height)),
        })
        .draw()?;
    let (left, top) = area.get_base_pixel();
    for (place, label) in &plot.ticks {
        let (x, y) = chart.backend_coord(&(*place, lowest));
        area.draw_text(label, &text(13, HPos::Center), (x - left, y - top + 14))?;
    }
    for (entry, place, label) in &plot.marks {
        let ends = [(*place, lowest), (*place, highest)];
        let ink = colour(*entry);
        chart.draw_series(DashedLineSeries::new(ends, 3, 3, ink.into()))?;
        let (x, y) = chart.backend_coord(&ends[1]);
        let style = text(13, HPos::Left).color(&ink);
        area.draw_text(
            label,
            &style,
            (x - left + 3, y - top + 6 + 11 * (*entry % 6) as i32),
        )?;
    }
    for (entry, line) in plot.dashed.iter().enumerate() {
        chart.draw_series(DashedLineSeries::new(
            line.iter().copied(),
            4,
            3,
            colour(entry).into(),
        ))?;
    }
    for (entry, line) in plot.lines.iter().enumerate() {
        let style = colour(entry).filled().stroke_width(2);
        chart.draw_series(LineSeries::new(line.iter().copied(), style).point_size(2))?;
    }
    Ok(())
}
