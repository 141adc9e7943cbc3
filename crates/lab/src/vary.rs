//! Varying one option: over given values, or in search of the one that meets a target.

use bivouac_campaign::{Error, Result};
use bivouac_rules::program::Type;
use bivouac_rules::{Kind, Setting, literal, suggest};

use crate::study::{MAX_RESULTS, no_option};
use crate::trial::Tally;
use crate::{Outcome, Report, Study, Tuned, Variant, Watch};

/// The values that `tune` tries across the whole range, before it closes in.
const FIRST_LOOK: i64 = 5;
/// How many values a sweep takes from a range that gives no step.
const USUAL_POINTS: i64 = 10;

/// A figure of the report, and the mean that is wanted of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub figure: String,
    pub mean: f64,
    is_percentage: bool,
}

impl Target {
    /// Reads `deaths=0.05`, `deaths=1/20` or `wipes=5%`.
    pub fn read(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse::<f64>().ok();
        let read = || {
            let (figure, wanted) = text.split_once('=')?;
            let mean = match (wanted.split_once('/').or(wanted.split_once(" in ")), wanted.trim().strip_suffix('%')) {
                (Some((above, below)), _) => number(above)? / number(below)?,
                (_, Some(percent)) => number(percent)? / 100.0,
                _ => number(wanted)?,
            };
            (mean.is_finite() && mean >= 0.0).then(|| Self {
                figure: literal::name(figure),
                mean,
                is_percentage: wanted.contains('%'),
            })
        };
        let remedy = "write it like deaths=1/20, wipes=5% or days-to-finish=16";
        read().ok_or_else(|| Error::BadInput(format!("`{text}` is not a target: {remedy}")))
    }

    /// The name of the figure that is meant, by its name or its heading.
    fn figure_among(&self, tallies: &[Tally]) -> Result<String> {
        let figure = &self.figure;
        let meant =
            tallies.iter().find(|Tally { row, .. }| row.name == *figure || literal::name(&row.label) == *figure);
        let names =
            |only_shares: bool| tallies.iter().filter(move |one| one.share || !only_shares).map(|one| &*one.row.name);
        match meant {
            Some(tally) if self.is_percentage && !tally.share => Err(Error::BadInput(format!(
                "`{figure}` is counted for each run, so it is no percentage: give a number, or take one of {}",
                Vec::from_iter(names(true)).join(", ")
            ))),
            Some(tally) => Ok(tally.row.name.clone()),
            None => Err(Error::BadInput(format!("there is no figure `{figure}`: {}", suggest(figure, names(false))))),
        }
    }
}

impl Study {
    /// Each variant that has the option, at each of `values`: `1,2,3`, `10..20`, `1h..8h:1h`, or nothing for all of
    /// its words.
    pub fn sweep(&self, option: &str, values: &str, watch: &Watch) -> Result<Report> {
        let mut planned = Vec::new();
        for (variant, setting) in self.having(option)? {
            planned.extend(listed(&setting, values)?.into_iter().map(|value| (variant, value)));
        }
        self.begin(planned.len(), watch)?;
        Ok(self.report(Some(option), self.outcomes_at(option, &planned, watch)?))
    }

    /// Finds the value of an option that comes nearest to a target. `range` is `FROM..TO`, or empty.
    pub fn tune(&self, option: &str, range: &str, target: &Target, watch: &Watch) -> Result<Report> {
        let variants = self.having(option)?;
        self.begin((variants.len() * 2 * FIRST_LOOK as usize).min(MAX_RESULTS), watch)?;
        let mut report = self.report(Some(option), Vec::new());
        for (variant, setting) in variants {
            let rules = self.compile(variant)?;
            let figure = target.figure_among(&self.trial(&rules)?.tallies)?;
            let search = Search { study: self, variant, setting: &setting, figure: &figure, mean: target.mean, watch };
            let (tried, crossed) = match scale_of(&setting) {
                Some(ty) if !range.contains(',') => search.narrow(ty, range)?,
                _ => (search.at_each(&listed(&setting, range)?)?, false),
            };
            let measured = tried.iter().filter_map(|probe| Some((probe.miss?.abs(), &probe.outcome)));
            let nearest = measured.min_by(|one, other| one.0.total_cmp(&other.0));
            let found = nearest.and_then(|(_, outcome)| outcome.value.clone().zip(outcome.estimate(&figure).cloned()));
            let Some((value, reached)) = found else {
                let rules = &variant.label;
                return Err(Error::refusal(format!(
                    "under {rules}, no run has a `{figure}` at any value of `{option}` that was tried: take another range"
                )));
            };
            let met = crossed || (reached.low..=reached.high).contains(&target.mean);
            report.tuned.push(Tuned { rules: variant.label.clone(), figure, target: target.mean, value, reached, met });
            report.results.extend(tried.into_iter().map(|probe| probe.outcome));
        }
        Ok(report)
    }

    fn having(&self, option: &str) -> Result<Vec<(&Variant, Setting)>> {
        let options = self.options()?;
        let own = self.variants.iter().zip(&options).filter_map(|(variant, settings)| {
            Some((variant, settings.iter().find(|setting| setting.name == option)?.clone()))
        });
        match Vec::from_iter(own) {
            none if none.is_empty() => Err(no_option(option, options.iter().flatten().map(|setting| &setting.name))),
            some => Ok(some),
        }
    }

    fn outcomes_at(&self, option: &str, planned: &[(&Variant, String)], watch: &Watch) -> Result<Vec<Outcome>> {
        // A value that the rules do not take is told before any time is spent.
        let compiled = self.on_all_cores(planned, |(variant, value)| self.compile(&variant.at(option, value)))?;
        self.on_all_cores(&Vec::from_iter(planned.iter().zip(&compiled)), |((variant, value), rules)| {
            Ok(Outcome { value: Some(value.clone()), ..self.outcome(variant, rules, watch)? })
        })
    }
}

