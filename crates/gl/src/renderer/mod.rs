//! The renderer: has a list prepared, draws each op into the picture or a layer, and presents the picture.

mod apart;
mod ids;

use crate::destination::{Destination, Tile};
use crate::device::{Counts, Device, Format, Framebuffer, GlInfo};
use crate::passes::Painter;
use crate::readback::{self, PendingPicture, PendingReads};
use crate::resources::{Resources, gpu_arrays::GpuArrays};
use crate::software::culler::TriangleCuller;
use crate::tuning::Tuning;
use glisk_core::{ArrayPool, GpuArray, GpuMemory, check_length};
use glisk_paint::list::{CompileResult, ConsumerLimits, DrawList, Measurement};
use glisk_paint::{Color, GlLevel, Image, Rect, Result, Rotation};
use glisk_prepare::{ArrayPolicy, FillStrategy, Op, OpKind, PreparedList, Preparer};
#[cfg(not(target_family = "wasm"))]
use std::ffi::{CStr, c_void};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

/// Where and how a list is drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Output {
    /// A framebuffer with a depth buffer. `None` keeps the picture in the renderer's own targets,
    /// where it can be of any size.
    pub framebuffer: Option<Framebuffer>,
    /// How the picture is rotated in the framebuffer. The list's size is the one before rotation.
    pub rotation: Rotation,
    /// The framebuffer's size before rotation, if it is larger than the picture. The picture is then
    /// centred between black bars.
    pub letterbox: Option<[u32; 2]>,
    /// Antialiases 3D even where that is slow: on software renderers and ES 2.0.
    pub smooth: bool,
    /// Draws over the last picture, instead of starting from black.
    pub keep: bool,
    /// Starts from transparency, instead of black.
    pub transparent: bool,
    /// Draws in the renderer's own targets and copies them to the framebuffer, so that the picture
    /// can be read back. GL leaves a window's pixels undefined where another window covers it.
    pub readable: bool,
}

/// Draws lists with one GL context. Dropping it calls no GL: its objects are freed with the
/// context, or by [`release`](Self::release).
pub struct Renderer {
    preparer: Preparer,
    device: Device,
    resources: Resources,
    culler: TriangleCuller,
    /// Empty while the picture is drawn directly into the output's framebuffer.
    tiles: Vec<Tile>,
    /// Made when depth or ids are first drawn.
    ids: Option<Box<ids::IdPicture>>,
    pending_reads: PendingReads,
    /// The size of the last picture, in pixels.
    size: [u32; 2],
    /// Whether every pixel of it is known to be opaque, so that reading it back need not check.
    is_opaque: bool,
}

