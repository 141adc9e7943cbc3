mod agreement;
mod faults;
mod shortcuts;
mod sums;

use bivouac_engine::{Answer, Call, Machine, Question, State};
use bivouac_native::Prepared;
use bivouac_rulebook::Rulebook;
use bivouac_rules::program::FunctionId;
use bivouac_rules::{RuleSet, Setup, Source};

/// Rules that stand on `core` alone.
fn rules(body: &str) -> RuleSet {
    let (mut library, text) = (Rulebook::built_in(), format!("format = 1\nid = 'ours'\n{body}"));
    library.own.insert("ours".to_owned(), Source { name: "ours.toml".to_owned(), text });
    bivouac_rules::compile(&Setup::of("ours"), &library).unwrap_or_else(|errors| panic!("{}", errors[0]))
}

fn ones(question: &Question) -> Option<Answer> {
    Some(question.unaided(|_| 1))
}

fn new_campaign(rules: &RuleSet) -> State {
    bivouac_engine::adopt(rules, &State::default(), &mut ones).unwrap().state
}

fn machine(rules: &RuleSet) -> Machine<'_> {
    Machine::quiet(rules, &new_campaign(rules)).unwrap()
}

fn command(action: &str) -> Call {
    Call { action: action.to_owned(), ..Call::default() }
}

fn function(rules: &RuleSet, name: &str) -> FunctionId {
    rules.program.functions.iter().position(|function| function.name == name).unwrap() as FunctionId
}

fn compiled(prepared: Prepared) -> Prepared {
    assert!(prepared.compile());
    prepared
}