impl Variant {
    fn at(&self, option: &str, value: &str) -> Self {
        let mut variant = self.clone();
        variant.options.insert(option.to_owned(), value.to_owned());
        variant
    }
}

struct Search<'a> {
    study: &'a Study,
    variant: &'a Variant,
    setting: &'a Setting,
    figure: &'a str,
    mean: f64,
    watch: &'a Watch,
}

struct Probe {
    outcome: Outcome,
    /// How far above the target it came. Absent if no run had the figure, as when none finished.
    miss: Option<f64>,
}

impl Search<'_> {
    fn at_each(&self, values: &[String]) -> Result<Vec<Probe>> {
        let planned = Vec::from_iter(values.iter().map(|value| (self.variant, value.clone())));
        let probe =
            |outcome: Outcome| Probe { miss: outcome.mean.get(self.figure).map(|mean| mean - self.mean), outcome };
        Ok(self.study.outcomes_at(&self.setting.name, &planned, self.watch)?.into_iter().map(probe).collect())
    }

    /// Looks across the range, and then halves the first stretch in which the target is crossed. Every value is tried
    /// on the same dice, which keeps the noise between neighbours small. Also gives whether there was a crossing.
    fn narrow(&self, ty: Type, range: &str) -> Result<(Vec<Probe>, bool)> {
        let (from, to) = if range.trim().is_empty() { self.usual_range(ty)? } else { bounds(range, ty)? };
        let mut tried = std::collections::BTreeMap::new();
        let mut waiting = Vec::from_iter((0..FIRST_LOOK).map(|at| from + (to - from) * at / (FIRST_LOOK - 1)));
        waiting.dedup();
        loop {
            let written = Vec::from_iter(waiting.iter().map(|value| literal::write(*value, ty, &[])));
            tried.extend(waiting.drain(..).zip(self.at_each(&written)?));
            let sides =
                tried.iter().map(|(value, probe): (&i64, &Probe)| (*value, probe.miss.is_none_or(|miss| miss > 0.0)));
            let crossing = sides.clone().zip(sides.skip(1)).find(|(low, high)| low.1 != high.1);
            match crossing.map(|(low, high)| (low.0, high.0)) {
                Some((low, high)) if high - low > 1 => waiting.push(low.midpoint(high)),
                crossing => {
                    let is_real = crossing.is_some_and(|(low, high)| tried[&low].miss.and(tried[&high].miss).is_some());
                    return Ok((tried.into_values().collect(), is_real));
                }
            }
        }
    }

    /// From nothing to three times the present value, or as much of that as the option allows.
    fn usual_range(&self, ty: Type) -> Result<(i64, i64)> {
        let present = read(&self.setting.value, ty)?;
        let allowed = |value: i64| {
            self.study.compile(&self.variant.at(&self.setting.name, &literal::write(value, ty, &[]))).is_ok()
        };
        let furthest = |wanted: i64| {
            let (mut good, mut bad) = (if allowed(wanted) { wanted } else { present }, wanted);
            while good.abs_diff(bad) > 1 {
                let middle = good.midpoint(bad);
                *(if allowed(middle) { &mut good } else { &mut bad }) = middle;
            }
            good
        };
        let widest = if present == 0 { 100 } else { (3 * present).max(10) };
        Ok((furthest(present.min(0)), furthest(widest)))
    }
}

fn scale_of(setting: &Setting) -> Option<Type> {
    match setting.kind {
        Kind::Number => Some(Type::Number),
        Kind::Duration => Some(Type::Duration),
        Kind::Time => Some(Type::Time),
        _ => None,
    }
}

fn read(text: &str, ty: Type) -> Result<i64> {
    literal::read(text, ty, &[]).map_err(Error::BadInput)
}

fn bounds(range: &str, ty: Type) -> Result<(i64, i64)> {
    let wrong = || Error::BadInput(format!("`{range}` is not a range: write it like 10..20 or 1h..8h"));
    let (from, to) = range.split_once("..").ok_or_else(wrong)?;
    let (from, to) = (read(from, ty)?, read(to, ty)?);
    Ok((from.min(to), from.max(to)))
}

fn listed(setting: &Setting, values: &str) -> Result<Vec<String>> {
    let name = &setting.name;
    let listed: Vec<String> = match scale_of(setting) {
        Some(ty) if values.contains("..") => {
            let (range, step) = values.split_once(':').filter(|_| ty != Type::Time).unzip();
            let (from, to) = bounds(range.unwrap_or(values), ty)?;
            let step =
                step.map_or(Ok(((to - from + USUAL_POINTS - 1) / USUAL_POINTS).max(1)), |step| read(step, ty))?;
            if step < 1 || (to - from) / step >= MAX_RESULTS as i64 {
                return Err(Error::BadInput(format!(
                    "`{values}` is more than {MAX_RESULTS} values: take a longer step"
                )));
            }
            let points = (from..to).step_by(step as usize).chain([to]);
            points.map(|value| literal::write(value, ty, &[])).collect()
        }
        _ if values.trim().is_empty() && setting.kind == Kind::YesNo => vec!["no".to_owned(), "yes".to_owned()],
        _ if values.trim().is_empty() => setting.choices.iter().map(|choice| choice.name.clone()).collect(),
        _ => values.split(',').map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned).collect(),
    };
    match listed.is_empty() {
        true => Err(Error::BadInput(format!("say which values of `{name}` to try, such as 1,2,3 or 10..20"))),
        false => Ok(listed),
    }
}
