//! Ratios, their targets, and the two forms of output.

use bench_scenes::{Mode, Scene};
use serde_json::{Map, Value, json};

use crate::programs::{Program, Role};

/// One scene in one mode.
pub struct Row {
    pub scene: Scene,
    pub mode: Mode,
    /// Milliseconds for each program that ran.
    pub times: Vec<(&'static Program, f64)>,
}

impl Row {
    fn fastest(&self, role: Role) -> Option<f64> {
        let times = self.times.iter().filter(|(program, _)| program.role == role);
        times.map(|&(_, ms)| ms).reduce(f64::min)
    }

    fn ratio(&self) -> Option<f64> {
        Some(self.fastest(Role::Peer)? / self.fastest(Role::Glisk)?)
    }

    /// The ratio that Glisk is to reach. A row without one stays out of the means.
    fn least_ratio(&self) -> Option<f64> {
        let (frame, submit) = match self.scene {
            Scene::Circles => (3.0, 15.0),
            Scene::Rects => (1.0, 3.0),
            Scene::Lines => (0.9, 3.0),
            Scene::Text => (1.0, 4.0),
            Scene::Mixed => (1.8, 10.0),
            Scene::Particles => (2.5, 15.0),
            Scene::Field => (1.0, 1.0),
            Scene::Cubes => (1.5, 4.0),
            Scene::Spheres => (15.0, 100.0),
            // Submitting a static mesh takes too little time to compare.
            Scene::Model => return (self.mode == Mode::Frame).then_some(1.0),
            Scene::Empty => return None,
        };
        Some(if self.mode == Mode::Frame { frame } else { submit })
    }
}

/// The target for the geometric mean over all scenes.
fn least_mean(mode: Mode) -> f64 {
    match mode {
        Mode::Frame => 2.0,
        Mode::Submit => 10.0,
    }
}

/// `ms` is null if Glisk was not run.
pub fn json(rows: &[Row]) -> String {
    let objects = rows.iter().map(|row| {
        let peers = row.times.iter().filter(|(program, _)| program.role != Role::Glisk);
        let peers: Map<_, _> = peers.map(|&(peer, ms)| (peer.name.into(), ms.into())).collect();
        json!({
            "scene": row.scene.to_string(),
            "mode": row.mode.to_string(),
            "ms": row.fastest(Role::Glisk),
            "peers": peers,
        })
    });
    format!("{:#}", Value::from_iter(objects))
}

/// A table for each mode, from rows that are grouped by mode.
pub fn table(rows: &[Row], programs: &[&Program]) -> String {
    let tables = rows.chunk_by(|a, b| a.mode == b.mode).map(|rows| mode_table(rows, programs));
    tables.collect::<Vec<_>>().join("\n\n")
}

fn mode_table(rows: &[Row], programs: &[&Program]) -> String {
    let line = |title: &str, cell: &dyn Fn(&Program) -> String, end: String| {
        let padded = |&program: &&Program| {
            format!("{:>width$}", cell(program), width = program.name.len().max(7) + 2)
        };
        format!("{title:<15}{}{end}", programs.iter().map(padded).collect::<String>())
    };
    let mode = rows[0].mode;
    let headings = format!("{:>9}{:>7}", "ratio", "least");
    let mut lines = vec![line(&format!("{mode}, ms"), &|program| program.name.into(), headings)];
    for row in rows {
        let time = |wanted: &Program| {
            figure(row.times.iter().find(|(program, _)| *program == wanted).map(|&(_, ms)| ms))
        };
        lines.push(line(&row.scene.to_string(), &time, verdict(row.ratio(), row.least_ratio())));
    }
    let scored = rows.iter().filter(|row| row.least_ratio().is_some());
    let logs: Vec<f64> = scored.filter_map(|row| Some(row.ratio()?.ln())).collect();
    if !logs.is_empty() {
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        let complete = Scene::SCORED.iter().all(|&scene| rows.iter().any(|row| row.scene == scene));
        let end = verdict(Some(mean), complete.then(|| least_mean(mode)));
        lines.push(line("geometric mean", &|_| String::new(), end));
    }
    lines.join("\n")
}

fn verdict(ratio: Option<f64>, least: Option<f64>) -> String {
    let missed = ratio.zip(least).is_some_and(|(ratio, least)| ratio < least);
    let least = least.map_or("-".into(), |least| least.to_string());
    format!("{:>9}{least:>7}{}", figure(ratio), if missed { "  missed" } else { "" })
}

/// About three significant digits.
fn figure(value: Option<f64>) -> String {
    match value {
        None => "-".into(),
        Some(value @ 100.0..) => format!("{value:.0}"),
        Some(value @ 10.0..) => format!("{value:.1}"),
        Some(value) => format!("{value:.2}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::PROGRAMS;

    /// Times are in the order of `PROGRAMS`.
    fn row(scene: Scene, times: &[f64]) -> Row {
        Row { scene, mode: Mode::Submit, times: PROGRAMS.iter().zip(times.to_vec()).collect() }
    }

    #[test]
    fn the_ratio_takes_the_faster_peer_and_ignores_experts() {
        assert_eq!(row(Scene::Circles, &[2.0, 30.0, 10.0, 1.0, 1.0]).ratio(), Some(5.0));
        assert_eq!(row(Scene::Circles, &[2.0]).ratio(), None);
    }

    #[test]
    fn the_table_marks_misses_and_leaves_model_submit_out_of_the_mean() {
        let rows = [(Scene::Rects, 2.0), (Scene::Lines, 8.0), (Scene::Model, 99.0)];
        let text = table(&rows.map(|(scene, ms)| row(scene, &[1.0, ms])), &[&PROGRAMS[0]]);
        let words = |n| text.lines().nth(n).unwrap().split_whitespace().collect::<Vec<_>>();
        assert_eq!(words(1), ["rects", "1.00", "2.00", "3", "missed"]);
        assert_eq!(words(2), ["lines", "1.00", "8.00", "3"]);
        assert_eq!(words(4), ["geometric", "mean", "4.00", "-"]);
    }

    #[test]
    fn json_has_glisks_time_and_the_peers_by_name() {
        let text = json(&[row(Scene::Text, &[1.5, 3.0, 4.0])]);
        let peers = json!({"raylib": 3.0, "macroquad": 4.0});
        let expected = json!([{"scene": "text", "mode": "submit", "ms": 1.5, "peers": peers}]);
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), expected);
    }
}
