//! Where a file's bytes are until it is complete.
//!
//! On Linux a draft has no name, so the kernel frees it however the process ends. Elsewhere, and on
//! file systems without `O_TMPFILE`, it is a hidden file that a later run removes.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use tempfile::TempPath;

#[derive(Debug)]
pub(super) enum Draft {
    /// The path is that of its descriptor, under `/proc`.
    #[cfg(target_os = "linux")]
    Unnamed(PathBuf),
    Hidden(TempPath),
}

impl Draft {
    /// The file must stay open until the draft is renamed.
    pub fn create(folder: &Path) -> io::Result<(File, Self)> {
        #[cfg(target_os = "linux")]
        if let Ok((file, path)) = create_unnamed(folder) {
            return Ok((file, Self::Unnamed(path)));
        }
        create_hidden(folder).map(|(file, path)| (file, Self::Hidden(path)))
    }

    /// A path by which any process can open it.
    pub fn path(&self) -> &Path {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(path) => path,
            Self::Hidden(path) => path,
        }
    }

    /// Gives the draft a name in its own folder, in place of any file of that name.
    pub fn rename(self, _file: File, target: &Path) -> io::Result<()> {
        let hidden = match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(path) => {
                use rustix::fs::{AtFlags, CWD, linkat};
                let link = |to: &Path| Ok(linkat(CWD, &path, CWD, to, AtFlags::SYMLINK_FOLLOW)?);
                // A link cannot replace a file, so it is then made beside it and renamed.
                match link(target) {
                    Ok(()) => return Ok(()),
                    Err(_) => with_hidden_name(target.parent().unwrap_or(target), link)?.1,
                }
            }
            Self::Hidden(path) => path,
        };
        // Windows does not rename a file that is held open as this one is.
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
    // In a PID namespace, the process's own number may not be the one under /proc.
    let path = fs::canonicalize("/proc/self")?.join(format!("fd/{}", file.as_raw_fd()));
    fs::metadata(&path).map(|_| (file, path))
}

fn create_hidden(folder: &Path) -> io::Result<(File, TempPath)> {
    let mut options = File::options();
    options.write(true).create_new(true);
    // Without FILE_SHARE_DELETE, no other run can remove it while this one lives.
    #[cfg(windows)]
    {
        const FILE_SHARE_READ_AND_WRITE: u32 = 3;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ_AND_WRITE);
    }
    with_hidden_name(folder, |path| options.open(path))
}

/// Has `create` make a file with a new name that says which machine and process it belongs to.
fn with_hidden_name<T>(
    folder: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    remove_orphans(folder);
    let prefix = format!("{}{}-", machine_prefix(), std::process::id());
    Ok(tempfile::Builder::new().prefix(&prefix).make_in(folder, create)?.into_parts())
}

fn machine_prefix() -> String {
    #[cfg(unix)]
    let host = rustix::system::uname().nodename().to_string_lossy().replace('/', "");
    #[cfg(not(unix))]
    let host = std::env::var("COMPUTERNAME").unwrap_or_default();
    format!(".glisk-{host}@")
}

/// Removes the drafts of this machine's processes that have died. Each folder is listed once.
fn remove_orphans(folder: &Path) {
    static LISTED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !LISTED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.into()) {
        return;
    }
    let prefix = machine_prefix();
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

/// Windows itself refuses to remove the draft of another process that runs.
#[cfg(not(unix))]
fn is_running(process: u32) -> bool {
    process == std::process::id()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_draft_removes_only_those_of_this_machines_dead_processes() {
        let folder = tempfile::tempdir().unwrap();
        let mut ended = std::process::Command::new("true").spawn().unwrap();
        ended.wait().unwrap();
        let names = [
            format!("{}{}-abc", machine_prefix(), ended.id()),
            format!("{}{}-abc", machine_prefix(), std::process::id()),
            format!(".glisk-elsewhere@{}-abc", ended.id()),
        ];
        names.iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
        let (file, path) = create_hidden(folder.path()).unwrap();
        Draft::Hidden(path).rename(file, &folder.path().join("a.png")).unwrap();
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [false, true, true]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }
}
