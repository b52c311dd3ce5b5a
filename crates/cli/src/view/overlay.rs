//! The text over the viewer's picture.

use glisk::prelude::*;

const TEXT_SIZE: f64 = 14.0;
const MARGIN: f64 = 12.0;
const NOTICE_HEIGHT: f64 = 32.0;

const HELP: [(&str, &str); 13] = [
    ("Drag", "orbit"),
    ("Right drag", "pan (or Shift and drag)"),
    ("Wheel", "zoom (or pinch)"),
    ("F", "frame the model"),
    ("W", "wireframe"),
    ("G", "grid"),
    ("U", "next up axis"),
    ("O", "orthographic"),
    ("Space", "play or pause"),
    ("Left, Right", "choose a clip"),
    ("S", "save a screenshot"),
    ("Drop a file", "open it"),
    ("H, Esc", "hide this; quit"),
];

/// Draws the status line at the bottom left and, if it fits, the help hint at the bottom right.
pub fn status(canvas: &mut Canvas, text: &str, ink: Color) {
    let corner = canvas.size() - MARGIN;
    let ink = ink.alpha(0.8);
    canvas
        .text(text, [MARGIN, corner.y])
        .math(false)
        .size(TEXT_SIZE)
        .color(ink)
        .align(Align::Left, VAlign::Bottom);
    if Font::default().measure(text, TEXT_SIZE).x + 100.0 < corner.x {
        canvas
            .text("H for help", corner)
            .size(TEXT_SIZE)
            .color(ink)
            .align(Align::Right, VAlign::Bottom);
    }
}

pub fn help(canvas: &mut Canvas, below_notice: bool) {
    const LINE: f64 = 20.0;
    let top = MARGIN + if below_notice { NOTICE_HEIGHT } else { 0.0 };
    let panel = Rect::new(MARGIN, top, 290, LINE * HELP.len() as f64 + 2.0 * MARGIN);
    canvas.rounded_rect(panel, 8, Color::BLACK.alpha(0.75));
    for (line, (keys, action)) in HELP.into_iter().enumerate() {
        let y = top + MARGIN + LINE * line as f64;
        canvas.text(keys, [2.0 * MARGIN, y]).size(TEXT_SIZE).color(Color::GOLD);
        canvas.text(action, [2.0 * MARGIN + 96.0, y]).size(TEXT_SIZE).color(Color::WHITE);
    }
}

/// Draws a message across the top, with the text shrunk to fit.
pub fn notice(canvas: &mut Canvas, text: &str, color: Color) {
    let (width, needed) = (canvas.size().x, Font::default().measure(text, TEXT_SIZE).x);
    let size = TEXT_SIZE * ((width - 2.0 * MARGIN) / needed).clamp(0.6, 1.0);
    canvas.rect(Rect::new(0, 0, width, NOTICE_HEIGHT), Color::BLACK.alpha(0.75));
    canvas
        .text(text, [MARGIN, NOTICE_HEIGHT / 2.0])
        .math(false)
        .size(size)
        .color(color)
        .align(Align::Left, VAlign::Middle);
}
