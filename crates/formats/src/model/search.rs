//! Finds the files that a model names, and keeps it from naming anyone's private ones.

use crate::Parsed;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

/// What exporters call the folder that they put beside a model's own.
const NEIGHBOURS: [&str; 7] =
    ["textures", "texture", "tex", "maps", "materials", "images", "sourceimages"];

/// The folders that a model's companions may lie in or below, with links resolved.
pub struct SearchPath {
    /// The model's own, as it was named.
    folder: PathBuf,
    /// The user's, the usual ones beside the model's own, and the one that the model links into.
    others: Vec<PathBuf>,
    allowed: Vec<PathBuf>,
}

impl SearchPath {
    /// `extra` holds the user's own folders, resolved.
    pub fn new(model: &Path, extra: &[PathBuf]) -> Self {
        let folder = model.parent().unwrap_or(model).to_owned();
        let own = folder.join(".").canonicalize().ok();
        // Caches such as git-annex's link a model and its companions into one store.
        let store = model.canonicalize().ok().and_then(|real| Some(real.parent()?.to_owned()));
        let above = own.as_deref().and_then(Path::parent);
        let entries = above.into_iter().flat_map(fs::read_dir).flatten().flatten();
        // A neighbour that is a link could lead anywhere.
        let mut neighbours: Vec<_> = entries
            .filter(|entry| {
                NEIGHBOURS.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name))
            })
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .map(|entry| entry.path())
            .collect();
        neighbours.sort();
        let others =
            [extra, &neighbours, store.filter(|store| Some(store) != own.as_ref()).as_slice()]
                .concat();
        let allowed = own.into_iter().chain(others.iter().cloned()).collect();
        Self { folder, others, allowed }
    }

    /// Finds the regular file that `name` means, although it was written on another machine: with
    /// backslashes, in another letter case, or with a folder that exists only there. `from` is the
    /// folder of the material library that names it, if one does.
    pub fn find(&self, from: Option<&Path>, name: &str) -> Parsed<PathBuf> {
        let name = name.replace('\\', "/");
        let name = name.strip_prefix("file://").unwrap_or(&name);
        if name.contains("://") {
            return Err("it is a URL, and those are never fetched".into());
        }
        let last = name.rsplit('/').next().unwrap_or(name);
        // On Windows, two slashes would reach out to another machine.
        let local = if name.starts_with("//") { name.trim_start_matches('/') } else { name };
        let is_allowed = |real: &Path| self.allowed.iter().any(|folder| real.starts_with(folder));
        let folders = || {
            let own = [&self.folder].into_iter().chain(&self.others).map(PathBuf::as_path);
            from.into_iter().chain(own)
        };
        // A file that is where its relative name says is the one meant: no namesake stands in for it.
        let meant =
            follow(from.unwrap_or(&self.folder), local).and_then(|it| it.canonicalize().ok());
        let barred = !local.starts_with('/') && meant.is_some_and(|real| !is_allowed(&real));
        let mut names = vec![local.to_owned(), last.to_owned()];
        names.extend(NEIGHBOURS.map(|subfolder| format!("{subfolder}/{last}")));
        let mut outside =
            barred || local.starts_with('/') || local.contains("../") || local.contains(":/");
        let paths =
            folders().flat_map(|folder| names.iter().filter_map(|name| follow(folder, name)));
        for path in paths.take_while(|_| !barred) {
            match path.canonicalize() {
                Ok(real) if !is_allowed(&real) => outside = true,
                Ok(real) if real.is_file() => return Ok(path),
                _ => {}
            }
        }
        // A name that leads outside gets one answer, whether or not a file is there.
        Err(match outside {
            true => "it is outside the folders that a model may read; to allow another folder, \
                name it with --search (search= in Python, ModelLoader::search in Rust)"
                .into(),
            false => "there is no such regular file".into(),
        })
    }
}

fn follow(folder: &Path, name: &str) -> Option<PathBuf> {
    Path::new(name).components().try_fold(folder.to_owned(), |folder, step| {
        let exact = folder.join(step);
        if exact.exists() {
            return Some(exact);
        }
        let folded = |name: &OsStr| name.to_string_lossy().to_lowercase();
        let wanted = folded(step.as_os_str());
        let names = fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| entry.file_name());
        names.filter(|name| folded(name) == wanted).min().map(|name| folder.join(name))
    })
}
