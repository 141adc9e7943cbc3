//! What the engine relies on in the module `core`.

use super::{Compiler, Symbol};
use crate::diagnostic::{Checked, Complaint};
use crate::program::{Anchors, CHARACTER_LAYOUT, PARTY_LAYOUT, Type};

impl Compiler<'_> {
    pub(super) fn core_cell(&self, name: &str) -> Checked<u32> {
        match self.symbols.get(name) {
            Some(Symbol::Stat(stat)) => Ok(self.stats[*stat].cell),
            _ if self.failed() => Err(Complaint::repeat()),
            _ => Err(lacking(name)),
        }
    }

    /// Finds what the engine relies on in `core`, and checks that no later file has bent it.
    pub(super) fn anchor(&mut self) -> Checked<()> {
        self.place_party()?;
        let (party, character) = (PARTY_LAYOUT, CHARACTER_LAYOUT);
        let needed = [
            ("now", party, Type::Moment),
            ("editing", party, Type::YesNo),
            ("forced", party, Type::YesNo),
            ("total", party, Type::Number),
            ("natural", party, Type::Number),
            ("name", character, Type::Text),
            ("away", character, Type::YesNo),
            ("retired", character, Type::YesNo),
        ];
        let [now, editing, forced, total, natural, name, away, retired] = needed.map(|(name, layout, ty)| {
            self.core_cell(name)?;
            let field = self.program.layouts[layout as usize].field(name).filter(|field| field.ty == ty);
            field.map(|field| field.cell).ok_or_else(|| lacking(name))
        });
        total.and(natural)?;
        let Some(&Type::Row(rolls)) = self.types.get("roll") else { return Err(lacking("roll")) };
        let rules_changed = match self.symbols.get("rules-changed") {
            Some(Symbol::Routine(routine)) if self.routines[*routine].parameters.is_empty() => {
                self.routines[*routine].function
            }
            _ => return Err(lacking("rules-changed")),
        };
        self.partywide.push(rules_changed);
        let rows = &self.tables[rolls as usize].rows;
        let roll_flags = rows.iter().map(|row| (row.flag("gm") || row.flag("secret"), row.flag("secret"))).collect();
        self.outline.rolls = rows.iter().map(|row| row.name.to_owned()).collect();
        let (settle, status) = (self.reserve("the bounds"), self.reserve("the status"));
        self.program.anchors = Anchors {
            party: self.program.anchors.party,
            now: now?,
            editing: editing?,
            forced: forced?,
            name: name?,
            away: away?,
            retired: retired?,
            settle,
            rules_changed,
            status,
            rolls,
            roll_flags,
        };
        Ok(())
    }
}

fn lacking(name: &str) -> Complaint {
    Complaint::of_setup(format!("`{name}` is not as the module `core` declares it"))
        .hint("leave what `core` declares as it is")
}
