//! The sections of a rule file and the fields that each may have.

use crate::diagnostic::Complaint;
use crate::file::{Entry, Value};

/// What a field holds, as far as TOML can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Text,
    Number,
    YesNo,
    /// A formula in quotes, or a plain number or truth.
    Formula,
    /// One text or a list of them.
    Texts,
    Table,
    /// A list of names, or a table of names with what each means.
    Words,
}

pub struct Section {
    pub name: &'static str,
    pub about: &'static str,
    /// Written `[[name.target]]`, as often as needed.
    pub hook: bool,
    fields: &'static [&'static [FieldSpec]],
}

pub type FieldSpec = (&'static str, Holds, &'static str);

use Holds::{Formula, Number, Table, Text, Texts, Words, YesNo};

const ANY: &[FieldSpec] = &[
    ("rule", Texts, "The rules that this carries out."),
    ("with", Texts, "Counts only if these modules are loaded."),
    ("without", Texts, "Counts only if none of these modules is loaded."),
    ("replace", YesNo, "Means to define anew what an earlier file declared under this name."),
    ("off", YesNo, "Takes out what an earlier file declared under this name."),
];
const NAMED: &[FieldSpec] = &[("label", Text, "What people see it called."), ("about", Text, "What it is, in a line.")];
const TYPED: &[FieldSpec] = &[
    ("type", Text, "number, yes-no, duration, time, dice, text, character, or a table's name."),
    ("words", Words, "The words that it may be, in place of a type."),
    ("min", Formula, "Its least value."),
    ("max", Formula, "Its greatest value."),
];
const WHEN: FieldSpec = ("when", Formula, "Counts only while this is true.");
const ORDER: FieldSpec = ("order", Number, "Lower goes first; 0 unless given.");
const DO: FieldSpec = ("do", Text, "Statements, one a line.");
const TAKES: FieldSpec = ("takes", Text, "Parameters: `amount: number, crit: yes-no = no`.");
const EACH: FieldSpec = ("each", Text, "Once for each item: `pool in pools`.");
const SECRET: FieldSpec = ("secret", YesNo, "Players do not see it.");
const HIDDEN: FieldSpec = ("hidden", YesNo, "Not a key: `get` and `set` do not know it.");
const EXAMPLE: FieldSpec = ("example", Formula, "A likely value as it would be typed, for made-up characters.");
const STAT: &[FieldSpec] = &[
    ("start", Formula, "Its value at first; 0, no or none unless given."),
    ("scratch", YesNo, "Not kept between commands."),
    ("flag", Text, "Lets `add` and `edit` set it, by this flag."),
    ("required", YesNo, "`add` must be given its flag."),
    EXAMPLE,
    HIDDEN,
    SECRET,
];
const HOOK: &[FieldSpec] = &[WHEN, DO, ORDER, ("always", YesNo, "On a stat: also after the GM's `set`.")];

const fn section(name: &'static str, about: &'static str, fields: &'static [&'static [FieldSpec]]) -> Section {
    Section { name, about, hook: false, fields }
}

const fn hook(name: &'static str, about: &'static str, fields: &'static [&'static [FieldSpec]]) -> Section {
    Section { name, about, hook: true, fields }
}

pub const HEADER: Section = section(
    "",
    "The top of a rule file.",
    &[&[
        ("format", Number, "The version of the rule language: 1."),
        ("id", Text, "What `--rules` and `--with` call it."),
        ("name", Text, "Its title."),
        ("about", Text, "One line on how it plays."),
        ("kind", Text, "rule-set (the default), module or part."),
        ("credit", Text, "Whose rules these are."),
        ("extends", Texts, "The rule set that it is built on."),
        ("uses", Texts, "Parts that are loaded with it."),
        ("modules", Table, "Optional modules, each true if it starts on."),
        ("needs", Texts, "What must be loaded for this module to work."),
        ("clashes", Texts, "What it cannot be played with."),
        ("set", Table, "Values for the options of the files that it builds on."),
    ]],
);

