//! Files that commands read and make, other than the campaign.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use bivouac_campaign::{Error, Result, make_file};
use bivouac_exchange::{MAX_FILE_BYTES, check_size};
use bivouac_rulebook::Rulebook;
use etcetera::BaseStrategy;

pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| unreadable(path, cause))
}

/// A character file's name without its folders, and its bytes. One that is too large is refused unread.
pub fn load(path: &Path) -> Result<(String, Vec<u8>)> {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let file = open(path)?;
    check_size(&name, file.metadata().map_err(|cause| unreadable(path, cause))?.len())?;
    let mut bytes = Vec::new();
    // A pipe has no length.
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(path, cause))?;
    Ok((name, bytes))
}

/// Makes a new file, which appears only once `fill` has succeeded.
pub fn make(path: &Path, fill: impl FnOnce(File) -> Result<()>) -> Result<()> {
    make_file(path, |draft| fill(File::create(draft).map_err(|cause| unwritable(path, cause))?))
}

pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    make(path, |mut file| file.write_all(bytes).map_err(|cause| unwritable(path, cause)))
}

/// The folder in which the web table keeps campaigns, unless it is given another.
pub fn shelf() -> Option<PathBuf> {
    Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("bivouac"))
}

/// Whether this stands for standard output in place of a file's name.
pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The ids of `srd-2014+gritty` or `ours.toml+gritty`, with any files among them taken into the rulebook.
pub fn include_mix(rulebook: &mut Rulebook, mix: &str) -> Result<Vec<String>> {
    // A file's name may have a plus in it.
    let words = if Path::new(mix).is_file() { vec![mix] } else { mix.split('+').map(str::trim).collect() };
    words.into_iter().map(|word| Ok(rulebook.include(word)?)).collect()
}

fn unreadable(path: &Path, cause: io::Error) -> Error {
    bivouac_rulebook::Error::Unreadable { path: PathBuf::from(path), cause }.into()
}

fn unwritable(path: &Path, cause: io::Error) -> Error {
    Error::File(format!("cannot write {} ({cause}): check its folder and the space on its disk", path.display()))
}
