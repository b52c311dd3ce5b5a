//! The renderer: sends each op of a list to its surfaces, and the picture to its output.

use crate::device::{Counts, Device, GlInfo, Target, TargetKind};
use crate::passes::{Painter, Scratch, Sieve};
use crate::resources::Resources;
use crate::surface::Surface;
use glisk_paint::list::{Action, DrawList, Op};
use glisk_paint::{Color, GlLevel, Image, Rect, Result, Rotation};
use std::ffi::{CStr, c_void};
use std::time::Duration;

/// A picture with a longer side than this is drawn in tiles of half of it, which bounds the memory
/// that smoothing needs.
const LARGEST_UNTILED: u32 = 4096;

/// Where and how a list is drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Output {
    /// A framebuffer with a depth buffer: 0 is the context's own surface. `None` is the renderer's
    /// memory, which can be of any size.
    pub framebuffer: Option<u32>,
    /// How the picture is turned in the framebuffer. The list's size is the one before turning.
    pub rotation: Rotation,
    /// Antialiases 3D even where that is slow: on software renderers and ES 2.0.
    pub smooth: bool,
    /// Draws over the last picture, instead of starting from black.
    pub keep: bool,
    /// Draws in the renderer's memory and copies that to the framebuffer, so that the picture can
    /// be read back. GL leaves a window's own pixels undefined wherever something covers it.
    pub readable: bool,
}

/// Draws lists with one GL context. Dropping it calls no GL: its objects go with the context, or
/// with [`release`](Self::release).
pub struct Renderer {
    device: Device,
    resources: Resources,
    scratch: Scratch,
    sieve: Sieve,
    /// The picture, when it is in memory.
    tiles: Vec<(Surface, Target)>,
    /// The surfaces that hold the last picture.
    picture: Vec<Surface>,
    size: [u32; 2],
}