/// The fields that any row has, beside its table's columns.
pub const ROW: Section = section(
    "row",
    "A row of a table.",
    &[
        ANY,
        NAMED,
        &[
            ("range", Formula, "The numbers for which `lookup` finds it: 4, \"1-3\", \"6 or less\", \"10 or more\"."),
            ("takes", Texts, "As a command, the groups of inputs that it takes."),
        ],
    ],
);

pub const INPUT: Section = section(
    "input",
    "Something typed with a command.",
    &[
        ANY,
        NAMED,
        TYPED,
        &[
            ("for", Texts, "The actions, or groups, that take it."),
            ("flag", Text, "The flag's name, if it is not the input's."),
            ("default", Formula, "Its value when it is not given, as it would be typed."),
            ("required", YesNo, "Must be given."),
            EXAMPLE,
            ("forms", Texts, "Ways to type it: \"{name: name}={max: number}\"."),
            ("usage", Text, "How help writes its forms, if not one after the other."),
            ORDER,
            ("many", YesNo, "With `forms`: may be given again and again, and is a list."),
            ("split", Text, "What stands between several values given at once."),
            ("combine", Text, "What repeated numbers come to: max, min or sum."),
            ("per-character", YesNo, "Takes VALUE for all and NAME=VALUE for one."),
            ("circumstance", YesNo, "The usual camp stores it, and an open rest remembers it."),
            ("away", YesNo, "May name a character who is away."),
            ("suggest", Text, "A table whose rows a form offers for a text."),
            ("rare", YesNo, "Forms fold it away."),
            ("secret", YesNo, "Players are not told what it was."),
            ("section", Text, "The heading that a form puts it under."),
        ],
    ],
);

pub const SECTIONS: &[Section] = &[
    section(
        "rule",
        "A rule in plain words.",
        &[
            ANY,
            &[
                ("title", Text, "A few words."),
                (
                    "text",
                    Text,
                    "What the rule says. {option} stands for an option's value, and {option?a|b} picks words by it.",
                ),
                ("ruling", Text, "What was decided where the source is silent."),
                WHEN,
            ],
        ],
    ),
    section(
        "option",
        "A number or a reading that a table may change.",
        &[
            ANY,
            NAMED,
            TYPED,
            &[
                ("default", Formula, "Its value, as it would be typed."),
                ("ruling", YesNo, "It settles something that the source leaves open."),
                ("party", YesNo, "No character can have a value of their own."),
            ],
        ],
    ),
    section("stat", "Something kept for each character.", &[ANY, NAMED, TYPED, STAT]),
    section("party", "Something kept for the party.", &[ANY, NAMED, TYPED, STAT]),
    section(
        "list",
        "Things that come and go, such as injuries.",
        &[
            ANY,
            NAMED,
            &[
                ("item", Text, "What one of them is called."),
                ("fields", Text, "What each holds: `name: text, days: number = 1`."),
                ("party", YesNo, "The party has one list, in place of one for each character."),
            ],
        ],
    ),
    section(
        "table",
        "Named rows, each written [TABLE.ROW].",
        &[
            ANY,
            NAMED,
            &[
                ("columns", Text, "What each row holds: `days: number = 1, effect: text, finish: steps`."),
                ("die", Text, "What is rolled on it, so that its ranges can be checked: \"2d6\"."),
                ("blanks", Table, "What a handout prints where a row leaves a column out: { days = \"lasting\" }."),
                ("hidden", YesNo, "Handouts leave it out."),
            ],
        ],
    ),
    section(
        "value",
        "A formula with a name.",
        &[
            ANY,
            NAMED,
            &[
                ("is", Formula, "The formula."),
                ("why", Text, "Explains the formula's result."),
                ("type", Text, "Needed only if the formula is a bare word."),
                ("key", Text, "With one parameter: makes it the key KEY:WHAT."),
                ("set", Text, "Statements that make it `new`, for `set`."),
                TAKES,
                HIDDEN,
                SECRET,
            ],
        ],
    ),
    section("step", "Statements with a name.", &[ANY, NAMED, &[TAKES, DO, ("gives", Text, "The type of its result.")]]),
    section(
        "action",
        "A command.",
        &[
            ANY,
            NAMED,
            &[
                DO,
                ("input", Table, "Its own inputs."),
                ("args", Texts, "The inputs that are typed without a flag, in order."),
                ("takes", Texts, "Groups of shared inputs."),
                ("rows", Text, "An input whose every row is a command of its own."),
                ("circumstances", Text, "fresh (the default), kept, stored or cleared."),
                ("optional", YesNo, "No shared input is required here."),
                ("section", Text, "The heading that it is listed under."),
                ("quick", YesNo, "Worth a button of its own."),
                ("player", YesNo, "A player may do it for their own character."),
            ],
        ],
    ),
    INPUT,
    section(
        "timer",
        "Something that falls due.",
        &[
            ANY,
            NAMED,
            &[
                ("at", Formula, "The moment."),
                ("late", YesNo, "Waits until the clock is about to go past the moment."),
                ("text", Text, "What `status` says falls due."),
                EACH,
                WHEN,
                DO,
                ORDER,
                SECRET,
            ],
        ],
    ),
    section(
        "show",
        "Something on a sheet.",
        &[
            ANY,
            NAMED,
            &[
                ("text", Text, "What is shown."),
                ("details", Texts, "Lines under it."),
                ("meter", Texts, "Two formulas for a bar: how much, and of how many."),
                ("tone", Formula, "plain, good, warn or bad."),
                ("column", YesNo, "A column of the party table."),
                ("chart", YesNo, "Its meter is charted over the campaign."),
                ("buttons", Table, "Commands that act on it, each a list of words."),
                EACH,
                WHEN,
                ORDER,
                SECRET,
            ],
        ],
    ),
    hook(
        "change",
        "Changes a value.",
        &[
            ANY,
            &[
                ("to", Formula, "The new value; `it` is the value so far."),
                ("why", Text, "Explains the change."),
                WHEN,
                ORDER,
            ],
        ],
    ),
    hook("before", "Runs before a step or an action.", &[ANY, HOOK]),
    hook("on", "Runs after a step or an action, or when a stat has changed.", &[ANY, HOOK]),
    hook("instead", "Runs in place of a step or an action.", &[ANY, HOOK]),
];

