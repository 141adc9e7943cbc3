//! Notes and journal entries, as they are told on a terminal.

use bivouac_campaign::{Did, Entry, Receipt, Standing};
use bivouac_engine::{Answer, Note, NoteKind, moment};
use bivouac_rules::literal::capitalised;

use crate::screen::Screen;
use crate::text::{BAD, DIM, NAME, PLAIN, Text, WARN};

/// Notes from a later moment than `since` come under their time.
pub fn notes(screen: &mut Screen, indent: &str, notes: &[Note], mut since: i64) {
    for note in notes {
        if note.at != since {
            screen.line(Text::from(indent) + Text::styled(NAME, &capitalised(&moment(note.at))));
            since = note.at;
        }
        let (mark, style) = match note.kind {
            NoteKind::Assumed => ("~ ", DIM),
            NoteKind::Roll => ("> ", PLAIN),
            NoteKind::Result => ("· ", PLAIN),
            NoteKind::Warning => ("! ", WARN),
            NoteKind::Forced => ("! ", BAD),
        };
        let mut text = Text::styled(style, &note.text);
        if !note.because.is_empty() {
            text = text + Text::dim(&format!(": {}", note.because.join(", ")));
        }
        if note.secret {
            text = text + Text::dim(" (GM only)");
        }
        screen.hanging(Text::from(indent) + Text::styled(style, mark), text);
    }
}

/// `told` are those of its notes that the table has not heard yet.
pub fn receipt(screen: &mut Screen, receipt: &Receipt, told: &[Note]) {
    let (entry, now) = (&receipt.entry, receipt.after.state.now());
    if receipt.did == Did::Played {
        let since = if entry.rewrites() { told.first().map_or(now, |note| note.at) } else { entry.began };
        notes(screen, "", told, since);
    } else {
        let verb = if receipt.did == Did::Undid { "Undid" } else { "Redid" };
        screen.hanging(format!("{verb} entry {}: ", entry.number), Text::bold(&entry.line()));
        notes(screen, "", told, now);
    }
    let rolled = entry.answers.iter().any(|given| matches!(given.answer, Some(Answer::Faces(_))));
    match (receipt.dry_run, receipt.did) {
        (true, Did::Played) if rolled => {
            screen.line(Text::styled(WARN, "Dry run: nothing was saved, and the real one rolls afresh."))
        }
        (true, _) => screen.line(Text::styled(WARN, "Dry run: nothing was saved.")),
        (false, Did::Played) => screen.line(Text::dim(&format!("Entry {}. It is {}.", entry.number, moment(now)))),
        (false, _) => {}
    }
}

/// An entry's number, time and words, with what has become of it.
pub fn heading(screen: &mut Screen, entry: &Entry) {
    let stands = entry.standing == Standing::Played && entry.struck_by.is_none();
    let marks = [
        entry.by.as_ref().map(|by| format!("by {by}")),
        entry.forced.then(|| "forced".to_owned()),
        entry.amended_by.map(|by| format!("amended by {by}")),
        entry.struck_by.map(|by| format!("struck by {by}")),
        (entry.standing != Standing::Played).then(|| "undone".to_owned()),
    ];
    let marks: String = marks.into_iter().flatten().map(|mark| format!(" ({mark})")).collect();
    let lead =
        Text::bold(&format!("{:>4}  ", entry.number)) + Text::styled(NAME, &capitalised(&moment(entry.began))) + "  ";
    let words = if stands { Text::bold(&entry.line()) } else { Text::styled(DIM.strikethrough(), &entry.line()) };
    screen.hanging(lead, words + Text::styled(WARN, &marks));
}

pub fn entry(screen: &mut Screen, entry: &Entry) {
    heading(screen, entry);
    notes(screen, "      ", &entry.notes, entry.began);
}
