//! [`Letterbox`]: where the picture is on its display, and at what scale.

use glisk_paint::glam::DVec2;
use glisk_paint::{Color, Event, Image, Rect, xy};

#[derive(Clone, Copy)]
pub(super) struct Letterbox {
    /// The display's size in device pixels, as the user sees it.
    pub screen: [u32; 2],
    /// The picture's size in device pixels.
    pub size: [u32; 2],
    pub logical_size: DVec2,
    /// Device pixels in one of the picture's logical pixels, and in one of the display's.
    pub scale_factor: f64,
    display_scale_factor: f64,
}

impl Letterbox {
    /// With a `fixed` logical size, the picture is as large as fits. Otherwise it fills the screen.
    pub fn new(screen: [u32; 2], display_scale_factor: f64, fixed: Option<[u32; 2]>) -> Self {
        let logical_size = fixed.map_or(xy(screen) / display_scale_factor, xy);
        let scale_factor =
            fixed.map_or(display_scale_factor, |it| (xy(screen) / xy(it)).min_element());
        // Rounding down lets a shape of the logical size cover every pixel.
        let size = (logical_size * scale_factor + 1e-6).max(DVec2::ONE).as_uvec2().into();
        Self { screen, size, logical_size, scale_factor, display_scale_factor }
    }

    /// The picture's top left corner on the screen, in device pixels.
    pub fn corner(&self) -> [u32; 2] {
        [0, 1].map(|axis| (self.screen[axis] - self.size[axis]) / 2)
    }

    /// Converts from the display's logical pixels to the picture's.
    pub fn to_picture(self, point: DVec2) -> DVec2 {
        point * (self.display_scale_factor / self.scale_factor)
            - xy(self.corner()) / self.scale_factor
    }

    pub fn to_display(self, rect: Rect) -> Rect {
        let convert =
            |point| (point * self.scale_factor + xy(self.corner())) / self.display_scale_factor;
        Rect { min: convert(rect.min), max: convert(rect.max) }
    }

    pub fn map(self, mut event: Event) -> Event {
        match &mut event {
            Event::PointerMoved(position) => *position = self.to_picture(*position),
            Event::TouchDown(touch) | Event::TouchMoved(touch) | Event::TouchUp(touch) => {
                touch.position = self.to_picture(touch.position);
            }
            _ => {}
        }
        event
    }

    /// Sets `screen` to `picture` between black bars.
    pub fn frame(&self, picture: &Image, screen: &mut Image) {
        screen.resize(self.screen);
        screen.pixels_mut().fill(Color::BLACK);
        let ([left, top], width) = (self.corner().map(|it| it as usize), self.screen[0] as usize);
        let rows = screen.pixels_mut().chunks_mut(width).skip(top);
        for (row, source) in rows.zip(picture.pixels().chunks(self.size[0] as usize)) {
            row[left..][..source.len()].copy_from_slice(source);
        }
    }
}
