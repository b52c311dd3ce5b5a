//! Counts values into bins, as numpy does.

use crate::numbers::TASK_NUMBERS;
use glisk_core::parallel;
use glisk_paint::{ColorScale, Error, Result, Scalar};

const MAX_BINS: usize = 1_000_000;

/// A histogram's bins. It converts from a count or from a list of edges.
#[derive(Clone, Copy, Debug)]
pub enum Bins<'a> {
    /// That many of equal width, from the least value to the greatest.
    Count(usize),
    /// One between each edge and the next, which must rise. Only the last holds its upper edge.
    Edges(&'a [f64]),
}

impl From<usize> for Bins<'_> {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl<'a> From<&'a [f64]> for Bins<'a> {
    fn from(edges: &'a [f64]) -> Self {
        Self::Edges(edges)
    }
}

impl<'a, const N: usize> From<&'a [f64; N]> for Bins<'a> {
    fn from(edges: &'a [f64; N]) -> Self {
        Self::Edges(edges)
    }
}

/// Returns the edges, and how many values lie between each and the next.
pub(super) fn count<T: Scalar>(
    values: &[T],
    bins: Bins,
    log: bool,
) -> Result<(Vec<f64>, Vec<u64>)> {
    let edges = match bins {
        Bins::Count(count @ 1..=MAX_BINS) => {
            let (low, high) =
                ColorScale { log, ..Default::default() }.fit(values).range().into_inner();
            let step = high / count as f64 - low / count as f64;
            let edge = |index: usize| match log {
                true => low * (high / low).powf(index as f64 / count as f64),
                false => low + step * index as f64,
            };
            (0..count).map(edge).chain([high]).collect()
        }
        Bins::Edges(edges)
            if edges.len() > 1 && edges.is_sorted() && edges.iter().all(|it| it.is_finite()) =>
        {
            edges.to_vec()
        }
        _ => {
            let problem = format!(
                "expected a count of 1 to {MAX_BINS}, or two or more finite edges that rise"
            );
            return Err(Error::argument("chart: bins", problem));
        }
    };
    let (bins, first, last) = (edges.len() - 1, edges[0], edges[edges.len() - 1]);
    let per_unit = bins as f64 / (last - first);
    let count_part = |part: &[T]| {
        let mut counts = vec![0u64; bins];
        for value in
            part.iter().map(|value| value.to_f64()).filter(|it| (first..=last).contains(it))
        {
            let guess = (((value - first) * per_unit) as usize).min(bins - 1);
            let is_right = edges[guess] <= value && value < edges[guess + 1];
            counts[if is_right {
                guess
            } else {
                edges[1..bins].partition_point(|&edge| edge <= value)
            }] += 1;
        }
        counts
    };
    let add =
        |sum: Vec<u64>, part: Vec<u64>| sum.into_iter().zip(part).map(|(a, b)| a + b).collect();
    let parts = values.chunks(parallel::part_length(values.len(), TASK_NUMBERS.max(16 * bins)));
    let counts = parallel::fold(parts, count_part, vec![0; bins], add);
    Ok((edges, counts))
}
