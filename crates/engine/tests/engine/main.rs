mod fuzz;
mod inputs;
mod language;
mod limits;
mod storage;

use bivouac_engine::{Answer, Call, Outcome, Question, State, Stop};
use bivouac_rulebook::Rulebook;
use bivouac_rules::{Diagnostic, RuleSet, Setup, Source};

fn compile(text: &str) -> Result<RuleSet, Vec<Diagnostic>> {
    let mut library = Rulebook::built_in();
    library.own.insert("ours".to_owned(), Source { name: "ours.toml".to_owned(), text: text.to_owned() });
    bivouac_rules::compile(&Setup::of("ours"), &library)
}

/// Every die shows its highest face, and every choice takes its default.
fn lucky(question: &Question) -> Option<Answer> {
    Some(question.unaided(|sides| sides))
}

/// `action input=value input=value`
fn call(line: &str) -> Call {
    let (args, action): (Vec<_>, Vec<_>) = line.split(' ').partition(|word| word.contains('='));
    let mut call = Call { action: action.join(" "), ..Call::default() };
    for (input, value) in args.iter().filter_map(|arg| arg.split_once('=')) {
        call.args.entry(input.to_owned()).or_default().push(value.to_owned());
    }
    call
}

/// Tom and Ana, under rules that stand on `core` alone.
struct Table {
    rules: RuleSet,
    state: State,
}

impl Table {
    fn new(body: &str) -> Self {
        let rules = Self::rules(body);
        let state = bivouac_engine::adopt(&rules, &State::default(), &mut lucky).unwrap().state;
        let mut table = Self { rules, state };
        table.play("add name=Tom");
        table.play("add name=Ana");
        table
    }

    fn rules(body: &str) -> RuleSet {
        compile(&format!("format = 1\nid = 'ours'\n{body}")).unwrap_or_else(|errors| panic!("{}", errors[0]))
    }

    fn attempt(&self, line: &str) -> Result<Outcome, Stop> {
        bivouac_engine::run(&self.rules, &self.state, &call(line), &mut lucky)
    }

    /// Gives the notes.
    fn play(&mut self, line: &str) -> Vec<String> {
        let outcome = self.attempt(line).unwrap_or_else(|stop| panic!("{line}: {stop}"));
        self.state = outcome.state;
        outcome.notes.iter().map(ToString::to_string).collect()
    }

    fn stop(&self, line: &str) -> String {
        self.attempt(line).unwrap_err().to_string()
    }

    fn get(&self, who: &str, key: &str) -> String {
        bivouac_engine::get(&self.rules, &self.state, who, key).unwrap()
    }
}
