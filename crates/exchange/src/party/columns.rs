//! The columns of a party list, and the headings that people give them.

use super::grid::{Row, column_letters};
use crate::{
    Problem,
    fifth::{self, ABILITIES, SKILLS},
    sheet::MAX_NAME_CHARS,
    text::{bare_kebab, kebab},
};
use std::sync::LazyLock;

/// How many rows of titles and remarks may stand above the header.
pub const MAX_ROWS_ABOVE: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Name,
    MaxHp,
    Hp,
    TempHp,
    MaxHpLoss,
    HitDice,
    HitDiceLeft,
    Level,
    Class,
    Con,
    Ac,
    Armour,
    Exhaustion,
    MaxSpirit,
    Slots,
    Pools,
    Items,
    UsesLeft,
    Traits,
    Features,
    Bonuses,
    Save(usize),
    Skill(&'static str),
}

/// Each column with its own heading, then other headings as [`heading_key`] gives them.
pub const HEADINGS: [(Column, &str, &str); 21] = [
    (Column::Name, "Name", "character charactername char charname pc pcname hero adventurer"),
    (Column::MaxHp, "Max HP", "max hpmax totalhp hptotal fullhp mhp"),
    (Column::Hp, "HP", "current currenthp hpcurrent curhp currhp hpnow hpleft presenthp"),
    (Column::TempHp, "Temp HP", "temporaryhp hptemp thp"),
    (Column::MaxHpLoss, "Max HP Loss", ""),
    (Column::HitDice, "Hit Dice", "dice maxhd hdmax totalhd hdtotal"),
    (Column::HitDiceLeft, "Hit Dice Left", "currenthd hdcurrent lefthd diceleft"),
    (Column::Level, "Level", "lvl lv characterlevel totallevel"),
    (Column::Class, "Class", "classes classlevel classandlevel"),
    (Column::Con, "Con", "conscore"),
    (Column::Ac, "AC", "armourclass"),
    (Column::Armour, "Armour", "armourtype armourworn"),
    (Column::Exhaustion, "Exhaustion", "exhaustionlevel exhaustionlevels exh"),
    (Column::MaxSpirit, "Max Spirit", "spiritmax"),
    (Column::Slots, "Slots", "spellslots"),
    (Column::Pools, "Pools", ""),
    (Column::Items, "Item Charges", ""),
    (Column::UsesLeft, "Uses Left", ""),
    (Column::Traits, "Traits", ""),
    (Column::Features, "Features", "feats classfeatures featurestraits featuresandtraits"),
    (Column::Bonuses, "Bonuses", ""),
];

/// Folds away letter case, punctuation and the long forms of words.
fn heading_key(kebab_heading: &str) -> String {
    let short_forms = [
        ("hitpoints", "hp"),
        ("hitpoint", "hp"),
        ("health", "hp"),
        ("maximum", "max"),
        ("hitdice", "hd"),
        ("hitdie", "hd"),
        ("remaining", "left"),
        ("armor", "armour"),
        ("savingthrow", "save"),
    ];
    let abilities = ABILITIES.map(|(short, long)| (long, short));
    let fold = |key: String, (long, short): (&str, &str)| key.replace(long, short);
    short_forms.into_iter().chain(abilities).fold(kebab_heading.replace('-', ""), fold)
}

static KEYS: LazyLock<Vec<(String, Column)>> = LazyLock::new(|| {
    let listed = HEADINGS.into_iter().flat_map(|(column, own, others)| {
        others.split_whitespace().chain([own]).map(move |heading| (heading.to_owned(), column))
    });
    let saves = (0..ABILITIES.len()).map(|ability| (fifth::save_name(ability), Column::Save(ability)));
    let skills = SKILLS.map(|(name, ..)| (name.to_owned(), Column::Skill(name)));
    let all = listed.chain(saves).chain(skills);
    all.map(|(heading, column)| (heading_key(&kebab(&heading)), column)).collect()
});

impl Column {
    pub fn headed(heading: &str) -> Option<Self> {
        let find = |words: String| {
            let key = heading_key(&words);
            KEYS.iter().find(|(known, _)| *known == key).map(|&(_, column)| column)
        };
        // "HP (max)" needs its aside and "Armor Class (AC)" does not; "Con (mod)" is no score.
        let aside_changes_it = heading.to_lowercase().contains("mod");
        find(kebab(heading)).or_else(|| find(bare_kebab(heading)).filter(|_| !aside_changes_it))
    }
}

