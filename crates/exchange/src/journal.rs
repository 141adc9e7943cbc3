//! The journal as a recap for the table, and as a spreadsheet for the GM.

use bivouac_campaign::{Campaign, Command, Entry, Result, Snapshot, Standing, day_of};
use bivouac_engine::{Note, NoteKind, PARTY};
use bivouac_rules::literal;
use bivouac_rules::program::Type;

use crate::markdown::{literal as text, prose};
use crate::safe_csv::SafeCsv;

fn time(at: i64) -> String {
    literal::write(at, Type::Time, &[])
}

/// What stands, as the players may know it. What was typed is left out, since an input can be secret.
pub(crate) fn recap(title: &str, campaign: &Campaign) -> Result<String> {
    let now = campaign.snapshot()?;
    let mut recap = format!("# {}\n", text(title));
    let mut day = None;
    campaign.each_entry(|entry| {
        let told = |note: &&Note| !note.secret && matches!(note.kind, NoteKind::Result | NoteKind::Warning);
        let mut moment = None;
        for note in entry.notes.iter().filter(|_| entry.counts()).filter(told) {
            if day.replace(day_of(note.at)) != Some(day_of(note.at)) {
                recap += &format!("\n## Day {}\n", day_of(note.at));
            }
            if moment.replace(note.at) != Some(note.at) {
                recap += &format!("\n**{}, {}**\n\n", time(note.at), text(label(&now, &entry)));
            }
            recap += &format!("- {}\n", prose(&note.to_string()));
        }
        Ok(())
    })?;
    Ok(recap)
}

fn label<'a>(now: &'a Snapshot, entry: &'a Entry) -> &'a str {
    match &entry.command {
        Command::Act(calls) => {
            let name = calls.first().map_or("", |call| &call.action);
            now.rules.outline.action(name).map_or(name, |action| &action.label)
        }
        Command::New => "The beginning",
        _ => "The rules change",
    }
}

/// A row for each note, and one for an entry that has none.
pub(crate) fn csv(campaign: &Campaign) -> Result<Vec<u8>> {
    let (now, mut csv) = (campaign.snapshot()?, SafeCsv::new());
    csv.row(["Entry", "Standing", "Command", "By", "Day", "Time", "Who", "Kind", "What", "Why", "Rule", "Secret"]);
    campaign.each_entry(|entry| {
        let standing = match entry.standing {
            Standing::Played if entry.struck_by.is_some() => "struck",
            Standing::Played if entry.amended_by.is_some() => "amended",
            Standing::Played => "played",
            Standing::Undone | Standing::Dropped => "undone",
        };
        let notes = entry.notes.iter().map(Some).chain(entry.notes.is_empty().then_some(None));
        for note in notes {
            let (at, by) = (note.map_or(entry.began, |note| note.at), entry.by.clone().unwrap_or_default());
            let lead = [entry.number.to_string(), standing.into(), entry.line(), by, day_of(at).to_string(), time(at)];
            csv.row(lead.into_iter().chain(note.map(|note| cells(&now, note)).unwrap_or_default()));
        }
        Ok(())
    })?;
    Ok(csv.finish())
}

fn cells(now: &Snapshot, note: &Note) -> [String; 6] {
    [
        now.state.name(note.who).filter(|_| note.who != PARTY).unwrap_or_default().to_owned(),
        format!("{:?}", note.kind).to_lowercase(),
        note.text.clone(),
        note.because.join(", "),
        note.rule.clone().unwrap_or_default(),
        if note.secret { "yes" } else { "no" }.to_owned(),
    ]
}