impl Renderer {
    /// A renderer for the current context, whose functions `loader` finds.
    ///
    /// # Safety
    /// That context must be current on the calling thread, now and for every later call.
    #[allow(unsafe_code)]
    pub unsafe fn new(loader: impl FnMut(&CStr) -> *const c_void, level: GlLevel) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        let device = unsafe { Device::new(loader, level) }?;
        let (resources, scratch, sieve, tiles, picture, size) = Default::default();
        Ok(Self { device, resources, scratch, sieve, tiles, picture, size })
    }

    /// The driver in use.
    pub fn info(&self) -> &GlInfo {
        &self.device.info
    }

    /// Draws `list`. An op that fails is left out, the rest are drawn, and the first error returned.
    pub fn render(&mut self, list: &DrawList, output: Output) -> Result<()> {
        let created = self.device.counts.objects_created;
        self.device.begin();
        self.device.start_timing();
        self.resources.sweep(&mut self.device, Some(list));
        self.scratch.sweep(&mut self.device, false);
        self.sieve.recycle();
        let kept = self.arrange_picture(list.size, output) && output.keep;
        let result = self.paint(list, output, kept);
        self.device.stop_timing();
        if output.framebuffer.is_none() {
            // No swap follows, so nothing else keeps a program from running ahead without end.
            self.device.hand_over();
        }
        self.device.end();
        // Only new objects can run the driver out of memory, and asking stalls some drivers.
        if cfg!(debug_assertions) || self.device.counts.objects_created != created {
            self.device.check()?;
        }
        result
    }

    /// Draws `list` over what another toolkit has drawn into the bound framebuffer, and leaves the
    /// context's state as it was.
    pub fn render_as_guest(&mut self, list: &DrawList) -> Result<()> {
        let host = self.device.save_host_state();
        let result = self.render(
            list,
            Output { framebuffer: Some(host.framebuffers[0]), keep: true, ..Output::default() },
        );
        self.device.restore_host_state(&host);
        result
    }

    /// Sets `image` to the last picture: upright, with straight alpha. It must have been drawn
    /// in memory, or [`readable`](Output::readable).
    pub fn read_pixels(&mut self, image: &mut Image) -> Result<()> {
        crate::readback::read(
            &mut self.device,
            self.tiles.iter().map(|tile| tile.0),
            self.size,
            &mut self.resources.staging,
            image,
        )?;
        self.device.check()
    }

    /// Waits until everything is drawn.
    pub fn wait(&self) {
        self.device.wait();
    }

    /// What has been asked of the driver since this was last called.
    pub fn take_counts(&mut self) -> Counts {
        let live_objects = self.device.counts.live_objects;
        std::mem::replace(&mut self.device.counts, Counts { live_objects, ..Counts::default() })
    }

    /// The GPU's time for a recent frame. `None` at first, and where the driver cannot tell.
    pub fn gpu_time(&mut self) -> Option<Duration> {
        self.device.gpu_time()
    }

    /// Deletes every GL object, for a context that lives on. The renderer can still be used.
    pub fn release(&mut self) {
        self.resources.sweep(&mut self.device, None);
        self.scratch.sweep(&mut self.device, true);
        self.arrange_picture([0; 2], Output::default());
        self.device.release();
    }

    /// Finds the picture its surfaces. False if they are new, and so hold nothing.
    fn arrange_picture(&mut self, size: [u32; 2], output: Output) -> bool {
        let direct =
            output.framebuffer.filter(|_| output.rotation == Rotation::None && !output.readable);
        let reused = std::mem::replace(&mut self.size, size) == size && !self.tiles.is_empty();
        if direct.is_some() || !reused {
            self.tiles.drain(..).for_each(|(_, target)| self.device.delete_target(&target));
        }
        if direct.is_none() && !reused {
            let limit = self.device.info.max_texture_size.min(LARGEST_UNTILED);
            let side =
                if size[0].max(size[1]) <= limit { limit } else { limit.min(LARGEST_UNTILED / 2) };
            // Equal tiles can share their scratch targets. The last ones may overhang.
            let [width, height] =
                size.map(|whole| whole.div_ceil(whole.div_ceil(side).max(1)).max(1));
            for (x, y) in (0..size[1])
                .step_by(height as usize)
                .flat_map(|y| (0..size[0]).step_by(width as usize).map(move |x| (x, y)))
            {
                let target = self.device.create_target([width, height], TargetKind::Color);
                let surface = Surface {
                    framebuffer: target.framebuffer,
                    size: target.size,
                    area: Rect::new(x, y, width, height),
                };
                self.tiles.push((surface, target));
            }
        }
        self.picture.clear();
        self.picture.extend(self.tiles.iter().map(|tile| tile.0));
        self.picture.extend(
            direct
                .filter(|_| size[0] > 0 && size[1] > 0)
                .map(|framebuffer| Surface::whole(framebuffer, size)),
        );
        reused || direct.is_some()
    }

    fn paint(&mut self, list: &DrawList, output: Output, kept: bool) -> Result<()> {
        let Self { device, resources, scratch, sieve, picture, tiles, .. } = self;
        let mut painter = Painter::new(device, resources, scratch, sieve, list, output);
        painter.measure_frag_coord()?;
        let whole = Rect::between([0, 0], list.size);
        let clears_all = |op: &Op| match op.action {
            Action::Clear(color)
                if list.clips[op.clip].rect == whole && list.clips[op.clip].turned == 0 =>
            {
                Some(color)
            }
            _ => None,
        };
        let mut background = (!kept).then_some(Color::BLACK);
        let same_layer = |a: &Op, b: &Op| {
            a.layer.as_ref().map(|layer| layer.revision)
                == b.layer.as_ref().map(|layer| layer.revision)
        };
        // The empty run at the end clears a picture that nothing was drawn in.
        for mut run in list.ops.chunk_by(same_layer).chain([&[][..]]) {
            if let Some(layer) = run.first().and_then(|op| op.layer.as_ref()) {
                let (target, new) = painter.resources.layer(painter.device, layer);
                let surface = Surface {
                    size: target.size,
                    ..Surface::whole(target.framebuffer, layer.size())
                };
                painter.play(surface, new.then_some(Color::TRANSPARENT), run);
                continue;
            }
            while let Some(color) = run.first().and_then(clears_all) {
                (background, run) = (Some(color), &run[1..]);
            }
            if background.is_some() || !run.is_empty() {
                picture.iter().for_each(|&surface| painter.play(surface, background, run));
                background = None;
            }
        }
        if let Some(framebuffer) = output.framebuffer.filter(|_| !tiles.is_empty()) {
            painter.show_turned(
                tiles,
                Surface::whole(framebuffer, output.rotation.turn_size(list.size)),
                output.rotation,
            );
        }
        painter.finish()
    }
}
