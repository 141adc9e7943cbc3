//! What a study found. As JSON, this is the output of `simulate`.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub adventure: String,
    pub about: String,
    pub party: String,
    pub seed: u64,
    /// The option that differs between the results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub varied: Option<String>,
    /// What `tune` found, for each rule set.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tuned: Vec<Tuned>,
    pub results: Vec<Outcome>,
}

/// All the runs under one variant.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    pub rules: String,
    /// The value of the option that was varied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    pub runs: u64,
    /// For a run and the whole party.
    pub mean: BTreeMap<String, f64>,
    pub estimates: Vec<Estimate>,
    pub series: Vec<Series>,
    pub harm: Vec<Harm>,
    pub assumed: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub typical: Option<Journal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst: Option<Journal>,
}

/// A mean, and where the true one lies with 95% confidence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub name: String,
    pub label: String,
    /// It is a share of the runs.
    pub share: bool,
    /// How many runs it is the mean of.
    pub runs: u64,
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

/// One figure, at the start (day 0) and at dusk on each day of the adventure.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Series {
    pub name: String,
    pub label: String,
    pub about: String,
    pub unit: String,
    pub days: Vec<Band>,
}

/// The mean with its 95% confidence interval, and percentiles of the runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Band {
    pub day: usize,
    pub mean: f64,
    pub low: f64,
    pub high: f64,
    pub p5: f64,
    pub p25: f64,
    pub p50: f64,
    pub p75: f64,
    pub p95: f64,
}

/// What one rule brought about, in a mean run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Harm {
    pub rule: String,
    pub title: String,
    pub deaths: f64,
    pub exhaustion: f64,
    pub injuries: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Journal {
    pub run: u64,
    pub totals: BTreeMap<String, i64>,
    pub days: Vec<JournalDay>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct JournalDay {
    /// Of the adventure. The clock may be further on.
    pub day: usize,
    pub name: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    pub at: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    pub warning: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tuned {
    pub rules: String,
    pub figure: String,
    pub target: f64,
    /// The value that came nearest, and what it gave.
    pub value: String,
    pub reached: Estimate,
    /// Otherwise the target lies beyond every value that was tried.
    pub met: bool,
}

impl Outcome {
    pub fn title(&self) -> String {
        self.value.as_ref().map_or_else(|| self.rules.clone(), |value| format!("{} at {value}", self.rules))
    }

    pub fn estimate(&self, name: &str) -> Option<&Estimate> {
        self.estimates.iter().find(|estimate| estimate.name == name)
    }

    pub fn series(&self, name: &str) -> Option<&Series> {
        self.series.iter().find(|series| series.name == name)
    }
}

impl Report {
    /// One of each figure that any result has.
    pub fn figures(&self) -> Vec<&Estimate> {
        distinct(self.results.iter().flat_map(|result| &result.estimates), |estimate| &estimate.name)
    }

    /// One of each series that any result has.
    pub fn gauges(&self) -> Vec<&Series> {
        distinct(self.results.iter().flat_map(|result| &result.series), |series| &series.name)
    }

    /// What was simulated, in a line.
    pub fn caption(&self) -> String {
        let runs = self.results.first().map_or(0, |result| result.runs);
        let varied = self.varied.as_ref().map(|option| format!(", varying {option}")).unwrap_or_default();
        let each = if self.results.len() > 1 { " each" } else { "" };
        format!("{runs} run{}{each}{varied}, seed {}, with {}", if runs == 1 { "" } else { "s" }, self.seed, self.party)
    }

    /// Everything that was assumed, once, with the rule sets that it holds for unless that is all of them.
    pub fn assumptions(&self) -> Vec<String> {
        let told = |line: &String| {
            let under: Vec<_> = self.results.iter().filter(|result| result.assumed.contains(line)).collect();
            let names = distinct(under.iter().map(|result| &result.rules), |rules| rules);
            match under.len() == self.results.len() {
                true => line.clone(),
                false => format!("{line} ({})", Vec::from_iter(names.into_iter().cloned()).join(", ")),
            }
        };
        distinct(self.results.iter().flat_map(|result| &result.assumed), |line| line).into_iter().map(told).collect()
    }
}

impl Estimate {
    /// A number of this figure's sort, as it is shown.
    pub fn write(&self, number: f64) -> String {
        if self.share { format!("{}%", rounded(number * 100.0)) } else { rounded(number) }
    }

    /// The longer side of the interval, or both of its ends where that would reach past what is possible.
    pub fn margin(&self) -> String {
        let (scale, unit) = if self.share { (100.0, "%") } else { (1.0, "") };
        let [low, mean, high] = [self.low, self.mean, self.high].map(|number| number * scale);
        let margin = (high - mean).max(mean - low);
        let places = if margin > 0.0 { (-margin.log10().floor()).clamp(0.0, 6.0) as usize } else { 0 };
        if self.runs == 1 {
            "(one run)".to_owned()
        } else if margin > mean || self.share && mean + margin > scale {
            format!("({} to {high:.places$}{unit})", if low > 0.0 { format!("{low:.places$}") } else { "0".to_owned() })
        } else {
            format!("±{margin:.places$}")
        }
    }
}

impl Series {
    pub fn write(&self, number: f64) -> String {
        format!("{}{}", rounded(number), self.unit)
    }
}

impl Harm {
    /// "deaths 0.12, exhaustion 3.4"
    pub fn toll(&self) -> String {
        let kinds = [(self.deaths, "deaths"), (self.exhaustion, "exhaustion"), (self.injuries, "injuries")];
        let told =
            kinds.iter().filter(|(mean, _)| *mean > 0.0).map(|(mean, what)| format!("{what} {}", rounded(*mean)));
        told.collect::<Vec<_>>().join(", ")
    }
}

impl Journal {
    /// "deaths 2, falls 5, days 14"
    pub fn toll(&self) -> String {
        let total = |name: &str| self.totals.get(name).copied().unwrap_or_default();
        format!("deaths {}, falls {}, days {}", total("deaths"), total("downs"), total("days"))
    }
}

impl JournalDay {
    pub fn title(&self) -> String {
        if self.name.is_empty() { format!("Day {}", self.day) } else { format!("Day {}: {}", self.day, self.name) }
    }
}

impl Tuned {
    pub fn sentence(&self, option: &str) -> String {
        let Self { rules, figure, value, reached, .. } = self;
        let gives = format!("{option}={value} gives {figure} {} {}", reached.write(reached.mean), reached.margin());
        match self.met {
            true => format!("Under {rules}, {gives}, the nearest to {}.", reached.write(self.target)),
            false => format!("Under {rules}, no value tried reaches {}: at best, {gives}.", reached.write(self.target)),
        }
    }
}

/// To two significant digits below 1, and to three above.
pub fn rounded(number: f64) -> String {
    let digits = if number.abs() < 1.0 { 1.0 } else { 2.0 };
    let places = if number == 0.0 { 0 } else { (digits - number.abs().log10().floor()).clamp(0.0, 7.0) as usize };
    let text = format!("{number:.places$}");
    if places == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

fn distinct<'a, T>(items: impl Iterator<Item = &'a T>, name: impl Fn(&'a T) -> &'a String) -> Vec<&'a T> {
    let mut seen = std::collections::BTreeSet::new();
    items.filter(|item| seen.insert(name(item))).collect()
}