impl Renderer {
    /// A renderer for the current context, whose functions `loader` finds.
    ///
    /// # Safety
    /// That context must be current on the calling thread, now and for every later call. After
    /// a [`render`](Self::render), it must outlive the renderer.
    #[cfg(not(target_family = "wasm"))]
    #[allow(unsafe_code)]
    pub unsafe fn new(
        loader: impl FnMut(&CStr) -> *const c_void,
        level: GlLevel,
        tuning: Tuning,
    ) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        unsafe { Device::from_loader(loader, level, tuning) }.map(Self::with_device)
    }

    /// A renderer for a browser's context.
    #[cfg(target_family = "wasm")]
    #[allow(unsafe_code)]
    pub fn for_webgl(context: web_sys::WebGl2RenderingContext, tuning: Tuning) -> Result<Self> {
        // SAFETY: a WebGL context is always current, and the renderer keeps it alive.
        unsafe {
            Self::from_context(glow::Context::from_webgl2_context(context), GlLevel::Es3, tuning)
        }
    }

    /// A renderer for a context that is already loaded. On ES 2.0 it cannot
    /// [`render_as_guest`](Self::render_as_guest), which needs two functions that glow lacks.
    ///
    /// # Safety
    /// The context must be current on the calling thread, now and for every later call. After
    /// a [`render`](Self::render), it must outlive the renderer.
    #[allow(unsafe_code)]
    pub unsafe fn from_context(gl: glow::Context, level: GlLevel, tuning: Tuning) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        unsafe { Device::new(gl, level, tuning) }.map(Self::with_device)
    }

    fn with_device(device: Device) -> Self {
        let preparer = Self::preparer_for(&device);
        let (resources, culler, tiles, ids, pending_reads, size) = Default::default();
        Self {
            preparer,
            device,
            resources,
            culler,
            tiles,
            ids,
            pending_reads,
            size,
            is_opaque: false,
        }
    }

    fn preparer_for(device: &Device) -> Preparer {
        let array_policy = match device.capabilities.instancing {
            false => ArrayPolicy::Expand,
            true if device.workarounds.expand_arrays_on_cpu => ArrayPolicy::Software,
            true => ArrayPolicy::Gpu,
        };
        let fill_strategy = match device.workarounds.composite_masks {
            true => FillStrategy::Masks,
            false => FillStrategy::Meshes,
        };
        Preparer::new(array_policy, fill_strategy)
    }

    /// The driver in use.
    pub fn info(&self) -> &GlInfo {
        &self.device.info
    }

    /// The value of [`DrawList::limits`] that suits this renderer.
    pub fn limits(&self) -> ConsumerLimits {
        /// A larger field would take more than 256 MB on the GPU.
        const MAX_SIDE: u32 = 8192;
        let fine_field = match self.device.workarounds.average_fields_on_cpu {
            true => 0,
            false => self.device.limits.texture_size.min(MAX_SIDE) as usize,
        };
        ConsumerLimits {
            fine_field,
            gpu_array_bytes: GpuArrays::max_bytes(&self.device),
            min_polyline_points: self.device.workarounds.min_polyline_points,
            print_scale: 1.0,
        }
    }

    /// Measures each of the `numbers` in an array's groups, on the GPU.
    pub fn measure(&mut self, array: &GpuArray, numbers: usize) -> Result<Vec<Measurement>> {
        let _turn = self.take_turn();
        let Self { device, resources: Resources { gpu_arrays, built_in_programs, .. }, .. } = self;
        outside_frame(device, |device| {
            gpu_arrays.measure(device, built_in_programs, array, numbers)
        })
    }

    /// Draws `list`. An op that fails is left out, the rest are drawn, and the first error
    /// returned.
    pub fn render(&mut self, list: &DrawList, output: Output) -> Result<()> {
        self.render_with_pool(list, output, Some(&list.pool))
    }

    /// `pool` is the list's, if it may be given mapped memory.
    fn render_with_pool(
        &mut self,
        list: &DrawList,
        output: Output,
        pool: Option<&ArrayPool>,
    ) -> Result<()> {
        let _turn = self.take_turn();
        let created = self.device.counts.objects_created;
        self.device.begin_frame();
        self.device.start_timing();
        self.resources.free_unused(&mut self.device, Some(list));
        self.resources.atlas.truncate(&mut self.device, self.preparer.atlas_page_count());
        self.resources.masks.truncate(&mut self.device, self.preparer.mask_page_count());
        self.culler.recycle();
        self.resources.mapped.begin_frame(&self.device, pool);
        let result = self.draw_frame(list, output);
        self.resources.free_spares(&mut self.device);
        self.device.stop_timing();
        // An empty list, as from two flushes in a row, says nothing of what the next will need.
        if !list.commands.is_empty() {
            self.resources.mapped.end_frame(&mut self.device);
        }
        if output.framebuffer.is_none() {
            // No buffer swap follows, so nothing else stops frames from piling up in the driver.
            self.device.throttle();
        }
        self.device.end_frame();
        // Only new objects can run the driver out of memory, and asking stalls some drivers.
        if cfg!(debug_assertions) || self.device.counts.objects_created != created {
            self.device.check_errors()?;
        }
        result
    }

    /// Draws `list` over what another toolkit has drawn into the bound framebuffer, and leaves the
    /// context's state as it was.
    #[cfg(not(target_family = "wasm"))]
    pub fn render_as_guest(&mut self, list: &DrawList) -> Result<()> {
        let host = self.device.save_host_state()?;
        let framebuffer = Some(host.draw_framebuffer);
        let output = Output { framebuffer, keep: true, ..Output::default() };
        // The host may destroy its context at any time, and mapped memory with it.
        let result = self.render_with_pool(list, output, None);
        self.device.restore_host_state(&host);
        result
    }

    /// Removes and returns the outcome of each user shader that the last list caused to be compiled.
    pub fn take_compile_results(&mut self) -> impl Iterator<Item = CompileResult> {
        self.resources.compile_results.drain(..)
    }

    /// Sets `image` to the last picture, unrotated and with straight alpha. The picture must have
    /// been drawn with no framebuffer, or as [`readable`](Output::readable).
    pub fn read_pixels(&mut self, image: &mut Image) -> Result<()> {
        image.resize(self.size);
        self.read_pixels_into(image.pixels_mut())
    }

    /// As [`read_pixels`](Self::read_pixels), for a slice that is as long as the picture.
    pub fn read_pixels_into(&mut self, pixels: &mut [Color]) -> Result<()> {
        let _turn = self.take_turn();
        let [width, height] = self.size.map(|side| side as usize);
        check_length("pixels", pixels.len(), width * height, "pixels in the picture")?;
        let Self { device, tiles, resources, is_opaque, .. } = self;
        readback::read(device, tiles, width, *is_opaque, &mut resources.staging, pixels);
        self.wait_for_shared_memory();
        self.device.check_errors()
    }

    /// As [`read_pixels`](Self::read_pixels), for GPU memory that is as large as the picture. The
    /// pixels go through the CPU only if they must.
    pub fn export_pixels(&mut self, memory: &dyn GpuMemory) -> Result<()> {
        let turn = self.take_turn();
        let Self { device, resources: Resources { gpu_arrays, built_in_programs, .. }, .. } = self;
        if let [Tile { target, .. }] = &self.tiles[..]
            && memory.bytes() <= GpuArrays::max_bytes(device)
            && outside_frame(device, |it| {
                gpu_arrays.export(it, built_in_programs, &target.colors[0], memory)
            })?
        {
            return Ok(());
        }
        drop(turn);
        let mut image = Image::default();
        self.read_pixels(&mut image)?;
        memory.upload(image.bytes())
    }

    /// Starts [`read_pixels`](Self::read_pixels), and waits only for the picture before. Returns
    /// `None` if the driver cannot do that, or would gain nothing by it.
    pub fn start_read(&mut self) -> Option<PendingPicture> {
        let _turn = self.take_turn();
        let Device { capabilities, workarounds, .. } = self.device;
        match &self.tiles[..] {
            [tile] if capabilities.persistent_mapping && !workarounds.read_back_at_once => {
                self.pending_reads.start(&mut self.device, tile)
            }
            _ => None,
        }
    }

    /// Waits until everything is drawn.
    pub fn wait(&mut self) {
        let _turn = self.take_turn();
        self.device.wait();
        self.wait_for_shared_memory();
    }

    /// Waits until the GPU has finished with the memory that it shares with the CPU.
    fn wait_for_shared_memory(&mut self) {
        self.resources.mapped.wait(&mut self.device);
        self.pending_reads.wait(&mut self.device);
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

    /// Whether a compute API may hold some of its buffers. Destroying the context would not free
    /// those, so [`release`](Self::release) must be called first.
    pub fn is_sharing(&self) -> bool {
        self.resources.gpu_arrays.is_sharing()
    }

    /// Deletes every GL object, for a context that lives on. The renderer can still be used.
    pub fn release(&mut self) {
        let _turn = self.take_turn();
        self.resources.free_unused(&mut self.device, None);
        self.delete_tiles();
        self.ids.take().into_iter().for_each(|ids| ids.delete(&mut self.device));
        self.pending_reads.release(&mut self.device);
        self.size = [0; 2];
        self.device.release();
    }

    /// Keeps other threads' renderers out of a driver that cannot serve two at once, until the guard
    /// is dropped.
    fn take_turn(&self) -> Option<MutexGuard<'static, ()>> {
        static DRIVER: Mutex<()> = Mutex::new(());
        self.device.workarounds.contexts_race.then(|| glisk_core::lock(&DRIVER))
    }

    fn draw_frame(&mut self, list: &DrawList, output: Output) -> Result<()> {
        // The framebuffer to draw straight into, if the picture needs no copy.
        let needs_copy =
            output.rotation != Rotation::None || output.readable || output.letterbox.is_some();
        let direct = output.framebuffer.filter(|_| !needs_copy);
        let resized = std::mem::replace(&mut self.size, list.size) != list.size;
        if direct.is_some() || resized {
            self.delete_tiles();
        }
        let needs_tiles = direct.is_none() && self.tiles.is_empty();
        if needs_tiles {
            self.tiles = Tile::cover(&mut self.device, self.size, &[Format::Rgba8])?;
        }
        let empty = if output.transparent { Color::TRANSPARENT } else { Color::BLACK };
        let mut background = (needs_tiles || !output.keep).then_some(empty);

        let Self { preparer, device, resources, culler, tiles, is_opaque, .. } = self;
        let direct = direct.filter(|_| !list.size.contains(&0));
        let picture = (tiles.iter().map(|tile| tile.destination))
            .chain(direct.map(|framebuffer| Destination::whole(framebuffer, list.size)));
        let draw_chunk = |chunk: PreparedList| {
            let mut painter =
                Painter::new(device, resources, culler, chunk, output.framebuffer, output.smooth);
            painter.probe_frag_coord()?;
            draw_ops(&mut painter, chunk, picture.clone(), background.take(), is_opaque);
            if let Some(framebuffer) =
                output.framebuffer.filter(|_| chunk.is_last && !tiles.is_empty())
            {
                let screen = Destination::whole(
                    framebuffer,
                    output.rotation.rotate_size(output.letterbox.unwrap_or(list.size)),
                );
                painter.present(tiles, screen, output.rotation);
            }
            painter.finish()
        };
        preparer.prepare(list, draw_chunk)
    }

    fn delete_tiles(&mut self) {
        Tile::delete_all(&mut self.device, &mut self.tiles);
    }
}

