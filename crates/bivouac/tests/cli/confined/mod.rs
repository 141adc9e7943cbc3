//! Runs the program under restrictions that the system enforces.

mod disk;
mod limits;
mod web;

use std::collections::BTreeMap;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::Table;

impl Table {
    /// A command that `sh` starts after `setup`.
    fn under(&self, setup: &str, line: &str) -> Command {
        let free = self.command(line);
        // Permissions stop root only once it has given up the right to override them.
        let root = self.0.path().metadata().unwrap().uid() == 0;
        let humble = if root { "setpriv --bounding-set=-dac_override --inh-caps=-dac_override" } else { "" };
        let mut shell = Command::new("sh");
        shell.args(["-ec", &format!("{setup}; exec {humble} \"$@\""), "sh"]).arg(free.get_program());
        shell.args(free.get_args()).current_dir(&self.0).stdin(Stdio::null());
        for (name, _) in free.get_envs() {
            shell.env_remove(name);
        }
        shell
    }

    /// Its exit status, and standard error.
    fn confined(&self, setup: &str, line: &str) -> (Option<i32>, String) {
        let done = self.under(setup, line).output().unwrap();
        (done.status.code(), String::from_utf8(done.stderr).unwrap())
    }

    /// The command must fail with this status, say `words`, and leave every file of the folder as it was.
    fn fails_cleanly(&self, setup: &str, line: &str, status: i32, words: &str) {
        let before = self.files();
        let (code, said) = self.confined(setup, line);
        assert!(code == Some(status) && said.contains(words), "{line:.80} ended with {code:?}: {said:.600}");
        assert!(self.files() == before, "{line:.80} changed the folder");
    }

    /// Their names, lengths, and first 4 MiB, which spares reading the huge ones that are only there to be refused.
    fn files(&self) -> BTreeMap<PathBuf, (u64, Vec<u8>)> {
        let read = |path: PathBuf| {
            let (file, mut start) = (std::fs::File::open(&path).unwrap(), Vec::new());
            (&file).take(4 << 20).read_to_end(&mut start).unwrap();
            (path, (file.metadata().unwrap().len(), start))
        };
        std::fs::read_dir(&self.0).unwrap().map(|file| read(file.unwrap().path())).collect()
    }
}