/// Whether a cell is blank, or a mark for nothing.
pub fn says_nothing(cell: &str) -> bool {
    ["", "-", "–", "—", "n/a", "na", "none", "null"].iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

pub struct Header<'a> {
    pub row: &'a Row,
    /// The columns that were recognised, each with its place.
    pub columns: Vec<(usize, Column)>,
}

impl<'a> Header<'a> {
    /// The header and the rows below it.
    pub fn find(rows: &'a [Row]) -> Option<(Self, &'a [Row])> {
        let mut candidates = rows.iter().take(MAX_ROWS_ABOVE).enumerate();
        candidates.find_map(|(index, row)| Some((Self::of(row)?, &rows[index + 1..])))
    }

    pub fn of(row: &'a Row) -> Option<Self> {
        const LONGEST_HEADING: usize = 80;
        let cells = row.cells.iter().filter(|(_, heading)| heading.len() <= LONGEST_HEADING);
        let columns = cells.filter_map(|(&place, heading)| Some((place, Column::headed(heading)?))).collect();
        let mut header = Self { row, columns };
        header.settle_plain_hp();
        let has = |column| header.place(column).is_some();
        (has(Column::Name) && (has(Column::MaxHp) || has(Column::Hp))).then_some(header)
    }

    /// Beside "Current HP" and no maximum, a plain "HP" is the maximum.
    fn settle_plain_hp(&mut self) {
        let hp_columns = self.columns.iter().filter(|entry| entry.1 == Column::Hp);
        if hp_columns.count() != 2 || self.place(Column::MaxHp).is_some() {
            return;
        }
        let is_plain = |place: &usize| heading_key(&kebab(&self.row.cells[place])) == "hp";
        let mut plain = self.columns.iter_mut().filter(|entry| is_plain(&entry.0));
        if let (Some(entry), None) = (plain.next(), plain.next()) {
            entry.1 = Column::MaxHp;
        }
    }

    pub fn place(&self, column: Column) -> Option<usize> {
        self.columns.iter().find(|entry| entry.1 == column).map(|entry| entry.0)
    }

    /// A cell's text, unless it is blank or a mark for nothing.
    pub fn cell<'r>(&self, row: &'r Row, column: Column) -> Option<&'r str> {
        let text = row.cells.get(&self.place(column)?)?;
        (column == Column::Name || !says_nothing(text)).then_some(text)
    }

    pub fn check_for_repeats(&self) -> Result<(), Problem> {
        // These two only hint at what other columns say outright.
        for &(place, column) in self.columns.iter().filter(|entry| !matches!(entry.1, Column::Class | Column::Features))
        {
            if let Some(first) = self.place(column).filter(|&first| first != place) {
                let fault = format!("this means the same as column {}. Rename one of them", self.label(first));
                return Err(self.fault_at(self.row, place, fault));
            }
        }
        Ok(())
    }

    /// The columns that were not recognised, each as its heading and a row's cell.
    pub fn others(&self, row: &Row) -> Vec<(String, String)> {
        const MOST: usize = 100;
        let unknown = self.row.cells.iter().filter(|(place, _)| self.columns.iter().all(|entry| entry.0 != **place));
        let short = |text: &String| text.chars().take(MAX_NAME_CHARS).collect();
        unknown
            .take(MOST)
            .map(|(place, heading)| (short(heading), row.cells.get(place).cloned().unwrap_or_default()))
            .collect()
    }

    /// Blames a column, or the HP column if the list lacks that one.
    pub fn fault(&self, row: &Row, column: Column, fault: String) -> Problem {
        self.fault_at(row, self.place(column).or(self.place(Column::Hp)).unwrap_or(0), fault)
    }

    pub fn fault_at(&self, row: &Row, place: usize, fault: String) -> Problem {
        Problem::Cell { row: row.number, column: self.label(place), fault }
    }

    fn label(&self, place: usize) -> String {
        match self.row.cells.get(&place) {
            Some(heading) => format!("{} ({heading})", column_letters(place)),
            None => column_letters(place),
        }
    }
}
