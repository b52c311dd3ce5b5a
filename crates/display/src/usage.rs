//! Measures how much CPU and GPU time this process has used.

use glisk_core::Instant;
use std::time::Duration;

/// A snapshot of this process's total CPU and GPU time. Two snapshots give the load between them.
#[derive(Clone, Debug)]
pub struct UsageSnapshot {
    at: Instant,
    cpu: Option<Duration>,
    /// The name of each GPU engine, and the nanoseconds that it has worked for this process.
    engines: Vec<(String, u64)>,
}

impl UsageSnapshot {
    /// Takes a snapshot. On Linux this opens a few files, so call it for each report and not for
    /// each frame.
    pub fn now() -> Self {
        Self { at: Instant::now(), cpu: cpu_time(), engines: engine_times(drm_clients()) }
    }

    /// Returns the CPU load of all threads since `earlier`, where 1 is one fully busy core.
    pub fn cpu_load_since(&self, earlier: &Self) -> Option<f64> {
        self.load_since(self.cpu?.checked_sub(earlier.cpu?)?, earlier)
    }

    /// Returns the fraction of the time since `earlier` for which the busiest GPU engine worked,
    /// from 0 to 1. Engines run in parallel, so their times are not summed. Returns `None` if the
    /// driver does not report usage.
    pub fn gpu_load_since(&self, earlier: &Self) -> Option<f64> {
        let before = |name| earlier.engines.iter().find(|(n, _)| n == name).map_or(0, |&(_, t)| t);
        let busiest = self.engines.iter().map(|(name, total)| total.saturating_sub(before(name)));
        self.load_since(Duration::from_nanos(busiest.max()?), earlier).map(|load| load.min(1.0))
    }

    fn load_since(&self, busy: Duration, earlier: &Self) -> Option<f64> {
        Some(busy.div_duration_f64(self.at - earlier.at)).filter(|load| load.is_finite())
    }
}

#[cfg(unix)]
fn cpu_time() -> Option<Duration> {
    // SAFETY: zeros are a valid time, and the call writes only to it.
    let (status, time) = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        (libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time), time)
    };
    (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(windows)]
fn cpu_time() -> Option<Duration> {
    use windows_sys::Win32::{Foundation::FILETIME, System::Threading};
    let [mut start, mut end, mut kernel, mut user] =
        [FILETIME { dwLowDateTime: 0, dwHighDateTime: 0 }; 4];
    // SAFETY: the call writes only to the four times.
    let status = unsafe {
        let process = Threading::GetCurrentProcess();
        Threading::GetProcessTimes(process, &mut start, &mut end, &mut kernel, &mut user)
    };
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    (status != 0).then(|| Duration::from_nanos(100 * (ticks(kernel) + ticks(user))))
}

#[cfg(target_family = "wasm")]
fn cpu_time() -> Option<Duration> {
    None
}

/// Returns the `fdinfo` text of each open DRM file descriptor. It is empty on systems other than
/// Linux.
fn drm_clients() -> impl Iterator<Item = String> {
    let descriptors = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    descriptors
        .filter(|entry| std::fs::read_link(entry.path()).is_ok_and(|to| to.starts_with("/dev/dri")))
        .map(|entry| std::path::Path::new("/proc/self/fdinfo").join(entry.file_name()))
        .filter_map(|path| std::fs::read_to_string(path).ok())
}

/// Sums each engine's time over the DRM clients, as the kernel's drm-usage-stats document
/// describes. Duplicated descriptors belong to one client, which is counted once.
fn engine_times(descriptors: impl Iterator<Item = String>) -> Vec<(String, u64)> {
    let (mut clients, mut engines) = (Vec::new(), Vec::<(String, u64)>::new());
    for text in descriptors {
        let fields = || text.lines().filter_map(|line| line.split_once(':'));
        let field =
            |name| fields().find(|(key, _)| *key == name).map_or("", |(_, value)| value.trim());
        let gpu = format!("{} {}", field("drm-driver"), field("drm-pdev"));
        let client = (gpu.clone(), field("drm-client-id").to_owned());
        if clients.contains(&client) {
            continue;
        }
        clients.push(client);
        for (key, value) in fields().filter(|(key, _)| key.starts_with("drm-engine-")) {
            let Some(Ok(time)) = value.trim().strip_suffix(" ns").map(str::parse::<u64>) else {
                continue;
            };
            let name = format!("{gpu} {key}");
            match engines.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += time,
                None => engines.push((name, time)),
            }
        }
    }
    engines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn v3d(client: u32, bin_ms: u64, render_ms: u64) -> String {
        format!(
            "pos:\t0\ndrm-driver:\tv3d\ndrm-client-id:\t{client}\ndrm-engine-bin: \t{bin_ms}000000 ns\n\
             drm-engine-capacity-bin:\t1\ndrm-engine-render: \t{render_ms}000000 ns\n"
        )
    }

    fn usage<const N: usize>(at: Instant, descriptors: [String; N]) -> UsageSnapshot {
        UsageSnapshot { at, cpu: None, engines: engine_times(descriptors.into_iter()) }
    }

    #[test]
    fn gpu_load_is_the_busiest_engine_with_each_client_counted_once() {
        let start = Instant::now();
        let before = usage(start, [v3d(7, 50, 100), v3d(7, 50, 100)]);
        let second = start + Duration::from_secs(1);
        let after = usage(second, [v3d(7, 250, 500), v3d(7, 250, 500), v3d(8, 1, 100)]);
        assert_eq!(after.gpu_load_since(&before), Some(0.5));
    }

    #[test]
    fn a_driver_with_no_counters_has_no_load_rather_than_zero() {
        let (start, vc4) =
            (Instant::now(), || ["drm-driver:\tvc4\ndrm-client-id:\t3\n".to_owned()]);
        let later = usage(start + Duration::from_secs(1), vc4());
        assert_eq!(later.gpu_load_since(&usage(start, vc4())), None);
    }
}
