//! One open campaign: every write goes through here, and every screen follows its view.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bivouac_campaign::{Campaign, Did, Error, Receipt, Request, Result, Snapshot, read_answer};
use tokio::sync::watch;

use crate::pending::{self, Pending};
use crate::problem::{Problem, Reply};
use crate::sight::{Thing, Viewer};
use crate::simulation::Simulation;
use crate::view::{Recent, View};
use crate::{links, lock};

/// How soon a command given in a terminal reaches the screens.
const POLL: Duration = Duration::from_millis(100);
const MOST_PENDING: usize = 32;
const KEPT_PENDING: &str = "web-pending";
const KEPT_IDENTITY: &str = "web-identity";

pub struct Table {
    pub name: String,
    pub path: PathBuf,
    /// `None` once it is closed.
    campaign: Mutex<Option<Campaign>>,
    views: watch::Sender<Arc<View>>,
    /// Ticks when a link is revoked, or the table closed.
    revocations: watch::Sender<()>,
    /// How many live screens each viewer has open.
    pub screens: Mutex<HashMap<Viewer, usize>>,
    /// The latest simulation, running or done. The next cancels it.
    pub lab: Mutex<Option<Arc<Simulation>>>,
}

/// What became of a write.
pub enum Progress {
    Done(Box<Receipt>),
    Waiting,
}

/// Brings the waiting commands up to this snapshot, and stores them.
fn view_of(campaign: &mut Campaign, snapshot: Snapshot, recent: Recent, mut pending: Vec<Pending>) -> Result<View> {
    if !pending.is_empty() {
        pending.retain_mut(|one| one.follow(campaign, &snapshot));
        keep(campaign, &pending)?;
    }
    Ok(View::new(snapshot, recent, pending))
}

fn keep(campaign: &Campaign, pending: &[Pending]) -> Result<()> {
    let text = if pending.is_empty() { None } else { Some(serde_json::to_string(pending)?) };
    campaign.keep(KEPT_PENDING, text.as_deref())
}

impl Table {
    pub fn open(name: &str, path: PathBuf) -> Result<Arc<Self>> {
        let mut campaign = Campaign::open(&path)?;
        // A question that another release left unanswered is not worth refusing the campaign for.
        let pending = campaign.kept(KEPT_PENDING)?.and_then(|text| serde_json::from_str(&text).ok());
        let (snapshot, recent) = (campaign.snapshot()?, Recent::read(&campaign)?);
        let view = view_of(&mut campaign, snapshot, recent, pending.unwrap_or_default())?;
        let table = Arc::new(Self {
            name: name.to_owned(),
            path,
            campaign: Mutex::new(Some(campaign)),
            views: watch::Sender::new(Arc::new(view)),
            revocations: watch::Sender::new(()),
            screens: Mutex::default(),
            lab: Mutex::default(),
        });
        let watched = Arc::downgrade(&table);
        tokio::spawn(async move {
            while let Some(table) = watched.upgrade() {
                if table.views.receiver_count() > 0 {
                    // A failure is reported to the next request, which meets it too.
                    let _ = table.view();
                }
                drop(table);
                tokio::time::sleep(POLL).await;
            }
        });
        Ok(table)
    }

    /// The campaign as it stands, whichever program last wrote to it.
    pub fn view(&self) -> Reply<Arc<View>> {
        self.with(|_, view| Ok(view))
    }

    /// For a short read: everyone else waits for it.
    pub fn read<T>(&self, read: impl FnOnce(&Campaign) -> Result<T>) -> Reply<T> {
        self.with(|campaign, _| Ok(read(campaign)?))
    }

