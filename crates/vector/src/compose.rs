//! Builds a page from draw lists. It decides which commands become vectors, and which images.

use crate::page::{Group, Item, Page};
use crate::raster::Raster;
use crate::{shapes, text};
use glam::DVec2;
use glisk_paint::list::{Action, Command, Copies, DrawList, PathStyle, Uniform};
use glisk_paint::{Blend, Color, FillRule, Image, Rect, Result, xy};
use std::ops::Range;

/// Draws what a document can hold only as an image.
pub trait Rasterizer {
    /// Draws `lists`, one over another, on transparency, and returns `area` of the result.
    fn render(&mut self, lists: &[DrawList], area: Rect) -> Result<Image>;
    /// Returns the whole picture, as it was first drawn.
    fn picture(&mut self) -> Result<Image>;
}

/// A command's list, and its index in that.
type Place = (usize, usize);

impl Page {
    /// Describes the picture of `pixels` that `lists` draw over black, as a page of `inches`. Its
    /// images have `print_scale` pixels along each of the picture's.
    pub fn new(
        lists: &[DrawList],
        pixels: [u32; 2],
        inches: DVec2,
        print_scale: f64,
        rasterizer: &mut dyn Rasterizer,
    ) -> Result<Self> {
        let (page, whole) =
            (Self { pixels: xy(pixels), inches, groups: vec![] }, Rect::between([0, 0], pixels));
        let mut composer = Composer { page, print_scale, rasterizer, pending: None };
        let clears = |list: &DrawList, it: &Command| {
            matches!(it.action, Action::Clear(_)) && list.covers_picture(it)
        };
        let cleared = last_place(lists, clears);
        let start = cleared.unwrap_or_default();
        if redraws_a_shown_layer(lists, start) {
            let picture = composer.rasterizer.picture()?;
            composer.add_image(picture, whole);
            return Ok(composer.page);
        }
        let blended = last_place(lists, needs_backdrop).filter(|&place| place >= start);
        match blended {
            Some(end) => composer.flatten(lists, start, end)?,
            None if cleared.is_none() => composer.fill_black(whole),
            None => {}
        }
        let (first_list, first) = blended.map_or(start, |(list, command)| (list, command + 1));
        for (index, list) in lists.iter().enumerate().skip(first_list) {
            composer.add_list(list, if index == first_list { first } else { 0 })?;
        }
        Ok(composer.page)
    }
}

fn is_on_picture(list: &DrawList, command: &Command) -> bool {
    list.targets[command.target].layer.is_none()
}

/// The last command that draws on the picture and passes `test`.
fn last_place(lists: &[DrawList], test: impl Fn(&DrawList, &Command) -> bool) -> Option<Place> {
    lists.iter().enumerate().rev().find_map(|(index, list)| {
        Some((
            index,
            list.commands.iter().rposition(|it| is_on_picture(list, it) && test(list, it))?,
        ))
    })
}

/// Whether a command does more than paint over what is there.
fn needs_backdrop(list: &DrawList, command: &Command) -> bool {
    let is_special = |blend: Blend| blend != Blend::Normal;
    match &command.action {
        Action::Clear(color) => color.a < 255 && !list.covers_picture(command),
        Action::Fade(_) => true,
        Action::Primitives(run) => {
            list.primitives[run.primitives.clone()].iter().any(|it| is_special(it.blend()))
        }
        &Action::Effect(index) => {
            is_special(list.effects[index].params.blend.unwrap_or(command.blend))
        }
        &Action::Scene(index) => {
            let own = list.scenes[index].shaded.iter().filter_map(|(draw, _)| draw.params.blend);
            own.chain([command.blend]).any(is_special)
        }
        _ => is_special(command.blend),
    }
}

/// Only a layer's latest pixels exist, so a picture that shows earlier ones cannot be drawn again.
fn redraws_a_shown_layer(lists: &[DrawList], (first_list, first): Place) -> bool {
    let mut shown = rustc_hash::FxHashSet::default();
    let commands =
        lists[first_list..].iter().flat_map(|list| list.commands.iter().map(move |it| (list, it)));
    commands.skip(first).any(|(list, command)| {
        if let Some(layer) = &list.targets[command.target].layer {
            return shown.contains(&layer.id);
        }
        let uniforms = |range: &Range<usize>| {
            list.uniforms[range.clone()].iter().filter_map(|(_, value)| match value {
                Uniform::Texture(texture) => Some(texture.data.id),
                _ => None,
            })
        };
        match command.action {
            Action::Image(index) => shown.extend([list.textures[list.images[index].texture].id]),
            Action::Effect(index) => shown.extend(uniforms(&list.effects[index].params.uniforms)),
            Action::Scene(index) => {
                let scene = &list.scenes[index];
                let maps = scene.materials.iter().flat_map(|it| it.maps.iter().flatten());
                shown.extend(maps.map(|map| map.texture.data.id));
                shown.extend(
                    scene.shaded.iter().flat_map(|(draw, _)| uniforms(&draw.params.uniforms)),
                );
            }
            _ => {}
        }
        false
    })
}

