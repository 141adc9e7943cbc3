//! Makes up commands and answers from what the rules declare.

use std::collections::{BTreeMap, BTreeSet};

use bivouac_campaign::{Campaign, Command, Request, RulesChange, Snapshot, script, words};
use bivouac_dice::Generator;
use bivouac_engine::{Answer, Asks, Call, Question};
use bivouac_rulebook::Rulebook;
use bivouac_rules::{Input, Kind, ModuleKind, Setup};

use super::ids;

const NAMES: [&str; 3] = ["Tom", "Ana", "Bo"];

pub struct Player {
    dice: Generator,
    /// Free text is partly borrowed from the worked examples, by input.
    texts: BTreeMap<String, Vec<String>>,
    modules: Vec<String>,
}

impl Player {
    pub fn new(stream: u64, rules: &str) -> Self {
        let outline = bivouac_rules::compile(&Setup::of(rules), &Rulebook::built_in()).unwrap().outline;
        let mut texts: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (_, cases) in bivouac_rulebook::cases() {
            for line in script::lines(&cases.text).filter_map(|(_, words)| words.ok()) {
                if let Ok(Request { command: Command::Act(calls), .. }) = words::parse(&outline, &line) {
                    for (input, values) in &calls[0].args {
                        texts.entry(format!("{} {input}", calls[0].action)).or_default().extend(values.clone());
                        texts.entry(input.clone()).or_default().extend(values.clone());
                    }
                }
            }
        }
        let texts = texts.into_iter().map(|(input, values)| (input, Vec::from_iter(values))).collect();
        Self { dice: Generator::new(2024, stream), texts, modules: ids(ModuleKind::Module) }
    }

    pub fn request(&mut self, game: &Campaign, now: &Snapshot) -> Request {
        let command = match self.dice.face(60) {
            _ if now.state.characters.len() < NAMES.len() => Command::Act(vec![self.newcomer(now)]),
            1 => Command::Undo,
            2 => Command::Redo,
            3 => Command::Strike { number: self.recent(game) },
            4 => {
                Command::Amend { number: self.recent(game), command: Box::new(Command::Act(vec![self.any_call(now)])) }
            }
            // Seldom, since compiling costs as much as a hundred commands.
            5 if self.one_in(8) => Command::Rules(self.change(now)),
            _ => Command::Act(vec![self.any_call(now)]),
        };
        Request { force: self.one_in(6), ask: self.one_in(2), ..Request::new(command) }
    }

    fn recent(&mut self, game: &Campaign) -> i64 {
        let latest = game.next_undo().unwrap().map_or(1, |entry| entry.number);
        (latest + 1 - i64::from(self.dice.face(8))).max(1)
    }

    fn change(&mut self, now: &Snapshot) -> RulesChange {
        let (module, option) = (self.pick(&self.modules.clone()), self.pick(&now.rules.outline.options));
        let value = match option.kind {
            Kind::YesNo => self.pick(&["yes", "no"]).to_owned(),
            _ if !option.choices.is_empty() => self.pick(&option.choices).name,
            Kind::Number => (self.dice.face(21) - 1).to_string(),
            _ => option.default,
        };
        let only_for = (option.personal && self.one_in(2)).then(|| self.name(now));
        match self.dice.face(4) {
            1 => RulesChange { with: vec![module], ..RulesChange::default() },
            2 => RulesChange { without: vec![module], ..RulesChange::default() },
            _ => RulesChange { set: vec![(option.name, value)], only_for, ..RulesChange::default() },
        }
    }

    fn newcomer(&mut self, now: &Snapshot) -> Call {
        let add = now.rules.outline.action("add").unwrap();
        let mut call = self.call(now, add);
        call.args.insert(add.inputs[0].name.clone(), vec![NAMES[now.state.characters.len()].into()]);
        call
    }

    fn any_call(&mut self, now: &Snapshot) -> Call {
        let actions = &now.rules.outline.actions;
        let (one, other) = (self.one_of(actions), self.one_of(actions));
        // What is done many times an evening is done more often here too.
        let action = if one.quick { one } else { other };
        // Everything costs by the size of the party, and a large one shows nothing new.
        match action.name == "add" && now.state.characters.len() > NAMES.len() {
            true => self.any_call(now),
            false => self.call(now, action),
        }
    }

