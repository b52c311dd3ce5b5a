//! `EXT_meshopt_compression` and `KHR_meshopt_compression`, which compress whole buffer views.

use super::accessor::Buffers;
use super::schema::Meshopt;
use crate::{ParseResult, catch_panic, check_memory};
use glisk_core::parallel;
use meshoptimizer_rs::{Limits, Workspace, codec};

/// Decompresses every compressed buffer view, on all cores.
pub fn decompress(mut buffers: Buffers) -> ParseResult<Buffers> {
    let with_context = |view: usize| move |why| format!("buffer view {view}: {why}");
    let (mut streams, budget) = (Vec::new(), buffers.budget());
    for (view, json) in buffers.document.buffer_views.iter().enumerate() {
        let Some(json) = json.extensions.meshopt.as_deref() else { continue };
        buffers.charge(json.count, json.byte_stride).map_err(with_context(view))?;
        let bytes = buffers.slice(view, json.buffer, json.byte_offset, json.byte_length)?;
        streams.push((view, json, bytes));
    }
    check_memory("arrays", budget - buffers.budget())?;
    let views = parallel::map(streams.into_iter(), |(view, json, bytes)| {
        Ok((view, catch_panic(|| decode(json, bytes)).map_err(with_context(view))?))
    });
    buffers.meshopt_views = views.into_iter().collect::<ParseResult<_>>()?;
    Ok(buffers)
}

fn decode(json: &Meshopt, bytes: &[u8]) -> ParseResult<Vec<u8>> {
    let (count, stride) = (json.count, json.byte_stride);
    let damaged = |error| format!("its meshopt data is damaged: {error}");
    // The size is within the budget already.
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let decode = match json.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer,
        "TRIANGLES" => codec::decode_index_buffer,
        "INDICES" => codec::decode_index_sequence,
        other => return Err(format!("\"{other}\" is no meshopt mode")),
    };
    let mut elements = decode(count, stride, bytes, workspace).map_err(damaged)?;
    let filter = match json.filter.as_deref() {
        None | Some("NONE") => return Ok(elements),
        Some("OCTAHEDRAL") => codec::decode_filter_oct,
        Some("QUATERNION") => codec::decode_filter_quat,
        Some("EXPONENTIAL") => codec::decode_filter_exp,
        Some("COLOR") => codec::decode_filter_color,
        Some(other) => return Err(format!("\"{other}\" is no meshopt filter")),
    };
    filter(&mut elements, count, stride, workspace).map_err(damaged)?;
    Ok(elements)
}
