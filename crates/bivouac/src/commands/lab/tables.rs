//! A report in the terminal.

use bivouac_lab::{Estimate, Journal, Outcome, Report, Series};
use bivouac_rules::Setting;

use crate::screen::Screen;
use crate::text::{NAME, PLAIN, Text, WARN};

/// The figures that fit side by side on a narrow screen.
const MAIN: [&str; 4] = ["deaths", "wipes", "turned-back", "days-to-finish"];
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MOST_BARS: usize = 32;
const MOST_HARMS: usize = 3;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Told {
    Typical,
    Worst,
}

pub fn report(screen: &mut Screen, report: &Report, days: bool, told: Option<Told>) {
    screen.hanging("", Text::bold(&report.adventure) + ": " + report.caption());
    report.assumptions().iter().for_each(|line| screen.hanging("", Text::dim(&format!("{line}."))));
    for tuned in &report.tuned {
        heading(screen, &tuned.sentence(report.varied.as_deref().unwrap_or_default()));
    }
    match &report.results[..] {
        [only] => alone(screen, only),
        _ => side_by_side(screen, report),
    }
    harm(screen, report);
    for result in &report.results {
        result.series.iter().filter(|_| days).for_each(|series| day_by_day(screen, result, series));
        match (told, &result.typical, &result.worst) {
            (Some(Told::Typical), Some(run), _) => journal(screen, &format!("A typical run: {}", result.title()), run),
            (Some(Told::Worst), _, Some(run)) => journal(screen, &format!("The worst run: {}", result.title()), run),
            _ => {}
        }
    }
    screen.line("");
    screen.hanging("", Text::dim("Means are for a run and the whole party; ± is the 95% confidence interval."));
}

fn heading(screen: &mut Screen, text: &str) {
    screen.line("");
    screen.hanging("", Text::bold(text));
}

fn estimate(estimate: &Estimate) -> Text {
    Text::from(estimate.write(estimate.mean)) + " " + Text::dim(&estimate.margin())
}

fn alone(screen: &mut Screen, result: &Outcome) {
    heading(screen, &result.title());
    screen.table("  ", result.estimates.iter().map(|one| vec![(&one.label).into(), estimate(one)]).collect());
    heading(screen, "At dusk, from the start to the last day");
    let row = |series: &Series| {
        let last = series.days.last()?;
        let most = format!(" (9 runs in 10: {} to {})", series.write(last.p5), series.write(last.p95));
        Some(vec![
            (&series.label).into(),
            Text::styled(NAME, &bars(series)),
            Text::from(series.write(last.mean)) + Text::dim(&most),
        ])
    };
    screen.table("  ", result.series.iter().filter_map(row).collect());
}

fn bars(series: &Series) -> String {
    let top = if series.unit == "%" { 100.0 } else { series.days.iter().map(|band| band.mean).fold(1.0, f64::max) };
    let stretches = series.days.chunks(series.days.len().div_ceil(MOST_BARS));
    let means = stretches.map(|bands| bands.iter().map(|band| band.mean).sum::<f64>() / bands.len() as f64);
    means.map(|mean| BARS[((mean / top * 7.0).round() as usize).min(7)]).collect()
}

fn side_by_side(screen: &mut Screen, report: &Report) {
    let tuned = |name: &str| report.tuned.iter().any(|tuned| tuned.figure == name);
    let mut figures = report.figures();
    figures.retain(|figure| MAIN.contains(&figure.name.as_str()) || tuned(&figure.name));
    screen.line("");
    grid(screen, report, figures.iter().map(|figure| (&figure.label, &figure.name)), |result, name| {
        result.estimate(name).map(estimate)
    });
    heading(screen, "At dusk on the last day");
    grid(screen, report, report.gauges().into_iter().map(|series| (&series.label, &series.name)), |result, name| {
        result.series(name).and_then(|series| Some(series.write(series.days.last()?.mean).into()))
    });
}

fn grid<'a>(
    screen: &mut Screen,
    report: &Report,
    columns: impl Iterator<Item = (&'a String, &'a String)>,
    cell: impl Fn(&Outcome, &str) -> Option<Text>,
) {
    let (labels, names): (Vec<_>, Vec<_>) = columns.unzip();
    let mut rows = vec![[Text::default()].into_iter().chain(labels.iter().map(|label| Text::dim(label))).collect()];
    for result in &report.results {
        let cells = names.iter().map(|name| cell(result, name).unwrap_or_else(|| Text::dim("-")));
        rows.push([Text::styled(NAME, &result.title())].into_iter().chain(cells).collect());
    }
    screen.table("  ", rows);
}

fn harm(screen: &mut Screen, report: &Report) {
    if report.varied.is_some() || report.results.iter().all(|result| result.harm.is_empty()) {
        return;
    }
    heading(screen, "The rules that did most harm");
    let mut rows = Vec::new();
    let most = if report.results.len() == 1 { usize::MAX } else { MOST_HARMS };
    for result in &report.results {
        rows.extend((report.results.len() > 1).then(|| vec![Text::styled(NAME, &result.title())]));
        let row = |harm: &bivouac_lab::Harm| {
            vec![Text::dim(&format!("  {}", harm.rule)), (&harm.title).into(), harm.toll().into()]
        };
        rows.extend(result.harm.iter().take(most).map(row));
    }
    screen.table("  ", rows);
}

fn day_by_day(screen: &mut Screen, result: &Outcome, series: &Series) {
    heading(screen, &format!("{} at dusk: {}", series.label, result.title()));
    let headings = ["Day", "Mean", "95% sure", "5th", "25th", "Median", "75th", "95th"].map(Text::dim).to_vec();
    let rows = series.days.iter().map(|at| {
        let sure = format!("{} to {}", series.write(at.low), series.write(at.high));
        let bands = [at.p5, at.p25, at.p50, at.p75, at.p95].map(|number| series.write(number));
        [at.day.to_string(), series.write(at.mean), sure].into_iter().chain(bands).map(Text::from).collect()
    });
    screen.table("  ", [headings].into_iter().chain(rows).collect());
}

fn journal(screen: &mut Screen, title: &str, journal: &Journal) {
    heading(screen, &format!("{title} ({})", journal.toll()));
    for day in &journal.days {
        screen.line(Text::styled(NAME, &day.title()));
        for line in &day.lines {
            let rule = line.rule.as_ref().map(|rule| format!(" [{rule}]")).unwrap_or_default();
            let text = Text::styled(if line.warning { WARN } else { PLAIN }, &line.text) + Text::dim(&rule);
            screen.hanging(Text::dim(&format!("  {}  ", line.at)), text);
        }
    }
}

pub fn options(screen: &mut Screen, options: &[Vec<Setting>]) {
    let mut seen = std::collections::BTreeSet::new();
    let distinct = options.iter().flatten().filter(|option| seen.insert(&option.name));
    let row = |option: &Setting| vec![Text::bold(&format!("{}={}", option.name, option.value)), (&option.about).into()];
    screen.table("", distinct.map(row).collect());
}