/// Runs `draw` with the state that a frame's draws rely on.
fn outside_frame<T>(device: &mut Device, draw: impl FnOnce(&mut Device) -> Result<T>) -> Result<T> {
    device.begin_frame();
    let result = draw(device);
    device.end_frame();
    device.check_errors().and(result)
}

/// Draws each run of ops into its layer, or into every part of `picture`. The picture is first
/// cleared to `background`, if there is one.
fn draw_ops(
    painter: &mut Painter,
    prepared: PreparedList,
    picture: impl Iterator<Item = Destination> + Clone,
    mut background: Option<Color>,
    is_opaque: &mut bool,
) {
    let (list, ops) = (prepared.list, prepared.ops);
    let whole = Rect::between([0, 0], list.size);
    let target = |op: &Op| &list.targets[op.target];
    let full_clear_color = |op: &Op| match (op.kind, &target(op).clip) {
        (OpKind::Clear(color), clip) if clip.rect == whole && clip.rotated == 0 => Some(color),
        _ => None,
    };
    let runs = ops.chunk_by(|a, b| target(a).layer_revision() == target(b).layer_revision());
    // The empty run at the end clears a picture that nothing was drawn in.
    for mut run in runs.chain([&[][..]]) {
        if let Some(layer) = run.first().and_then(|op| target(op).layer.as_ref()) {
            painter.draw_layer(layer, run);
            continue;
        }
        while let Some(color) = run.first().and_then(full_clear_color) {
            (background, run) = (Some(color), &run[1..]);
        }
        if background.is_some() || !run.is_empty() {
            picture.clone().for_each(|destination| painter.draw_ops(destination, background, run));
            *is_opaque = background.take().map_or(*is_opaque, |color| color.a == 255)
                && run.iter().all(|op| keeps_opaque(op.kind));
        }
    }
}

/// Whether an op is sure to leave an opaque pixel opaque.
fn keeps_opaque(kind: OpKind) -> bool {
    match kind {
        OpKind::Batch(_) | OpKind::Polyline(_) | OpKind::Marks(_) | OpKind::Field(_) => true,
        OpKind::Clear(_) | OpKind::Fade(_) | OpKind::Effect(_) | OpKind::Scene(_) => false,
    }
}
