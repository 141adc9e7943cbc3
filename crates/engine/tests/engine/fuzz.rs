//! Mangles the built-in rule files, and warns of, compares and plays whatever still loads. Nothing may panic.
//! `BIVOUAC_FUZZ=100000` runs that many for a longer hunt.

use bivouac_dice::Generator;
use bivouac_engine::{Answer, Asks, Call, Question, State};
use bivouac_rulebook::Rulebook;
use bivouac_rules::{Input, Kind, Library, ModuleKind, RuleSet, Setup, Version};

const SPLINTERS: [&str; 30] = [
    "(",
    ")",
    "{",
    "}",
    "\"",
    "'",
    "\n",
    "    ",
    ".",
    ",",
    ":",
    "=",
    "-",
    "0",
    "-1",
    "1000000",
    "none",
    "never",
    "me",
    "é",
    "—",
    " and ",
    " / ",
    " * 1000000",
    "1d6",
    "0m",
    " for ",
    "not ",
    "[",
    "\r",
];

fn pick<'a, T>(dice: &mut Generator, among: &'a [T]) -> &'a T {
    &among[dice.face(among.len() as u32) as usize - 1]
}

/// Each sound in itself, but bound to be warned of or compared.
const AFTERTHOUGHTS: [&str; 6] = [
    "[rule.idle]\ntext = '{with WORD?here|there}'",
    "[step.idle]\nwith = 'WORD'",
    "[step.idle]",
    "[[on.dawn-breaks]]\nwhen = 'day > 3 and not (day >= 2 or WORD == WORD)'",
    "[[on.dawn-breaks]]\nwhen = 'day < 2 and day * 1000000 > 7 and 5 < day'",
    "[table.idle]\ncolumns = 'WORD: number = 0'\nblanks = { WORD = 'none' }\n[idle.row]",
];

fn mangle(dice: &mut Generator, text: &str) -> String {
    let by_lines = dice.face(3) == 1;
    let is_end = |c: char| if by_lines { c == '\n' } else { !c.is_alphanumeric() && c != '-' };
    let mut pieces: Vec<&str> = text.split_inclusive(is_end).collect();
    let at = dice.face(pieces.len() as u32) as usize - 1;
    let other = if by_lines || dice.face(2) == 1 { *pick(dice, &pieces) } else { *pick(dice, &SPLINTERS) };
    let plain = |word: &'_ str| word.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
    let swapped = format!("{}{}", &other[..plain(other)], &pieces[at][plain(pieces[at])..]);
    match dice.face(6) {
        1 => pieces.insert(at, other),
        2 => _ = pieces.remove(at),
        3 if !by_lines => {
            return format!("{text}\n{}", pick(dice, &AFTERTHOUGHTS).replace("WORD", &other[..plain(other)]));
        }
        _ => pieces[at] = &swapped,
    }
    pieces.concat()
}

fn value(dice: &mut Generator, input: &Input) -> String {
    let plain: &[&str] = match input.kind {
        _ if !input.choices.is_empty() => return pick(dice, &input.choices).name.clone(),
        Kind::YesNo => &["yes"],
        Kind::Number => &["1", "3", "30"],
        Kind::Duration => &["30m", "9h", "2d"],
        Kind::Time => &["22:00"],
        Kind::Character | Kind::Characters => &["Tom", "Ana"],
        _ => &["2", "3d8", "ki", "ki=2/short", "Tom", "hp=0"],
    };
    (*pick(dice, plain)).to_owned()
}

fn play(dice: &mut Generator, rules: &RuleSet) {
    let mut faces = dice.clone();
    let mut answers = |question: &Question| {
        Some(match &question.asks {
            Asks::Roll(roll) => Answer::Faces((0..roll.count).map(|_| faces.face(roll.sides)).collect()),
            Asks::Choice { choices, .. } => Answer::Choice(pick(&mut faces, choices).name.clone()),
        })
    };
    let Ok(mut state) = bivouac_engine::adopt(rules, &State::default(), &mut answers).map(|outcome| outcome.state)
    else {
        return;
    };
    let Some(add) = rules.outline.action("add") else { return };
    for turn in 0..40 {
        let action = if turn < 2 { add } else { pick(dice, &rules.outline.actions) };
        let mut call = Call { action: action.name.clone(), force: dice.face(4) == 1, ..Call::default() };
        for input in &action.inputs {
            let text = match &*input.name {
                "name" if turn < 2 => ["Tom", "Ana"][turn].to_owned(),
                "hit-dice" => "3d8".to_owned(),
                _ if input.required || turn >= 2 && dice.face(8) == 1 => value(dice, input),
                _ => continue,
            };
            call.args.insert(input.name.clone(), vec![text]);
        }
        if let Ok(outcome) = bivouac_engine::run(rules, &state, &call, &mut answers) {
            state = outcome.state;
        }
    }
    _ = bivouac_engine::status(rules, &state);
}

#[test]
fn mangled_rules_are_refused_or_played() {
    let rounds = std::env::var("BIVOUAC_FUZZ").map_or(80, |rounds| rounds.parse().unwrap());
    let built_in = Rulebook::built_in();
    let sets: Vec<_> = built_in.headers().into_iter().filter(|header| header.kind == ModuleKind::RuleSet).collect();
    let sets: Vec<_> =
        sets.iter().map(|set| bivouac_rules::compile(&Setup::of(&set.id), &built_in).unwrap().outline).collect();
    let (mut played, mut warned, mut differed) = (0, 0, 0);
    for round in 0..rounds {
        let mut dice = Generator::new(7, round);
        let set = pick(&mut dice, &sets);
        let (id, mut library) = (&pick(&mut dice, &set.modules).id, built_in.clone());
        let mut source = library.source(id).unwrap();
        source.text = mangle(&mut dice, &source.text);
        library.own.insert(id.clone(), source);
        let setup = Setup::of(&set.header.id);
        let tried = std::panic::catch_unwind(|| try_out(dice, &setup, &built_in, &library));
        if let Some((warnings, differences)) = tried.unwrap_or_else(|_| panic!("round {round} mangled `{id}`")) {
            played += 1;
            warned += u64::from(warnings > 0);
            differed += u64::from(differences > 0);
        }
    }
    let tally = format!("of {rounds}, {played} played, {warned} were warned of and {differed} differed");
    assert!((rounds / 10..rounds * 9 / 10).contains(&played) && warned > 0 && differed > 0, "{tally}");
    println!("{tally}");
}

/// How many warnings and differences the mangled rules have, if they load.
fn try_out(mut dice: Generator, setup: &Setup, sound: &Rulebook, mangled: &Rulebook) -> Option<(usize, usize)> {
    let compiled = bivouac_rules::compile(setup, mangled);
    let told = compiled.as_ref().map_or_else(|errors| errors, |rules| &rules.warnings);
    assert!(told.iter().all(|one| !one.to_string().is_empty()) && (compiled.is_ok() || !told.is_empty()));
    let rules = compiled.ok()?;
    play(&mut dice, &rules);
    let mut sides = [sound, mangled].map(|library| Version { setup, library });
    sides.rotate_left(dice.face(2) as usize);
    Some((rules.warnings.len(), bivouac_rules::differences(sides[0], sides[1]).unwrap().len()))
}
