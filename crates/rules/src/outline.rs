//! What a rule set declares, as the faces show it: commands, forms, options, tables and rule text.

use serde::{Deserialize, Serialize};

/// The top of one rule file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub id: String,
    pub name: String,
    /// One line on how it plays.
    pub about: String,
    pub kind: ModuleKind,
    /// Whose rule it is.
    pub credit: String,
    /// The rule set, and then the parts, that it is built on.
    pub builds_on: Vec<String>,
    /// The optional modules that it offers, and whether each starts on.
    pub modules: Vec<(String, bool)>,
    pub needs: Vec<String>,
    pub clashes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModuleKind {
    /// Can be played: `new --rules ID`.
    #[default]
    RuleSet,
    /// Can be switched: `--with ID`.
    Module,
    /// Only other files use it.
    Part,
}

/// Everything about a compiled rule set that is not code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// The rule set itself.
    pub header: Header,
    /// Every file that was loaded, in order.
    pub modules: Vec<Header>,
    pub rules: Vec<RuleText>,
    pub options: Vec<Setting>,
    pub actions: Vec<Action>,
    pub tables: Vec<Table>,
    /// The names that `--roll` takes.
    pub rolls: Vec<String>,
    pub keys: Vec<Key>,
}

impl Outline {
    pub fn action(&self, name: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.name == name)
    }
}

/// One rule in plain words, with the table's options filled in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RuleText {
    pub id: String,
    pub module: String,
    pub title: String,
    /// What the source says. Empty if the whole rule is a ruling.
    pub text: String,
    /// What we decided where the source is silent.
    pub ruling: String,
}

/// An option.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub module: String,
    pub about: String,
    pub rule: Option<String>,
    pub ruling: bool,
    pub kind: Kind,
    pub choices: Vec<Choice>,
    pub value: String,
    pub default: String,
    /// Whether one character can have a value of their own.
    pub personal: bool,
}

/// A command: a subcommand of the CLI and a form of the web table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Action {
    /// One or two words, such as `damage` or `rest long`.
    pub name: String,
    pub label: String,
    pub about: String,
    /// The heading that it is listed under, such as "Harm and healing".
    pub section: String,
    /// The rules whose text belongs in its help.
    pub rules: Vec<String>,
    /// Used many times an evening, so worth a button of its own.
    pub quick: bool,
    /// A player may do it, if its first input is their own character and no other.
    pub player: bool,
    /// Positional inputs first, in order.
    pub inputs: Vec<Input>,
}

/// One argument of a command. The engine reads and checks the text typed for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub label: String,
    pub about: String,
    pub kind: Kind,
    pub choices: Vec<Choice>,
    /// How it is typed, for help: `N`, `WHO`, `NAME=MAX/RECHARGE`.
    pub form: String,
    pub positional: bool,
    pub required: bool,
    /// May be given more than once.
    pub many: bool,
    /// Takes `VALUE` for everyone and `NAME=VALUE` for one character.
    pub per_character: bool,
    /// Describes the surroundings: the usual camp stores it, and an open rest remembers it.
    pub circumstance: bool,
    /// Accepted here, but it bears only on a sibling command: forms and help leave it out.
    pub idle: bool,
    /// Seldom needed: forms fold it away.
    pub rare: bool,
    /// Players are not told what it was.
    pub secret: bool,
    /// The heading that a form puts it under, such as "Watches". May be empty.
    pub section: String,
    pub default: Option<String>,
    /// The stat that it sets on a sheet, if it is the flag of one.
    pub stat: Option<String>,
    /// A likely value, for made-up characters.
    pub example: Option<String>,
}

/// The sort of field that fits an input or an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// On an input, a switch that takes no value; the engine is given `yes`.
    YesNo,
    Number,
    Duration,
    Time,
    /// One of `choices`.
    Choice,
    Character,
    /// Names with commas between.
    Characters,
    /// Anything else; `choices` are then suggestions.
    Text,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Choice {
    pub name: String,
    pub label: String,
    /// What qualifies.
    pub about: String,
}

/// A table as a handout prints it. Columns that hold steps are left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    pub label: String,
    pub module: String,
    pub columns: Vec<String>,
    pub rows: Vec<(Choice, Vec<String>)>,
}

/// Something that `get` reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Key {
    pub name: String,
    pub label: String,
    pub of_party: bool,
    /// Written `name:WHAT`.
    pub keyed: bool,
    pub settable: bool,
    /// Only the GM may see it.
    pub secret: bool,
}
