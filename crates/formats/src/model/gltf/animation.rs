//! Animations to clips.

use super::accessor::Store;
use super::entry;
use super::schema::{self, Animation};
use super::tree::Order;
use crate::Parsed;
use crate::model::Builder;
use crate::model::text::printable;
use glisk_paint::model::{Channel, Clip, Interpolation, Property};

pub fn read(
    animation: &Animation,
    store: &Store,
    order: &Order,
    builder: &mut Builder,
) -> Parsed<Clip> {
    let mut clip = Clip {
        name: printable(animation.name.as_deref().unwrap_or_default()),
        channels: Vec::new(),
    };
    for (index, channel) in animation.channels.iter().enumerate() {
        let channel = read_channel(animation, channel, store, order, builder);
        clip.channels.extend(channel.map_err(|why| format!("channel {index}: {why}"))?);
    }
    Ok(clip)
}

fn read_channel(
    animation: &Animation,
    channel: &schema::Channel,
    store: &Store,
    order: &Order,
    builder: &mut Builder,
) -> Parsed<Option<Channel>> {
    let (node, property, width) = match (channel.target.node, channel.target.path.as_str()) {
        (Some(node), "translation") => (node, Property::Translation, 3),
        (Some(node), "rotation") => (node, Property::Rotation, 4),
        (Some(node), "scale") => (node, Property::Scale, 3),
        (Some(node), "weights") => (node, Property::Weights, 1),
        (_, path) => {
            builder.warn(format!(
                "animation of \"{path}\" with no node, or of that kind, is not played"
            ));
            return Ok(None);
        }
    };
    let node = order.place(node)?;
    if property == Property::Weights && builder.data.nodes[node].weights.is_empty() {
        return Ok(None);
    }
    let sampler = entry("sampler", &animation.samplers, channel.sampler)?;
    let interpolation = match sampler.interpolation.as_deref() {
        Some("STEP") => Interpolation::Step,
        Some("LINEAR") | None => Interpolation::Linear,
        Some("CUBICSPLINE") => Interpolation::Cubic,
        Some(other) => return Err(format!("\"{other}\" is no interpolation")),
    };
    let times = store.accessor(sampler.input, &[1])?.floats()?;
    let values = store.accessor(sampler.output, &[width])?.normalized().floats()?;
    Ok(Some(Channel { node, property, interpolation, times, values }))
}
