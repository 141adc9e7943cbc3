//! Party lists: a header row, and a character in each row below it.

mod cells;
mod classes;
mod columns;
mod grid;
pub(crate) mod own_numbers;
mod row;
mod write;

pub use write::write_party_list;

use crate::{
    Problem, Sheet,
    text::{kebab, quoted},
};
use columns::{Column, Header};
use grid::Row;
use std::collections::HashMap;

const MAX_CHARACTERS: usize = 1000;

pub fn read_text(bytes: &[u8]) -> Result<Vec<Sheet>, Problem> {
    let (text, encoding) = grid::decode(bytes);
    // The separator is the one that makes a header of some row.
    let separator = [b',', b';', b'\t', b'|']
        .into_iter()
        .filter_map(|separator| {
            let mut rows = grid::text_rows(&text, separator).map_while(Result::ok).take(columns::MAX_ROWS_ABOVE);
            let (number, known) = rows.find_map(|row| Some((row.number, Header::of(&row)?.columns.len())))?;
            Some((number, std::cmp::Reverse(known), separator))
        })
        .min()
        .ok_or(Problem::NoHeader)?
        .2;
    let mut party = read_rows(&grid::collect(grid::text_rows(&text, separator))?)?;
    if let Some(encoding) = encoding {
        for sheet in party.iter_mut().filter(|sheet| !sheet.name.is_ascii()) {
            sheet
                .notes
                .push(format!("The file was read as {encoding}. If this name looks wrong, save it as CSV UTF-8."));
        }
    }
    Ok(party)
}

/// Reads the first visible worksheet that holds a list.
pub fn read_workbook(bytes: &[u8]) -> Result<Vec<Sheet>, Problem> {
    let worksheets = grid::worksheets(bytes)?;
    let mut lists = worksheets.iter().filter(|(_, rows)| Header::find(rows).is_some());
    let (_, rows) = lists.next().ok_or(Problem::NoHeader)?;
    let mut party = read_rows(rows)?;
    for (name, _) in lists {
        let note = format!("The worksheet {} was not read. Only the first list is.", quoted(name));
        party[0].notes.push(note);
    }
    Ok(party)
}

/// Never gives an empty party. Notes on the whole file go with its first character.
fn read_rows(rows: &[Row]) -> Result<Vec<Sheet>, Problem> {
    let (header, below) = Header::find(rows).ok_or(Problem::NoHeader)?;
    header.check_for_repeats()?;
    let mut notes = Vec::new();
    let mut party = Vec::new();
    let mut row_of_name = HashMap::new();
    for row in below.iter().filter(|row| row.cells != header.row.cells) {
        if is_aside(&header, row) {
            notes.push(format!("Row {} was taken for a comment or a total.", row.number));
            continue;
        }
        if party.len() == MAX_CHARACTERS {
            return Err(Problem::TooMuch(format!("{MAX_CHARACTERS} characters")));
        }
        let sheet = row::read(&header, row)?;
        if let Some(first) = row_of_name.insert(sheet.name.to_lowercase(), row.number) {
            let fault = format!("{} is already in row {first}. Give each their own name", quoted(&sheet.name));
            return Err(header.fault(row, Column::Name, fault));
        }
        party.push(sheet);
    }
    party.first_mut().ok_or(Problem::NoRows)?.notes.extend(notes);
    Ok(party)
}

fn is_aside(header: &Header, row: &Row) -> bool {
    let first = row.cells.values().next().map_or("", String::as_str);
    let is_total = ["total", "totals", "sum", "average"].contains(&kebab(first).as_str());
    let has_dice = header.cell(row, Column::HitDice).is_some_and(|dice| cells::dice(dice).is_ok());
    (is_total && !has_dice) || ((first.starts_with('#') || first.starts_with("```")) && row.cells.len() == 1)
}