    fn call(&mut self, now: &Snapshot, action: &bivouac_rules::Action) -> Call {
        let odds = (action.inputs.len() as u32 / 2).max(2);
        let (mut args, mut gap) = (BTreeMap::new(), false);
        for input in &action.inputs {
            if input.required || (!(gap && input.positional) && self.one_in(odds)) {
                args.insert(input.name.clone(), vec![self.value(now, &action.name, input)]);
            } else {
                gap |= input.positional;
            }
        }
        Call { action: action.name.clone(), args, force: false }
    }

    fn value(&mut self, now: &Snapshot, action: &str, input: &Input) -> String {
        let borrowed = self.texts.get(&format!("{action} {}", input.name)).or(self.texts.get(&input.name)).cloned();
        let value = match input.kind {
            Kind::YesNo => return "yes".into(),
            _ if !input.choices.is_empty()
                && (input.kind == Kind::Choice || (!input.form.contains('=') && self.one_in(2))) =>
            {
                self.pick(&input.choices).name
            }
            Kind::Number if self.one_in(25) => self.pick(&["0", "-7", "400", "1000000"]).into(),
            Kind::Number => {
                let most = self.pick(&[3, 3, 12, 50]);
                self.dice.face(most).to_string()
            }
            Kind::Duration => self.pick(&["0m", "1m", "30m", "1h", "90m", "3h", "8h", "10h", "25h", "3d"]).into(),
            Kind::Time => format!("{:02}:{}", self.dice.face(24) - 1, self.pick(&["00", "30"])),
            Kind::Characters if self.one_in(2) => format!("{},{}", self.name(now), self.name(now)),
            Kind::Character | Kind::Characters => self.name(now),
            Kind::Text => match borrowed.filter(|_| self.one_in(2)) {
                Some(texts) => self.pick(&texts),
                None => self.fill(now, input),
            },
            Kind::Choice => String::new(),
        };
        if input.per_character && !value.contains('=') && self.one_in(2) {
            format!("{}={value}", self.name(now))
        } else {
            value
        }
    }

    /// Fills in one of the forms that an input's help shows, such as `NAME=MAX/RECHARGE`.
    fn fill(&mut self, now: &Snapshot, input: &Input) -> String {
        let form = self.pick(&Vec::from_iter(input.form.trim_end_matches(['.', ',', '+']).split('|')));
        let parts = form.split_inclusive(['=', '/']).map(|part| {
            let word = part.trim_end_matches(['=', '/']);
            let filled = match word {
                "WHO" => self.name(now),
                "KEY" => self.pick(&now.rules.outline.keys).name,
                "N" | "MAX" | "DC" | "COUNT" | "LEVEL" | "VALUE" => (self.dice.face(10) - 1).to_string(),
                "DICE" | "REGAIN" => format!("{}d{}", self.dice.face(6), self.pick(&[6, 8, 10])),
                "RECHARGE" => self.pick(&["short", "long", "dawn"]).into(),
                "EVERY" | "AFTER" => self.pick(&["1h", "8h", "2d"]).into(),
                _ if word.chars().all(char::is_lowercase) => word.into(),
                _ if !input.choices.is_empty() => self.pick(&input.choices).name,
                _ => self.pick(&["ki", "slot-1"]).into(),
            };
            filled + &part[word.len()..]
        });
        parts.collect()
    }

    pub fn answer(&mut self, question: &Question) -> Option<Answer> {
        match (&question.asks, self.dice.face(4)) {
            (Asks::Choice { choices, .. }, _) => Some(Answer::Choice(self.pick(choices).name)),
            (Asks::Roll(roll), 1) if roll.dc.is_some() => Some(self.pick(&[Answer::Pass, Answer::Fail])),
            (Asks::Roll(_), 2) => Some(Answer::Total(i64::from(self.dice.face(40)) - 5)),
            (Asks::Roll(_), _) => None,
        }
    }

    fn name(&mut self, now: &Snapshot) -> String {
        now.state.name(self.dice.face(now.state.characters.len() as u32)).unwrap_or("Nobody").to_owned()
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.one_of(items).clone()
    }

    fn one_of<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.dice.face(items.len() as u32) as usize - 1]
    }

    pub fn seed(&mut self) -> u64 {
        self.dice.face(1_000_000).into()
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.dice.face(odds) == 1
    }
}
