//! Who goes on the adventure.

use bivouac_campaign::{Error, Result, Snapshot};
use bivouac_engine::{Answer, Call, Question, Sheet, Shown, State, Stop, Tone, adopt, run, status};
use bivouac_rules::RuleSet;

pub const MAX_LEVEL: u32 = 20;

#[derive(Clone, Debug)]
pub enum Party {
    /// A campaign's, as it stands, and its names with what ails them.
    Own(State, String),
    /// A fighter, a cleric, a rogue and a wizard of this level.
    ReadyMade(u32),
}

/// A full caster's spell slots at each level.
const SLOTS: [&str; MAX_LEVEL as usize] = [
    "2",
    "3",
    "4,2",
    "4,3",
    "4,3,2",
    "4,3,3",
    "4,3,3,1",
    "4,3,3,2",
    "4,3,3,3,1",
    "4,3,3,3,2",
    "4,3,3,3,2,1",
    "4,3,3,3,2,1",
    "4,3,3,3,2,1,1",
    "4,3,3,3,2,1,1",
    "4,3,3,3,2,1,1,1",
    "4,3,3,3,2,1,1,1",
    "4,3,3,3,2,1,1,1,1",
    "4,3,3,3,3,1,1,1,1",
    "4,3,3,3,3,2,1,1,1",
    "4,3,3,3,3,2,2,1,1",
];

impl Party {
    pub(crate) fn own(now: Snapshot) -> Result<Self> {
        let sheets = status(&now.rules, &now.state)?.characters;
        let roll_call: Vec<_> = sheets.iter().filter(|sheet| !sheet.retired).map(introduce).collect();
        Ok(Self::Own(now.state, roll_call.join(", ")))
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Own(_, roll_call) => format!("the campaign's party as it stands: {roll_call}"),
            Self::ReadyMade(level) => format!("a ready-made party of level {level}"),
        }
    }

    pub(crate) fn under(&self, rules: &RuleSet) -> Result<State> {
        match self {
            Self::Own(state, _) => Ok(adopt(rules, state, &mut middling)?.state),
            Self::ReadyMade(level @ 1..=MAX_LEVEL) => ready_made(rules, *level),
            Self::ReadyMade(level) => {
                Err(Error::BadInput(format!("there is no ready-made party of level {level}: take 1 to {MAX_LEVEL}")))
            }
        }
    }
}

/// "Lyra (HP 5/27)"
fn introduce(sheet: &Sheet) -> String {
    let worrying = sheet.shown.iter().filter(|shown| !shown.secret && matches!(shown.tone, Tone::Warn | Tone::Bad));
    let told =
        |shown: &Shown| if shown.column { format!("{} {}", shown.label, shown.text) } else { shown.text.clone() };
    match Vec::from_iter(worrying.map(told)) {
        _ if sheet.away => format!("{} (away, so left behind)", sheet.name),
        troubles if troubles.is_empty() => sheet.name.clone(),
        troubles => format!("{} ({})", sheet.name, troubles.join("; ")),
    }
}

fn ready_made(rules: &RuleSet, level: u32) -> Result<State> {
    let mut state = adopt(rules, &State::default(), &mut middling)?.state;
    let add = rules.outline.action("add");
    for sheet in sheets(level) {
        let mut call = Call { action: "add".to_owned(), ..Call::default() };
        // Each rule set takes what its sheets have room for.
        for (flag, value) in sheet {
            if add.is_some_and(|add| add.inputs.iter().any(|input| input.name == flag)) {
                call.args.entry(flag.to_owned()).or_default().push(value);
            }
        }
        let unfit = |stop: Stop| {
            let remedy = "Start a campaign with these rules and `add` your own characters";
            Error::BadInput(format!("the ready-made party does not fit {}: {stop}. {remedy}", rules.outline.header.id))
        };
        state = run(rules, &state, &call, &mut middling).map_err(unfit)?.state;
    }
    Ok(state)
}

fn sheets(level: u32) -> [Vec<(&'static str, String)>; 4] {
    let proficiency = 2 + (level - 1) / 4;
    let body = |name: &str, die: u32, con: u32, ac: u32| {
        vec![
            ("name", name.to_owned()),
            ("max-hp", (die + (level - 1) * (die / 2 + 1) + level * con).to_string()),
            ("hit-dice", format!("{level}d{die}")),
            ("con", (10 + 2 * con).to_string()),
            ("ac", (ac + (level - 1) / 5).to_string()),
        ]
    };
    let trained = |check: &str, ability: u32| ("bonus", format!("{check}={}", ability + proficiency));
    let magic = || vec![("slots", SLOTS[level as usize - 1].to_owned()), ("max-spirit", (9 * level).to_string())];
    let feature = |name: &str| ("pool", format!("{name}=1/short"));
    [
        [body("Fighter", 10, 3, 18), vec![trained("con-save", 3), trained("survival", 1), feature("action-surge")]]
            .concat(),
        [body("Cleric", 8, 2, 18), magic(), vec![trained("medicine", 3), trained("religion", 0)]].concat(),
        [body("Rogue", 8, 2, 16), vec![trained("dex-save", 4)]].concat(),
        [body("Wizard", 6, 2, 15), magic(), vec![trained("religion", 4)]].concat(),
    ]
}

/// Getting ready is the same for every run, so what little it rolls comes out average.
fn middling(question: &Question) -> Option<Answer> {
    Some(question.unaided(|sides| sides.div_ceil(2)))
}