/// A rectangle that holds all that a command draws.
fn bounds(list: &DrawList, command: &Command) -> Rect {
    let clip = list.targets[command.target].clip.rect;
    let own = match command.action {
        Action::Field(index) => {
            Rect::between([0, 0], list.fields[index].size).transformed(list.fields[index].placement)
        }
        Action::Effect(index) => Rect::new(0, 0, 1, 1).transformed(list.effects[index].placement),
        Action::Scene(index) => list.scenes[index].viewport,
        Action::Image(index) => match &list.images[index].copies {
            Copies::Sprites(range) => {
                Rect::around(list.sprites[range.clone()].iter().flat_map(|it| {
                    let bounds = it.placement.bounds();
                    [bounds.center - bounds.extent, bounds.center + bounds.extent]
                        .map(|it| xy([it.x, it.y]))
                }))
            }
            Copies::Array(_) => clip,
        },
        _ => clip,
    };
    own.inset(-1).intersection(clip)
}

struct Composer<'a> {
    page: Page,
    print_scale: f64,
    rasterizer: &'a mut dyn Rasterizer,
    /// The commands that will make the next image, and their bounds.
    pending: Option<(Vec<usize>, Rect)>,
}

impl Composer<'_> {
    fn items(&mut self, clips: Vec<kurbo::BezPath>) -> &mut Vec<Item> {
        let groups = &mut self.page.groups;
        if groups.last().is_none_or(|last| last.clips != clips) {
            groups.push(Group { clips, items: vec![] });
        }
        &mut groups.last_mut().expect("one was just added").items
    }

    fn fill_black(&mut self, whole: Rect) {
        let style = PathStyle::Fill(FillRule::NonZero);
        self.items(vec![]).push(Item::Path(
            shapes::polygon(whole.corners()),
            style,
            Color::BLACK.into(),
        ));
    }

    fn add_image(&mut self, image: Image, rect: Rect) {
        let trimmed = Raster::new(&image, rect);
        self.items(vec![]).extend(trimmed.map(|(raster, rect)| Item::Image(raster, rect)));
    }

    fn rasterize(&mut self, magnified: &[DrawList], bounds: Rect) -> Result<()> {
        let scale = self.print_scale;
        let area = Rect { min: (bounds.min * scale).floor(), max: (bounds.max * scale).ceil() }
            .intersection(Rect::between([0, 0], magnified[0].size));
        if !area.is_empty() {
            let image = self.rasterizer.render(magnified, area)?;
            self.add_image(image, Rect { min: area.min / scale, max: area.max / scale });
        }
        Ok(())
    }

    /// Adds the commands from `start` to `end`, inclusive, as one image.
    fn flatten(&mut self, lists: &[DrawList], start: Place, end: Place) -> Result<()> {
        let mut parts =
            Vec::from_iter(lists[start.0..=end.0].iter().map(|it| it.magnified(self.print_scale)));
        parts[end.0 - start.0].commands.truncate(end.1 + 1);
        parts[0].commands.drain(..start.1);
        let mut black = glisk_paint::Canvas::default();
        black.begin_frame(parts[0].size, 1.0);
        black.clear(Color::BLACK);
        parts.insert(0, black.finish().clone());
        for part in &mut parts {
            part.commands.retain(|command| part.targets[command.target].layer.is_none());
        }
        self.rasterize(&parts, Rect::between([0, 0], self.page.pixels))
    }

    fn add_list(&mut self, list: &DrawList, first: usize) -> Result<()> {
        let (mut magnified, mut items) = (None, Vec::new());
        for (index, command) in list.commands.iter().enumerate().skip(first) {
            if !is_on_picture(list, command) {
                continue;
            }
            let is_vector = match command.action {
                Action::Text(run) => {
                    text::add_run(list, run, &mut items);
                    true
                }
                _ => shapes::add_command(list, command, &mut items),
            };
            if !is_vector {
                items.clear();
                self.queue(list, index, &mut magnified)?;
            } else if !items.is_empty() {
                self.flush(list, &mut magnified)?;
                self.items(shapes::clips(list, command)).append(&mut items);
            }
        }
        self.flush(list, &mut magnified)
    }

    /// Adds a command to the next image. One that lies well apart starts an image of its own.
    fn queue(
        &mut self,
        list: &DrawList,
        index: usize,
        magnified: &mut Option<DrawList>,
    ) -> Result<()> {
        let (command, area) = (&list.commands[index], |rect: Rect| rect.size().element_product());
        let own = bounds(list, command);
        if own.is_empty() {
            return Ok(());
        }
        if let Some((commands, all)) = &mut self.pending {
            let union = Rect { min: all.min.min(own.min), max: all.max.max(own.max) };
            // Sprites are too many to have an image each.
            if area(union) < 1.2 * (area(*all) + area(own))
                || matches!(command.action, Action::Image(_))
            {
                commands.push(index);
                *all = union;
                return Ok(());
            }
        }
        self.flush(list, magnified)?;
        self.pending = Some((vec![index], own));
        Ok(())
    }

    /// Adds the pending image. `magnified` keeps the enlarged copy of `list` for the next.
    fn flush(&mut self, list: &DrawList, magnified: &mut Option<DrawList>) -> Result<()> {
        let Some((commands, bounds)) = self.pending.take() else { return Ok(()) };
        let copy = magnified.get_or_insert_with(|| list.magnified(self.print_scale));
        let chosen = Vec::from_iter(commands.into_iter().map(|index| copy.commands[index].clone()));
        let all = std::mem::replace(&mut copy.commands, chosen);
        let result = self.rasterize(std::slice::from_ref(copy), bounds);
        copy.commands = all;
        result
    }
}
