//! The temporary file, or draft, that holds an output's bytes until the output is complete.
//!
//! On Linux a draft is opened with `O_TMPFILE` and has no name, so the kernel frees it however the
//! process ends. On other systems, and on file systems without `O_TMPFILE`, it is a hidden file. If
//! the process dies, a later run removes that file.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use tempfile::TempPath;

#[derive(Debug)]
pub(super) enum Draft {
    /// An `O_TMPFILE` file. The path is its descriptor's link under `/proc`.
    #[cfg(target_os = "linux")]
    Unnamed(PathBuf),
    /// A file whose name starts with a dot. It is deleted when dropped.
    Hidden(TempPath),
}

impl Draft {
    /// Creates a draft in `folder`. The returned file must stay open until the draft is renamed.
    pub fn create(folder: &Path) -> io::Result<(File, Self)> {
        #[cfg(target_os = "linux")]
        if let Ok((file, path)) = create_unnamed(folder) {
            return Ok((file, Self::Unnamed(path)));
        }
        create_hidden(folder).map(|(file, path)| (file, Self::Hidden(path)))
    }

    /// A path by which other processes can open the draft.
    pub fn path(&self) -> &Path {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(path) => path,
            Self::Hidden(path) => path,
        }
    }

    /// Renames the draft to `target`, replacing any existing file. `target` must be in the draft's
    /// folder.
    pub fn rename(self, _file: File, target: &Path) -> io::Result<()> {
        let hidden = match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(path) => {
                use rustix::fs::{AtFlags, CWD, linkat};
                let link = |to: &Path| Ok(linkat(CWD, &path, CWD, to, AtFlags::SYMLINK_FOLLOW)?);
                // `linkat` cannot replace an existing file. If it fails, link to a hidden name and
                // rename that.
                match link(target) {
                    Ok(()) => return Ok(()),
                    Err(_) => with_hidden_name(target.parent().unwrap_or(target), link)?.1,
                }
            }
            Self::Hidden(path) => path,
        };
        // Windows cannot rename a file that is open without FILE_SHARE_DELETE.
        #[cfg(windows)]
        drop(_file);
        hidden.persist(target).map_err(|error| error.error)
    }
}

#[cfg(target_os = "linux")]
fn create_unnamed(folder: &Path) -> io::Result<(File, PathBuf)> {
    use rustix::fs::{Mode, OFlags};
    use std::os::fd::AsRawFd;
    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?);
    // In a PID namespace, `process::id()` may differ from the ID that /proc uses.
    let path = fs::canonicalize("/proc/self")?.join(format!("fd/{}", file.as_raw_fd()));
    fs::metadata(&path).map(|_| (file, path))
}

fn create_hidden(folder: &Path) -> io::Result<(File, TempPath)> {
    let mut options = File::options();
    options.write(true).create_new(true);
    // Omitting FILE_SHARE_DELETE stops other processes from removing the draft while it is open.
    #[cfg(windows)]
    {
        const FILE_SHARE_READ_AND_WRITE: u32 = 3;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ_AND_WRITE);
    }
    with_hidden_name(folder, |path| options.open(path))
}

/// Calls `create` with an unused hidden name in `folder`. The name includes the host name and the
/// process ID, so that [`remove_orphans`] can tell whether the owner is still running.
fn with_hidden_name<T>(
    folder: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    remove_orphans(folder);
    let prefix = format!("{}{}-", host_prefix(), glisk_core::process_id());
    Ok(tempfile::Builder::new().prefix(&prefix).make_in(folder, create)?.into_parts())
}

fn host_prefix() -> String {
    #[cfg(unix)]
    let host = rustix::system::uname().nodename().to_string_lossy().replace('/', "");
    #[cfg(not(unix))]
    let host = std::env::var("COMPUTERNAME").unwrap_or_default();
    format!(".glisk-{host}@")
}

/// Removes the drafts left in `folder` by processes on this host that are no longer running. A
/// process scans each folder only once.
fn remove_orphans(folder: &Path) {
    static SCANNED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SCANNED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.into()) {
        return;
    }
    let prefix = host_prefix();
    let owner = |name: &str| name.strip_prefix(&prefix)?.split_once('-')?.0.parse::<u32>().ok();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().and_then(owner).is_some_and(|owner| !is_running(owner)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(unix)]
fn is_running(process: u32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let process = i32::try_from(process).ok().and_then(Pid::from_raw);
    process.is_some_and(|process| test_kill_process(process) != Err(rustix::io::Errno::SRCH))
}

/// Treats every other process as ended. That is safe because Windows refuses to remove a draft that
/// a running process has open.
#[cfg(not(unix))]
fn is_running(process: u32) -> bool {
    process == glisk_core::process_id()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_drafts_of_dead_processes_on_this_host_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let mut ended = std::process::Command::new("true").spawn().unwrap();
        ended.wait().unwrap();
        let names = [
            format!("{}{}-abc", host_prefix(), ended.id()),
            format!("{}{}-abc", host_prefix(), glisk_core::process_id()),
            format!(".glisk-elsewhere@{}-abc", ended.id()),
        ];
        names.iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
        let (file, path) = create_hidden(folder.path()).unwrap();
        Draft::Hidden(path).rename(file, &folder.path().join("a.png")).unwrap();
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [false, true, true]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }
}
