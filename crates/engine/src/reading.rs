//! Typed text to values, where that takes knowing the campaign.

use bivouac_rules::program::{CHARACTER_LAYOUT, FormPart, LayoutId, PARTY_LAYOUT, Reader, Type};
use bivouac_rules::{literal, suggest};

use crate::{Memory, Stop};

const MAX_TEXT: usize = 200;
const MAX_NAME: usize = 60;

/// Among characters, each with their name and whether they have retired. One who has yields to a namesake.
pub(crate) fn find_named<T: Copy>(name: &str, everyone: &[(T, &str, bool)]) -> Result<T, Stop> {
    let wanted = name.trim().to_lowercase();
    let named = everyone.iter().filter(|(_, name, _)| name.to_lowercase() == wanted);
    named.min_by_key(|(.., retired)| *retired).map(|(who, ..)| *who).ok_or_else(|| {
        let present: Vec<_> = everyone.iter().filter(|(.., retired)| !retired).map(|(_, name, _)| name).collect();
        let has_word = |name: &&&&str| name.split_whitespace().any(|word| word.to_lowercase() == wanted);
        let remedy = match present.iter().find(has_word) {
            Some(whole) => format!("did you mean \"{whole}\"? `rename` can give them a shorter name"),
            None if present.is_empty() => "`add` a character first".to_owned(),
            None if wanted == "party" => "where several can be named, `all` means everyone".to_owned(),
            None => suggest(name, present),
        };
        Stop::BadInput(format!("nobody is called `{name}`: {remedy}"))
    })
}

fn bad<T>(problem: String) -> Result<T, Stop> {
    Err(Stop::BadInput(problem))
}

impl Memory<'_> {
    pub fn find(&self, name: &str) -> Result<i64, Stop> {
        let everyone =
            self.characters().map(|who| (who, self.name(who), self.get(who, self.program.anchors.retired) != 0));
        find_named(name, &everyone.collect::<Vec<_>>())
    }

    pub(crate) fn is_away(&self, character: i64) -> bool {
        self.get(character, self.program.anchors.away) != 0
    }

    pub(crate) fn present(&self, character: i64) -> Result<i64, Stop> {
        let name = self.name(character);
        let reason = match (self.is_away(character), self.get(character, self.program.anchors.retired)) {
            (false, _) => return Ok(character),
            (true, 0) => format!("{name} is away, and nothing concerns them until `back {name}`"),
            (true, _) => format!("{name} has retired; `back {name}` takes them into the party again"),
        };
        Err(Stop::Refused { reason, rule: None, forceable: false })
    }

    /// Names with commas between, `everyone` or `nobody`.
    pub(crate) fn find_all(&self, names: &str) -> Result<Vec<i64>, Stop> {
        let named: Result<Vec<_>, _> =
            names.split(',').filter(|name| !name.trim().is_empty()).map(|name| self.find(name)).collect();
        match (named, names.trim().to_lowercase().as_str()) {
            (Err(_), "everyone" | "all") => Ok(self.characters().filter(|who| !self.is_away(*who)).collect()),
            (Err(_), "nobody" | "none") => Ok(Vec::new()),
            (named, _) => named,
        }
    }

    /// An item is looked for among the `subject`'s own.
    pub(crate) fn read(&mut self, text: &str, reader: Reader, subject: i64) -> Result<i64, Stop> {
        if text.chars().count() > MAX_TEXT {
            return bad(format!(
                "`{}…` is too long: a value has at most {MAX_TEXT} characters",
                text.chars().take(20).collect::<String>()
            ));
        } else if text.contains(char::is_control) {
            return bad(format!(
                "`{}` has a control character in it: type it on one line, in plain letters",
                text.escape_debug()
            ));
        }
        match reader {
            Reader::Name if text.trim().is_empty() => bad("a name is missing: give one".to_owned()),
            Reader::Name => self.intern(&literal::name(text)),
            Reader::NewName => self.new_name(text.trim(), subject),
            Reader::Of(Type::Text | Type::Prose) => self.intern(text.trim()),
            Reader::Of(Type::Record(CHARACTER_LAYOUT)) => self.find(text),
            Reader::Of(Type::Record(layout)) => self.find_item(text, layout, subject),
            Reader::Of(ty) => literal::read(text, ty, &self.program.tables).map_err(Stop::BadInput),
        }
    }

    fn new_name(&mut self, name: &str, subject: i64) -> Result<i64, Stop> {
        let namesake = self
            .find(name)
            .ok()
            .filter(|other| *other != subject && self.get(*other, self.program.anchors.retired) == 0);
        if name.is_empty() || name.chars().count() > MAX_NAME {
            bad(format!("a name has 1 to {MAX_NAME} characters: give a shorter one, or a nickname"))
        } else if name.contains([',', '=', ':']) || name.starts_with('-') {
            bad(format!(
                "`{name}` could not be told apart in a command: leave out any `,`, `=` or `:`, and a leading `-`"
            ))
        } else if name.eq_ignore_ascii_case("party") {
            bad("`party` means the whole party: pick another name".to_owned())
        } else if let Some(other) = namesake {
            bad(format!("{} is in the party already: pick another name, or `edit` them", self.name(other)))
        } else {
            self.intern(name)
        }
    }

    fn find_item(&self, text: &str, layout: LayoutId, subject: i64) -> Result<i64, Stop> {
        let list = &self.program.layouts[layout as usize];
        let (owner, whose) =
            if list.owner == PARTY_LAYOUT { (self.party(), "the party") } else { (subject, self.name(subject)) };
        let named: Vec<_> = self
            .items(owner, layout)
            .map(|item| (item, literal::name(&self.write(item, Type::Record(layout)))))
            .collect();
        let wanted = literal::name(text);
        named.iter().find(|(_, name)| *name == wanted).map(|(item, _)| *item).ok_or_else(|| {
            Stop::BadInput(format!(
                "{whose} has no {} `{text}`: {}",
                list.name,
                suggest(&wanted, named.iter().map(|(_, name)| name))
            ))
        })
    }

    /// The cells that a form fills, or `None` if the text has not its shape.
    pub(crate) fn read_form(
        &mut self,
        text: &str,
        form: &[FormPart],
        subject: i64,
    ) -> Option<Result<Vec<(u32, i64)>, Stop>> {
        let (mut left, mut parts, mut cells) = (text.trim(), Vec::new(), Vec::new());
        for (place, part) in form.iter().enumerate() {
            match (part, form.get(place + 1)) {
                (FormPart::Words(words, cell), _) => {
                    left = left.split_at_checked(words.len()).filter(|(typed, _)| typed.eq_ignore_ascii_case(words))?.1;
                    cells.extend(cell.map(|cell| (cell, 1)));
                }
                (FormPart::Value(reader, cell), next) => {
                    let end = if let Some(FormPart::Words(sign, _)) = next { left.find(sign)? } else { left.len() };
                    parts.push((*reader, *cell, &left[..end]));
                    left = &left[end..];
                }
            }
        }
        let read = |(reader, cell, text): (Reader, u32, &str)| match (reader, self.read(text, reader, subject)?) {
            (Reader::Of(Type::CHARACTER), who) => Ok((cell, self.present(who)?)),
            (_, value) => Ok((cell, value)),
        };
        left.is_empty().then(|| parts.into_iter().map(read).chain(cells.into_iter().map(Ok)).collect())
    }
}
