//! Which modules and options go together.

use bivouac_rules::{ModuleKind, Setup, compile};

use crate::{library, told};

fn setup(rules: &str, with: &[&str]) -> Setup {
    Setup { with: with.iter().map(|id| (*id).to_owned()).collect(), ..Setup::of(rules) }
}

fn module(id: &str, body: &str) -> String {
    format!("format = 1\nid = \"{id}\"\nkind = \"module\"\n{body}")
}

#[test]
fn every_built_in_rule_set_loads_without_a_warning() {
    let library = library(&[]);
    for header in library.headers().iter().filter(|header| header.kind == ModuleKind::RuleSet) {
        assert_eq!(told(compile(&Setup::of(&header.id), &library)), "", "{}", header.id);
    }
}

#[test]
fn words_follow_the_files_that_are_loaded() {
    let ours = module(
        "ours",
        r#"
        rule.nap.text = "A nap heals{with gritty?, slowly}{with epic? at once| in time}."
        option.nap = { rule = "nap", default = 1 }
        table.bed = { columns = "nights: number = 0, price: number = 2", blanks = { nights = "any" } }
        bed = { straw = {}, inn = { nights = 3 } }
        "#,
    );
    let outline = |with| compile(&setup("srd-2014", with), &library(&[("ours", &ours)])).unwrap().outline;
    let nap = |with| outline(with).rules.into_iter().find(|rule| rule.id == "nap").unwrap().text;
    assert_eq!([nap(&["ours"]), nap(&["ours", "gritty"])], ["A nap heals in time.", "A nap heals, slowly in time."]);
    let beds = outline(&["ours"]).tables.into_iter().find(|table| table.name == "bed").unwrap().rows;
    assert_eq!(Vec::from_iter(beds.into_iter().map(|(_, cells)| cells)), [["any", "2"], ["3", "2"]]);
}

#[test]
fn a_mix_that_cannot_work_says_why() {
    let library = library(&[]);
    let meals_alone = Setup { without: vec!["injuries".to_owned()], ..Setup::of("adventurers-fatigue") };
    for (setup, reason) in [
        (setup("srd-2014", &["epic", "gritty"]), "`epic` cannot be played with `gritty`"),
        (setup("realm-of-strife", &["injuries"]), "`injuries` works only with `d20`"),
        (meals_alone, "`meals` works only with `injuries`"),
        (setup("srd-2014", &["grity"]), "did you mean `gritty`"),
        (setup("srd-2014", &["rally"]), "`rally` is not a module"),
        (setup("gritty", &[]), "not a whole rule set"),
    ] {
        let told = told(compile(&setup, &library));
        assert!(told.contains(reason), "{told}");
    }
}

#[test]
fn modules_that_settle_the_same_thing_clash_unless_one_needs_the_other() {
    for body in [
        "[set]\nshort-rest-length = 'Nh'",
        "[value.dice-back]\nreplace = true\nis = N",
        "[[instead.spend-die]]\ndo = 'hp += N'",
    ] {
        let first = module("first", &format!("needs = ['d20']\n{}", body.replace('N', "2")));
        for (needs, clashes) in [("['d20']", true), ("['first']", false)] {
            let second = module("second", &format!("needs = {needs}\n{}", body.replace('N', "3")));
            let told = told(compile(
                &setup("srd-2014", &["second", "first"]),
                &library(&[("first", &first), ("second", &second)]),
            ));
            assert_eq!(told.contains("`first` and `second` both settle"), clashes, "{body}: {told}");
            assert_eq!(told.is_empty(), !clashes, "{told}");
        }
    }
}

#[test]
fn files_that_build_on_each_other_are_refused() {
    let files = [("a", "format = 1\nid = 'a'\nextends = 'b'"), ("b", "format = 1\nid = 'b'\nextends = 'a'")];
    assert!(told(compile(&Setup::of("a"), &library(&files))).contains("`a` is built on itself"));
}

#[test]
fn an_option_must_exist_and_fit_but_may_wait_for_its_module() {
    let with = |name: &str, value: &str| {
        let setup = Setup { options: [(name.to_owned(), value.to_owned())].into(), ..Setup::of("srd-2014") };
        told(compile(&setup, &library(&[])))
    };
    assert!(with("dise", "table").contains("did you mean `dice`"));
    assert!(with("dice", "tabel").contains("did you mean `table`"));
    assert!(with("short-rest-length", "0m").contains("the least is 1m"));
    assert_eq!(with("tending-dc", "12"), "");
}

#[test]
fn a_rules_text_follows_its_options() {
    let text = |value: &str| {
        let options = [("failure-is-final".to_owned(), value.to_owned())].into();
        let rules = compile(&Setup { options, ..Setup::of("reluria") }, &library(&[])).unwrap();
        rules.outline.rules.into_iter().find(|rule| rule.id == "LM7").unwrap().ruling
    };
    assert!(text("yes").contains("the soul is lost") && text("no").ends_with("ritual another can be tried."));
}
