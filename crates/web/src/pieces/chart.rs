//! How each character's meters have gone over the campaign: one small chart for each.

use std::ops::Range;

use bivouac_campaign::{Campaign, Page, Result};
use bivouac_engine::{Change, Status, status};
use maud::{Markup, html};

use super::grouped;
use crate::sight::Viewer;

/// How far back the charts go.
pub const MOST_ENTRIES: usize = 5000;
/// Each point draws every sheet, so a large party has fewer points.
const MOST_SHEETS: usize = 2400;
const POINTS: (usize, usize) = (40, 400);
const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 60.0;

pub struct History {
    /// The party after evenly spaced entries, oldest first.
    pub points: Vec<Status>,
    /// How many entries lie between two points.
    pub stride: usize,
    /// The journal goes back further.
    pub cut: bool,
}

impl History {
    pub fn read(campaign: &Campaign) -> Result<Self> {
        let now = campaign.snapshot()?;
        let mut entries = campaign.log(&Page { limit: MOST_ENTRIES, ..Page::default() })?;
        let cut = entries.last().is_some_and(|entry| entry.number > 1);
        entries.retain(|entry| entry.counts());
        let most = (MOST_SHEETS / now.state.characters.len().max(1)).clamp(POINTS.0, POINTS.1);
        let stride = entries.len().div_ceil(most).max(1);
        let (mut state, mut points) = (now.state, Vec::new());
        for entries in entries.chunks(stride) {
            // A state from before a change of rules may mean nothing under the present ones.
            points.extend(status(&now.rules, &state).ok());
            entries.iter().for_each(|entry| state.apply(entry.changes.iter().map(Change::reversed)));
        }
        points.reverse();
        Ok(Self { points, stride, cut })
    }
}

/// What a meter showed, and through which points.
struct Reading<'a> {
    through: Range<usize>,
    label: &'a str,
    text: &'a str,
    has: i64,
    of: i64,
}

/// One character's charts, side by side.
pub fn charts(viewer: Viewer, history: &[Status], who: u32) -> Markup {
    let sheets = history
        .iter()
        .enumerate()
        .filter_map(|(at, status)| Some((at, viewer.sheet(status.characters.iter().find(|sheet| sheet.who == who)?)?)));
    let readings = sheets.flat_map(|(at, sheet)| {
        sheet.shown.into_iter().filter(|shown| shown.chart).filter_map(move |shown| {
            shown.meter.map(|(has, of)| Reading {
                through: at..at + 1,
                label: &shown.label,
                text: &shown.text,
                has,
                of,
            })
        })
    });
    html! {
        .charts {
            @for (series, (label, readings)) in grouped(readings, |reading| reading.label).into_iter().enumerate() {
                (chart(history, label, &joined(readings), series))
            }
        }
    }
}

/// Makes one of the readings in a row that are alike. Of several at one point, the first stands.
fn joined(mut readings: Vec<Reading>) -> Vec<Reading> {
    readings.dedup_by_key(|reading| reading.through.start);
    readings.dedup_by(|next, last| {
        let alike = last.through.end == next.through.start && (last.text, last.has) == (next.text, next.has);
        if alike {
            last.through.end = next.through.end;
        }
        alike
    });
    readings
}

fn chart(history: &[Status], label: &str, readings: &[Reading], series: usize) -> Markup {
    let values = || readings.iter().map(|reading| reading.has);
    let (least, most) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
    let (bottom, top) = (least.min(0), readings.iter().map(|reading| reading.of).fold(most.max(1), i64::max));
    let x = |at: usize| format!("{:.1}", at as f64 * WIDTH / history.len() as f64);
    let share = |value: i64| (value as f64 - bottom as f64) / (top as f64 - bottom as f64);
    let y = |value: i64| format!("{:.1}", (HEIGHT - 1.0) - share(value) * (HEIGHT - 2.0));
    let (start, first) = readings.first().map_or((0, 0), |reading| (reading.through.start, reading.has));
    let mut line = format!("M{} {}", x(start), y(first));
    let nexts = readings.iter().skip(1).map(|reading| reading.through.start).chain([history.len()]);
    for (reading, next) in readings.iter().zip(nexts) {
        line += &format!("V{}H{}", y(reading.has), x(reading.through.end));
        // A meter that a sheet leaves out for a while is empty for that while.
        if next > reading.through.end {
            line += &format!("V{}H{}", y(0), x(next));
        }
    }
    let mornings = (1..history.len()).filter(|at| history[*at].day != history[at - 1].day);
    let days: String = mornings.map(|at| format!("M{} 0V{HEIGHT}", x(at))).collect();
    let day = |status: Option<&Status>| status.map_or(1, |status| status.day);
    let now = readings.last().filter(|last| last.through.end == history.len()).map_or("0", |last| last.text);
    html! {
        figure class={ "chart series-" (series % 4) } {
            figcaption { span.label { (label) } b { (now) } }
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } preserveAspectRatio="none" role="img"
                aria-label={ (label) " has been between " (least) " and " (most) } {
                @if !days.is_empty() { path.days d=(days) {} }
                path.area d={ (line) "V" (y(0)) "H" (x(start)) "z" } {}
                path.line d=(line) {}
                @for Reading { through, text, .. } in readings {
                    rect x=(x(through.start)) width=(x(through.len())) height=(HEIGHT) {
                        title { "From day " (history[through.start].day) ", " (history[through.start].time) ": " (text) }
                    }
                }
            }
            p.axis { span { "Day " (day(history.first())) } span { "Scale " (bottom) " to " (top) } span { "Day " (day(history.last())) } }
        }
    }
}