    /// For long work, which gets a thread and a connection of its own so that the table goes on answering.
    pub async fn read_apart<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Campaign) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        let path = self.path.clone();
        crate::apart(move || read(&Campaign::open(&path)?)).await
    }

    /// Lets go of the file once the write in hand is done, and ends every live screen and any simulation.
    pub fn close(&self) {
        lock(&self.campaign).take();
        lock(&self.lab).take().inspect(|job| job.watch.cancel());
        self.check_links();
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.campaign).is_none()
    }

    pub fn subscribe(&self) -> (watch::Receiver<Arc<View>>, watch::Receiver<()>) {
        (self.views.subscribe(), self.revocations.subscribe())
    }

    pub fn check_links(&self) {
        self.revocations.send_replace(());
    }

    /// What the players' keys are filed under, once any has been made. It is no secret. A new campaign under
    /// an old name has another, and so has a renamed copy.
    pub fn identity(&self) -> Reply<Option<String>> {
        let kept = self.read(|campaign| campaign.kept(KEPT_IDENTITY))?;
        let ours = |kept: String| Some(kept.strip_suffix(&self.name)?.strip_suffix(' ')?.to_owned());
        Ok(kept.and_then(ours).filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())))
    }

    pub fn make_identity(&self) -> Reply<String> {
        if let Some(identity) = self.identity()? {
            return Ok(identity);
        }
        let identity = links::random()?;
        self.read(|campaign| campaign.keep(KEPT_IDENTITY, Some(&format!("{identity} {}", self.name))))?;
        Ok(identity)
    }

    /// What a command would do, and the view that it starts from.
    pub fn preview(&self, viewer: Viewer, request: Request) -> Reply<(Arc<View>, Receipt)> {
        self.with(|campaign, view| {
            let request = viewer.sign(&view.snapshot, request)?;
            Ok((view, pending::rehearse(campaign, request).map_err(|error| viewer.tell(error))?))
        })
    }

    /// Plays a command, or leaves it waiting for answers.
    pub fn play(&self, viewer: Viewer, seen: i64, request: Request) -> Reply<Progress> {
        self.with(|campaign, view| {
            let request = Request { revision: Some(seen), ..viewer.sign(&view.snapshot, request)? };
            if view.pending.iter().any(|one| one.request.command == request.command) {
                return Err(Problem::conflict("That command is already waiting for an answer."));
            }
            match campaign.write(&request) {
                Ok(receipt) if receipt.repeated => Ok(Progress::Done(Box::new(receipt))),
                Ok(receipt) => self.settle(campaign, &view, view.pending.clone(), Some(receipt)),
                Err(Error::Question { .. }) => {
                    let own = view.pending.iter().filter(|one| one.starter == viewer).count();
                    let most = if viewer == Viewer::Gm { MOST_PENDING } else { 1 };
                    if own >= most {
                        let message = format!(
                            "You may have {most} waiting at most: answer or cancel what is already waiting first."
                        );
                        return Err(Problem::conflict(message));
                    }
                    let mut one = Pending::new(links::random()?, viewer, request);
                    let receipt = one.advance(campaign, &view.snapshot, false)?;
                    let pending = view.pending.iter().cloned().chain(receipt.is_none().then_some(one)).collect();
                    self.settle(campaign, &view, pending, receipt)
                }
                Err(error) => Err(viewer.tell(error)),
            }
        })
    }

    /// Answers an open question with what was typed, or with `None` for "roll for me" or the default.
    pub fn answer(&self, viewer: Viewer, id: &str, typed: Option<&str>) -> Reply<Progress> {
        self.go_on(false, |pending| {
            let open = pending.iter().enumerate().flat_map(|(at, one)| one.open.iter().map(move |open| (at, open)));
            let found = open.filter(|(_, open)| open.id == id).map(|(at, open)| (at, open.question.clone())).next();
            let (at, question) = found.ok_or_else(|| Problem::conflict("That question is no longer open."))?;
            if !viewer.sees(Thing::Question(&question)) {
                return Err(Problem::forbidden("That question is not yours to answer."));
            }
            let answer = typed.map(|typed| read_answer(&question, typed)).transpose()?;
            pending[at].reply(question, answer);
            Ok(at)
        })
    }

    /// Goes on with a command that was held. With `unasked`, it rolls and takes defaults for all that is left.
    pub fn resume(&self, viewer: Viewer, id: &str, unasked: bool) -> Reply<Progress> {
        match viewer {
            Viewer::Gm => self.go_on(unasked, |pending| position(pending, id)),
            Viewer::Player(_) => Err(Problem::forbidden("Only the GM can do that.")),
        }
    }

    pub fn cancel(&self, viewer: Viewer, id: &str) -> Reply<()> {
        self.with(|campaign, view| {
            let mut pending = view.pending.clone();
            if !viewer.may_cancel(&pending.remove(position(&pending, id)?)) {
                return Err(Problem::forbidden("Only the GM can cancel that."));
            }
            self.settle(campaign, &view, pending, None).map(drop)
        })
    }

    fn go_on(&self, unasked: bool, pick: impl FnOnce(&mut [Pending]) -> Reply<usize>) -> Reply<Progress> {
        self.with(|campaign, view| {
            let mut pending = view.pending.clone();
            let at = pick(&mut pending)?;
            let receipt = match pending[at].advance(campaign, &view.snapshot, unasked) {
                Ok(receipt) => receipt,
                Err(error @ (Error::File(_) | Error::Stale { .. })) => return Err(error.into()),
                Err(refusal) => {
                    pending[at].hold(refusal.to_string());
                    None
                }
            };
            if receipt.is_some() {
                pending.remove(at);
            }
            self.settle(campaign, &view, pending, receipt)
        })
    }

    /// Stores what is waiting, and shows every screen the result.
    fn settle(
        &self,
        campaign: &mut Campaign,
        before: &View,
        pending: Vec<Pending>,
        receipt: Option<Receipt>,
    ) -> Reply<Progress> {
        if pending.is_empty() && !before.pending.is_empty() {
            keep(campaign, &pending)?;
        }
        let snapshot = receipt.as_ref().map_or(&before.snapshot, |receipt| &receipt.after).clone();
        let recent = match &receipt {
            None => before.recent.clone(),
            Some(Receipt { did: Did::Played, entry, after, .. })
                if !entry.rewrites() && after.revision == before.snapshot.revision + 1 =>
            {
                before.recent.followed_by(entry)
            }
            Some(_) => Recent::read(campaign)?,
        };
        self.views.send_replace(Arc::new(view_of(campaign, snapshot, recent, pending)?));
        Ok(receipt.map_or(Progress::Waiting, |receipt| Progress::Done(Box::new(receipt))))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Campaign, Arc<View>) -> Reply<T>) -> Reply<T> {
        let mut campaign = lock(&self.campaign);
        let closed = || Problem::conflict("This campaign has just been renamed or put away: open it again.");
        let campaign = campaign.as_mut().ok_or_else(closed)?;
        let view = self.current(campaign)?;
        work(campaign, view)
    }

    fn current(&self, campaign: &mut Campaign) -> Result<Arc<View>> {
        let known = self.views.borrow().clone();
        if campaign.revision()? == known.snapshot.revision {
            return Ok(known);
        }
        let (snapshot, recent) = (campaign.snapshot()?, Recent::read(campaign)?);
        let view = Arc::new(view_of(campaign, snapshot, recent, known.pending.clone())?);
        self.views.send_replace(view.clone());
        Ok(view)
    }
}

fn position(pending: &[Pending], id: &str) -> Reply<usize> {
    pending.iter().position(|one| one.id == id).ok_or_else(|| Problem::conflict("That command is no longer waiting."))
}
