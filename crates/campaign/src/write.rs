//! The one write path. A request is first worked out, and then saved, in one transaction.

use bivouac_engine::{NoteKind, PARTY, State};
use rusqlite::{OptionalExtension, Transaction, TransactionBehavior, params};

use crate::answers::Policy;
use crate::compiled::Edition;
use crate::journal::Head;
use crate::play::Play;
use crate::{Campaign, Command, Did, Entry, Error, Receipt, Request, Result, Snapshot, Standing, Start, Terms};
use crate::{asides, difference, remark, words};

/// What a request comes to.
pub(crate) struct Plan {
    pub did: Did,
    pub entry: Entry,
    /// The versions of earlier entries that take the place of the present ones.
    pub rewritten: Vec<Entry>,
}

impl Campaign {
    /// The one write path. With any error, nothing has changed.
    pub fn write(&mut self, request: &Request) -> Result<Receipt> {
        let lock = if request.dry_run { TransactionBehavior::Deferred } else { TransactionBehavior::Immediate };
        let transaction = Transaction::new_unchecked(&self.db, lock)?;
        let Head { seed, revision, terms, state } = self.head()?;
        let before = Snapshot { revision, rules: self.rules(&terms)?, terms, state };
        if let Some((did, entry)) = self.done_before(request)? {
            let notes = if did == Did::Played { entry.notes.clone() } else { Vec::new() };
            return Ok(Receipt {
                did,
                entry,
                notes,
                dry_run: false,
                repeated: true,
                after: before,
                reached: [].into(),
            });
        }
        if request.revision.is_some_and(|seen| seen != revision) {
            return Err(Error::Stale { revision });
        }
        let dice = if request.dry_run && request.other_dice { !seed } else { seed };
        let mut play = Play::new(self, dice, before.clone());
        let plan = play.plan(request)?;
        let Play { now: mut after, fresh, reached, .. } = play;
        let notes = match plan.did {
            Did::Played => plan.entry.notes.clone(),
            Did::Undid | Did::Redid => difference::between(&before, &after),
        };
        if !request.dry_run {
            after.revision = revision.saturating_add(1);
            self.save(seed, &plan, fresh.as_ref(), &after)?;
            if let Some(key) = &request.key {
                let row = params![key, plan.entry.number, serde_json::to_string(&plan.did)?];
                self.db.execute("INSERT INTO receipt VALUES (?1, ?2, ?3)", row)?;
            }
            transaction.commit()?;
        }
        Ok(Receipt {
            did: plan.did,
            entry: plan.entry,
            notes,
            dry_run: request.dry_run,
            repeated: false,
            after,
            reached,
        })
    }

    /// Writes entry 1 into a blank campaign.
    pub(crate) fn begin(&self, start: &Start) -> Result<()> {
        let drawn = || {
            getrandom::u64()
                .map_err(|cause| Error::File(format!("the system gave no random seed ({cause}): add --seed N")))
        };
        let seed = start.seed.map_or_else(drawn, Ok)?;
        let edition = Edition::of(start.rulebook.clone());
        let terms = Terms { edition: edition.id, setup: start.setup.clone(), dormant: Default::default() };
        let now = Snapshot { revision: 1, state: State::default(), rules: edition.compile(&terms.setup)?, terms };
        let mut entry = Entry::begin(1, words::spell_new(&start.setup), Command::New, &now.state);
        let mut play = Play::new(self, seed, now);
        play.entry(&mut entry, Policy::replay(&[], play.generator(1), true))?;
        entry.began = entry.ended;
        let opening = format!("A campaign begins under {}", play.now.rules.outline.header.name);
        entry.notes.insert(0, remark(NoteKind::Result, PARTY, &play.now.state, opening));
        let transaction = self.db.unchecked_transaction()?;
        self.save(seed, &Plan { did: Did::Played, entry, rewritten: Vec::new() }, Some(&edition), &play.now)?;
        Ok(transaction.commit()?)
    }

    fn save(&self, seed: u64, plan: &Plan, fresh: Option<&Edition>, after: &Snapshot) -> Result<()> {
        fresh.map_or(Ok(()), |edition| self.put_edition(edition))?;
        for entry in &plan.rewritten {
            self.swap(plan.entry.number, entry)?;
        }
        if plan.did == Did::Played {
            self.drop_undone()?;
            self.insert(&plan.entry, Some(&after.rules.outline))?;
        } else {
            self.mark(&plan.entry)?;
        }
        self.put_head(seed, after.revision, &after.terms, &after.state)?;
        self.cache(&after.terms, &after.rules)
    }

    fn done_before(&self, request: &Request) -> Result<Option<(Did, Entry)>> {
        let Some(key) = &request.key else { return Ok(None) };
        let row = self.db.query_row("SELECT number, did FROM receipt WHERE key = ?1", [key], |row| row.try_into());
        let Some((number, did)): Option<(i64, String)> = row.optional()? else { return Ok(None) };
        Ok(Some((serde_json::from_str(&did)?, self.entry(number)?)))
    }
}

impl Play<'_> {
    fn plan(&mut self, request: &Request) -> Result<Plan> {
        let campaign = self.campaign;
        asides::check_signs(&self.now, &request.command)?;
        match &request.command {
            Command::New => {
                Err(Error::BadInput("this campaign has begun already: `new` needs a file of its own".into()))
            }
            Command::Undo => {
                self.turn(campaign.next_undo()?.ok_or_else(|| Error::refusal("there is nothing to undo"))?)
            }
            Command::Redo => {
                self.turn(campaign.next_redo()?.ok_or_else(|| Error::refusal("there is nothing to redo"))?)
            }
            Command::Amend { number, command } => self.amend(self.open(request)?, *number, Some(command), request),
            Command::Strike { number } => self.amend(self.open(request)?, *number, None, request),
            Command::Act(_) | Command::Rules(_) => {
                let mut entry = self.open(request)?;
                let policy = Policy::live(request, &self.now, &[], self.generator(entry.number))?;
                self.entry(&mut entry, policy)?;
                Ok(Plan { did: Did::Played, entry, rewritten: Vec::new() })
            }
        }
    }

    fn open(&self, request: &Request) -> Result<Entry> {
        let words = match request.words.is_empty() {
            true => words::spell(&self.now.rules.outline, &request.command),
            false => request.words.clone(),
        };
        let number = self.campaign.last_number()?.saturating_add(1);
        let entry = Entry::begin(number, words, request.command.clone(), &self.now.state);
        Ok(Entry { forced: request.force, by: request.by.clone(), remarks: request.remarks.clone(), ..entry })
    }

    /// Undoes an entry that stands, or redoes one that does not, by its changes alone.
    fn turn(&mut self, mut entry: Entry) -> Result<Plan> {
        let Snapshot { state, terms, rules, .. } = &mut self.now;
        let (did, standing) = if entry.standing == Standing::Played {
            entry.reverse(state, terms);
            (Did::Undid, Standing::Undone)
        } else {
            entry.repeat(state, terms);
            (Did::Redid, Standing::Played)
        };
        entry.standing = standing;
        *rules = self.campaign.rules(terms)?;
        let mut rewritten = Vec::new();
        self.campaign.each_shelved(entry.number, |version| {
            rewritten.push(version);
            Ok(())
        })?;
        Ok(Plan { did, entry, rewritten })
    }
}