impl Section {
    pub fn fields(&self) -> impl Iterator<Item = &'static FieldSpec> {
        self.fields.iter().copied().flatten()
    }

    pub fn field(&self, name: &str) -> Option<&'static FieldSpec> {
        self.fields().find(|field| field.0 == name)
    }

    pub(crate) fn check<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>, complaints: &mut Vec<Complaint>) {
        for Entry { key, span, node } in entries {
            let Some((_, holds, about)) = self.field(key) else {
                let hint = crate::suggest(key, self.fields().map(|field| field.0));
                complaints.push(span.error(format!("`{}` has no field `{key}`", self.name)).hint(hint));
                continue;
            };
            let texts = node.items().iter().all(|item| item.text().is_some());
            let (fits, wanted) = match holds {
                Text => (node.text().is_some(), "a text in quotes"),
                Number => (matches!(node.value, Value::Number(_)), "a whole number without quotes"),
                YesNo => (matches!(node.value, Value::YesNo(_)), "true or false, without quotes"),
                Formula => {
                    (!matches!(node.value, Value::Array(_) | Value::Table(_)), "one value, or a formula in quotes")
                }
                Texts => (texts, "a text, or a list of texts"),
                Table => (matches!(node.value, Value::Table(_)), "a table"),
                Words => (texts || matches!(node.value, Value::Table(_)), "a list of words"),
            };
            if !fits && self.name.is_empty() && matches!(node.value, Value::Table(_)) {
                let hint = "that word belongs to the top of every rule file: give the table another name";
                complaints.push(span.error(format!("a table cannot be called `{key}`")).hint(hint));
            } else if !fits {
                complaints.push(node.span.error(format!("`{key}` must be {wanted}")).hint(*about));
            }
        }
    }
}
