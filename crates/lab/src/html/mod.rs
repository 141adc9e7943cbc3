//! A report as HTML with charts: a page of its own, or a part of the web table's.

mod chart;

use bivouac_exchange::printable::{prose, standalone};
use maud::{Markup, html};

use crate::{Estimate, Journal, Outcome, Report, Series};

/// Styles everything under `.lab-report`.
pub const STYLE: &str = include_str!("report.css");
const PAGE_STYLE: &str = include_str!("page.css");
/// The figures that head the report.
const MAIN: [&str; 5] = ["deaths", "any-death", "wipes", "turned-back", "days-to-finish"];

impl Report {
    /// A whole page that needs no other file, and no script.
    pub fn page(&self) -> String {
        let (title, body) =
            (format!("{} · Bivouac lab", self.adventure), html! { main { h1 { (self.adventure) } (self.markup()) } });
        standalone(&title, &[PAGE_STYLE, STYLE].concat(), body)
    }

    /// The report without its title.
    pub fn markup(&self) -> Markup {
        let is_main = |figure: &&Estimate| {
            MAIN.contains(&figure.name.as_str()) || self.tuned.iter().any(|tuned| tuned.figure == figure.name)
        };
        let (main, others): (Vec<_>, Vec<_>) = self.figures().into_iter().partition(is_main);
        html! {
            div.lab-report {
                p.quiet { (self.about) " " (self.caption()) "." }
                @for tuned in &self.tuned { p.verdict { (tuned.sentence(self.varied.as_deref().unwrap_or_default())) } }
                @let assumed = self.assumptions();
                @if !assumed.is_empty() { ul.quiet aria-label="Assumed" { @for line in assumed { li { (prose(&line)) "." } } } }
                h2 { "How it ends" }
                p.quiet { "Means for one run and the whole party. ± is the 95% confidence interval." }
                (self.table(&main, "How it ends"))
                details { summary { "More figures" } (self.table(&others, "More figures")) }
                h2 { "Day by day" }
                p.quiet {
                    "As the party makes camp. The line is the mean; the dark band holds half of the runs, and the pale \
                     one nine in ten. A run that has ended stays as it was."
                }
                @for gauge in self.gauges() { (self.charts(gauge)) }
                h2 { "The rules that did most harm" }
                div.lab-cards { @for result in &self.results { (harm(result)) } }
                @if self.results.iter().any(|result| result.typical.is_some()) { h2 { "Two runs to read" } }
                @for result in &self.results {
                    @for (which, run) in [("a typical run", &result.typical), ("the worst run", &result.worst)] {
                        @if let Some(run) = run { (journal(&format!("{}: {which}", result.title()), run)) }
                    }
                }
            }
        }
    }

    fn table(&self, figures: &[&Estimate], label: &str) -> Markup {
        let top = |name: &str| {
            let highest = self.results.iter().filter_map(|result| result.estimate(name)).map(|one| one.high);
            chart::ceiling(highest.fold(0.01, f64::max))
        };
        html! {
            div.lab-scroll tabindex="0" role="group" aria-label=(label) {
                table {
                    thead { tr { th { "Rules" } @for figure in figures { th scope="col" { (figure.label) } } } }
                    tbody {
                        @for result in &self.results {
                            tr {
                                th scope="row" { (result.title()) }
                                @for figure in figures {
                                    td {
                                        @if let Some(one) = result.estimate(&figure.name) {
                                            (one.write(one.mean)) " " small { (one.margin()) }
                                            @if self.results.len() > 1 {
                                                (chart::bar([one.low, one.mean, one.high], top(&one.name)))
                                            }
                                        } @else { "–" }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    /// One gauge under each of the results, all to one scale.
    fn charts(&self, gauge: &Series) -> Markup {
        let each = || self.results.iter().filter_map(|result| Some((result.title(), result.series(&gauge.name)?)));
        let highest = each().flat_map(|(_, series)| &series.days).map(|band| band.p95.max(band.mean));
        let top = if gauge.unit == "%" { 100.0 } else { chart::ceiling(highest.fold(1.0, f64::max)) };
        html! {
            section class=[(self.results.len() == 1).then_some("lab-alone")] data-gauge=(gauge.name) {
                h3 { (gauge.label) " " small { (gauge.about) } }
                div.lab-cards {
                    @for (title, series) in each() {
                        figure {
                            figcaption {
                                span { (title) }
                                @if let Some(last) = series.days.last() { small { "ends at " (series.write(last.mean)) } }
                            }
                            (chart::bands(series, top, &title))
                        }
                    }
                }
            }
        }
    }
}

fn harm(result: &Outcome) -> Markup {
    html! {
        div.harm {
            h3 { (result.title()) }
            @if result.harm.is_empty() { p.quiet { "Nobody died, tired or was injured." } }
            ol { @for harm in &result.harm { li { (harm.title) " " code { (harm.rule) } br; small { (harm.toll()) } } } }
        }
    }
}

fn journal(title: &str, journal: &Journal) -> Markup {
    html! {
        details.lab-run {
            summary { (title) " " small { (journal.toll()) } }
            @for day in &journal.days {
                h3 { (day.title()) }
                ul {
                    @for line in &day.lines {
                        li.warning[line.warning] {
                            small { (line.at) }
                            span { (line.text) @if let Some(rule) = &line.rule { " " code { (rule) } } }
                        }
                    }
                }
            }
        }
    }
}
