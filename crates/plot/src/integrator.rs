//! Follows a flow's direction, in steps of equal length.

use glam::{DVec2, DVec3};
use std::ops::{Add, Mul};

/// A 2D or 3D vector.
pub(crate) trait Vector: Copy + Add<Output = Self> + Mul<f64, Output = Self> {
    fn dot(self, other: Self) -> f64;
}

impl Vector for DVec2 {
    fn dot(self, other: Self) -> f64 {
        DVec2::dot(self, other)
    }
}

impl Vector for DVec3 {
    fn dot(self, other: Self) -> f64 {
        DVec3::dot(self, other)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct FlowSample<V = DVec2> {
    pub position: V,
    /// The unit vector that points downstream.
    pub direction: V,
    pub speed: f64,
}

/// Returns the flow at a position, or `None` where there is none.
pub(crate) trait Flow<V = DVec2>: Fn(V) -> Option<FlowSample<V>> + Sync {}

impl<V, F: Fn(V) -> Option<FlowSample<V>> + Sync> Flow<V> for F {}

/// Takes one Adams-Bashforth-Moulton step, which samples the flow only once. `last` and `older` are
/// the directions one and two steps before `from`. Returns `None` if the line curves so much that
/// the estimated error exceeds 0.003 pixels.
#[inline]
pub(crate) fn adams_step(
    from: FlowSample,
    [last, older]: [DVec2; 2],
    step: f64,
    flow: &impl Flow,
) -> Option<FlowSample> {
    let predicted =
        from.position + (23.0 * from.direction - 16.0 * last + 5.0 * older) * (step / 12.0);
    let next = flow(predicted)?;
    let correction = (next.direction - older - 3.0 * (from.direction - last)) * (step * 0.375);
    (correction.length_squared() < 1e-5)
        .then_some(FlowSample { position: predicted + correction, ..next })
}

/// Takes one fourth-order Runge-Kutta step. Returns `None` at a boundary, or where the flow
/// reverses.
pub(crate) fn rk4_step<V: Vector>(
    from: FlowSample<V>,
    step: f64,
    flow: &impl Flow<V>,
) -> Option<FlowSample<V>> {
    let sample_along = |direction: V, weight: f64| {
        flow(from.position + direction * (step * weight))
            .filter(|sample| sample.direction.dot(from.direction) > 0.0)
    };
    let second = sample_along(from.direction, 0.5)?.direction;
    let third = sample_along(second, 0.5)?.direction;
    let fourth = sample_along(third, 1.0)?.direction;
    sample_along(from.direction + (second + third) * 2.0 + fourth, 1.0 / 6.0)
}
