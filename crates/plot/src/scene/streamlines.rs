//! The streamlines of a 3D vector field.

use super::vectors::{VectorField, field_options};
use crate::integrator::{Flow, FlowSample, rk4_step};
use crate::numbers::check_at_least;
use glam::DVec3;
use glisk_core::{check_memory, parallel, reserve};
use glisk_paint::{Extent3, Filter, Grid3, Point, Result, Scalar, Scene, xyz};

type Line = Vec<FlowSample<DVec3>>;

/// A line runs at most this many times the bounds' diagonal each way.
const MAX_DIAGONALS: f64 = 5.0;
/// A step is a cell long, but between these shares of the bounds' diagonal.
const STEP_SHARES: [f64; 2] = [1.0 / 1000.0, 1.0 / 200.0];

/// The options of [`ScenePlot::streamlines`](super::ScenePlot::streamlines). It draws when dropped.
pub struct Streamlines3Call<'a, T: Scalar> {
    scene: Scene<'a>,
    field: VectorField<'a, T>,
    seeds: Option<Vec<DVec3>>,
    radius: Option<f64>,
    arrowheads: bool,
    is_done: bool,
}

impl<'a, T: Scalar> Streamlines3Call<'a, T> {
    pub(super) fn new(scene: Scene<'a>, vectors: [Grid3<'a, T>; 3], extent: Extent3) -> Self {
        let field = VectorField::new(vectors, extent, 8.0);
        Self { scene, field, seeds: None, radius: None, arrowheads: true, is_done: false }
    }

    field_options!();

    /// Draws a line through each of `points`, in place of evenly spaced lines.
    pub fn seeds<P: Point<3>>(&mut self, points: &[P]) -> &mut Self {
        self.seeds = Some(points.iter().map(xyz).collect());
        self
    }

    /// Draws lit tubes of this radius, in the units of the bounds.
    pub fn radius(&mut self, radius: impl Scalar) -> &mut Self {
        self.radius = Some(radius.to_f64());
        self
    }

    /// Shows or hides an arrowhead in the middle of each line. They are shown by default, and tubes
    /// have none.
    pub fn arrowheads(&mut self, shown: bool) -> &mut Self {
        self.arrowheads = shown;
        self
    }

    /// Draws nothing, and returns each line's points, from upstream to downstream.
    pub fn trace(&mut self) -> Result<Vec<Vec<DVec3>>> {
        self.is_done = true;
        Ok(self.lines()?.iter().map(|line| line.iter().map(|it| it.position).collect()).collect())
    }

    fn lines(&self) -> Result<Vec<Line>> {
        let field = &self.field;
        field.validate("streamlines")?;
        let (size, cell, diagonal) =
            (field.size(), field.cell(), field.extent.bounds().size().length());
        let flow = |position: DVec3| {
            let at = (position - field.extent.start) / cell;
            let is_inside = (at.cmpge(DVec3::ZERO) & at.cmple(size)).all();
            let vector = is_inside.then(|| field.vector(at, Filter::Linear))?;
            let speed = vector.length();
            speed.is_normal().then(|| FlowSample { position, direction: vector / speed, speed })
        };
        let [min_step, max_step] = STEP_SHARES.map(|share| share * diagonal);
        let step = cell.abs().min_element().clamp(min_step, max_step);
        let tracer = Tracer { flow, step, max_steps: (MAX_DIAGONALS * diagonal / step) as usize };
        let mut lines = match &self.seeds {
            Some(seeds) => parallel::map(seeds.iter(), |&seed| tracer.line(seed, |_| true))
                .into_iter()
                .collect::<Result<_>>()?,
            None => evenly_spaced(&tracer, field.extent, field.spacing)?,
        };
        lines.retain(|line| line.len() > 1);
        Ok(lines)
    }

    fn draw(&mut self) -> Result<()> {
        check_at_least("streamlines: radius", self.radius.unwrap_or(0.0), 0.0)?;
        let (lines, field) = (self.lines()?, &self.field);
        let scale = field.fitted_scale();
        let steps = lines.iter().flat_map(|line| line.windows(2).map(|pair| [pair[0], pair[1]]));
        let Segments { starts, ends, speeds } = Segments::new(steps)?;
        if let Some(radius) = self.radius {
            // A cylinder runs on a little into the next, which closes the outside of a bend.
            let ends =
                Vec::from_iter(starts.iter().zip(ends).map(|(start, end)| start.lerp(end, 1.2)));
            field.paint(
                self.scene.cylinders(&starts, &ends).radius(radius),
                &speeds,
                scale.as_ref(),
            );
            return Ok(());
        }
        field.paint(self.scene.lines(&starts, &ends).width(field.width), &speeds, scale.as_ref());
        // An arrow's head is full size only on a shaft that is several times as long. The shaft is
        // a chord of the line, so it ends before the line has turned far.
        let shaft = |line: &Line| {
            let (before, tip) = (&line[..line.len() / 2], line[line.len() / 2]);
            let is_near = |it: &&FlowSample<DVec3>| {
                it.position.distance(tip.position) < field.spacing
                    && it.direction.dot(tip.direction) > 0.95
            };
            before.iter().rev().take_while(is_near).last().map(|&tail| [tail, tip])
        };
        let middles = lines.iter().filter(|_| self.arrowheads).filter_map(shaft);
        let Segments { starts, ends, speeds } = Segments::new(middles)?;
        field.paint(self.scene.arrows(&starts, &ends).width(field.width), &speeds, scale.as_ref());
        Ok(())
    }
}

impl<T: Scalar> Drop for Streamlines3Call<'_, T> {
    fn drop(&mut self) {
        if !self.is_done {
            let result = self.draw();
            self.scene.canvas().check(result);
        }
    }
}

#[derive(Default)]
struct Segments {
    starts: Vec<DVec3>,
    ends: Vec<DVec3>,
    speeds: Vec<f64>,
}

impl Segments {
    fn new(pairs: impl Iterator<Item = [FlowSample<DVec3>; 2]> + Clone) -> Result<Self> {
        let (mut all, count) = (Self::default(), pairs.clone().count());
        reserve("streamlines", &mut all.starts, count)?;
        reserve("streamlines", &mut all.ends, count)?;
        reserve("streamlines", &mut all.speeds, count)?;
        for [start, end] in pairs {
            all.starts.push(start.position);
            all.ends.push(end.position);
            all.speeds.push((start.speed + end.speed) / 2.0);
        }
        Ok(all)
    }
}

struct Tracer<F> {
    flow: F,
    step: f64,
    max_steps: usize,
}

impl<F: Flow<DVec3>> Tracer<F> {
    /// Follows the flow both ways from `seed`, for as long as `may_enter` each position.
    fn line(&self, seed: DVec3, mut may_enter: impl FnMut(DVec3) -> bool) -> Result<Line> {
        let Some(first) = (self.flow)(seed) else { return Ok(Line::new()) };
        let mut line = vec![first];
        for step in [self.step, -self.step] {
            for count in 0..self.max_steps {
                let next = rk4_step(line[line.len() - 1], step, &self.flow);
                let Some(next) = next.filter(|next| may_enter(next.position)) else { break };
                reserve("streamlines", &mut line, 2)?;
                line.push(next);
                if step > 0.0 && count > 4 && next.position.distance(seed) < self.step {
                    line.push(first);
                    return Ok(line);
                }
            }
            line.reverse();
        }
        Ok(line)
    }
}

/// Starts a line in each box of a coarse grid that none has passed through, from the fastest flow to
/// the slowest. A line ends where it would crowd another, in a grid of boxes half that size.
fn evenly_spaced(
    tracer: &Tracer<impl Flow<DVec3>>,
    extent: Extent3,
    spacing: f64,
) -> Result<Vec<Line>> {
    /// A line must be this many times `spacing` long.
    const MIN_LENGTH: f64 = 1.5;
    let bounds = extent.bounds();
    let coarse = (bounds.size() / spacing).round().max(DVec3::ONE);
    let index = |position: DVec3, counts: DVec3| {
        let at = ((position - bounds.min) / bounds.size() * counts).min(counts - 1.0).floor();
        ((at.z * counts.y + at.y) * counts.x + at.x) as usize
    };
    let [columns, rows, layers] = coarse.to_array().map(|count| count as usize);
    // A coarse box has a seed, in a list that grows and is sorted, and 17 bytes of marks.
    let box_bytes = 3 * size_of::<FlowSample<DVec3>>() + 17;
    check_memory("streamlines: spacing", columns * rows * layers, box_bytes)?;
    let center = |i: usize| xyz([i % columns, i / columns % rows, i / columns / rows]) + 0.5;
    // A seed lies inside one fine box, and not at the corner of eight.
    let seeds = (0..columns * rows * layers)
        .map(|i| bounds.min + (center(i) + 0.1) / coarse * bounds.size());
    let mut seeds = Vec::from_iter(seeds.filter_map(&tracer.flow));
    seeds.sort_by(|a, b| b.speed.total_cmp(&a.speed));

    let (mut lines, mut is_seeded) = (Vec::new(), vec![false; columns * rows * layers]);
    let (fine, mut is_taken) = (2.0 * coarse, vec![false; 8 * is_seeded.len()]);
    let mut visits = vec![0u8; is_taken.len()];
    for seed in seeds {
        if is_seeded[index(seed.position, coarse)] {
            continue;
        }
        // A spiral may come back to a box a few times, but not fill it.
        let mut last = usize::MAX;
        let line = tracer.line(seed.position, |position| {
            let entered = index(position, fine);
            let is_new = std::mem::replace(&mut last, entered) != entered;
            visits[entered] = visits[entered].saturating_add(is_new.into());
            !is_taken[entered] && visits[entered] <= 2
        })?;
        line.iter().for_each(|sample| visits[index(sample.position, fine)] = 0);
        if line.len() as f64 * tracer.step
            >= (MIN_LENGTH * spacing).min(bounds.size().min_element() / 2.0)
        {
            for sample in &line {
                is_seeded[index(sample.position, coarse)] = true;
                is_taken[index(sample.position, fine)] = true;
            }
            lines.push(line);
        }
    }
    Ok(lines)
}
