//! The text field, and the typing that goes to it.

use super::Controls;
use super::editor::{Edit, Modifiers, Selection, caret_x, place_at};
use super::paint::Shapes;
use super::pointer::{Press, Target};
use super::theme::{GAP, PADDING, ROW_HEIGHT, TEXT_SIZE, Theme};
use glisk_paint::glam::dvec2;
use glisk_paint::list::{Grapheme, is_right_to_left};
use glisk_paint::{Align, Event, Font, Key, Rect};

/// The most seconds from one click to the next of a double click.
const DOUBLE_CLICK: f64 = 0.4;

/// The field that is being typed in.
#[derive(Clone, Copy, Default)]
pub(super) struct Focus {
    /// Counts the panel's text fields from 0.
    field: usize,
    selection: Selection,
    /// How far its text is moved left, in panel units.
    scroll: f64,
    /// Whether a finger gave it the focus.
    pub by_touch: bool,
    /// Where its caret was drawn.
    pub caret: Rect,
    /// When it was last clicked, and the place in the text.
    clicked: Option<(f64, usize)>,
}

#[derive(Default)]
pub(super) struct Typing {
    /// The focus as this frame began.
    pub focus: Option<Focus>,
    /// What that becomes, as far as the fields so far have decided.
    next_focus: Option<Focus>,
    /// This frame's edits. Each has the index of the press that moved the focus before it, if one did.
    edits: Vec<(Option<usize>, Edit)>,
    last_press: Option<usize>,
    /// What an input method is composing.
    composition: String,
    modifiers: Modifiers,
    /// What is to go to the clipboard.
    pub copied: Option<String>,
    /// Whether Enter was pressed in the field that was added last.
    is_entered: bool,
    /// How many fields this frame has so far, and how many the last one had.
    fields: [usize; 2],
}

impl Typing {
    pub fn begin_frame(&mut self) {
        self.edits.clear();
        (self.last_press, self.is_entered, self.fields) = (None, false, [0, self.fields[0]]);
    }

    /// Notes that the press at `index` moves the focus: to a field, or away.
    pub fn note_press(&mut self, index: usize) {
        self.last_press = Some(index);
    }

    pub fn push(&mut self, edit: Edit) {
        if self.focus.is_some() || self.last_press.is_some() {
            self.edits.push((self.last_press, edit));
        }
    }

    pub fn apply(&mut self, event: &Event) {
        // Windows reports AltGr, which types, as Control with Alt.
        let modifiers =
            Modifiers { control: self.modifiers.control && !self.modifiers.alt, ..self.modifiers };
        let is_down = matches!(event, Event::KeyDown(_));
        match *event {
            Event::KeyDown(Key::Shift) | Event::KeyUp(Key::Shift) => self.modifiers.shift = is_down,
            Event::KeyDown(Key::Alt) | Event::KeyUp(Key::Alt) => self.modifiers.alt = is_down,
            Event::KeyDown(Key::Control | Key::Super) | Event::KeyUp(Key::Control | Key::Super) => {
                self.modifiers.control = is_down;
            }
            Event::FocusLost => self.modifiers = Modifiers::default(),
            Event::KeyDown(key) if self.composition.is_empty() => {
                self.push(Edit::Key(key, modifiers))
            }
            Event::Text(character) if !modifiers.control => {
                self.push(Edit::Insert(character.into()))
            }
            Event::Pasted(ref text) => self.push(Edit::Insert(text.clone())),
            Event::Composing(ref text) => self.composition.clone_from(text),
            _ => {}
        }
    }

    pub fn end_frame(&mut self) {
        self.focus = self.next_focus.take();
        if self.focus.is_none() {
            self.composition.clear();
        }
    }

    /// Applies the edits that follow `press`. Returns the focus after them.
    fn edit(
        &mut self,
        mut focus: Focus,
        press: Option<usize>,
        text: &mut String,
        font: &Font,
    ) -> Option<Focus> {
        focus.selection.clamp(text);
        for (_, edit) in self.edits.iter().filter(|(after, _)| *after == press) {
            match *edit {
                Edit::Key(key @ (Key::Enter | Key::Escape), _) => {
                    self.is_entered = key == Key::Enter;
                    return None;
                }
                Edit::Key(Key::Tab, Modifiers { shift, .. }) => {
                    let count = self.fields[1].max(1);
                    let field = (focus.field + if shift { count - 1 } else { 1 }) % count;
                    return Some(Focus { field, selection: Selection::ALL, scroll: 0.0, ..focus });
                }
                _ => self.copied = focus.selection.apply(edit, text, font).or(self.copied.take()),
            }
        }
        Some(focus)
    }
}

/// One line of text in a box.
struct TextBox<'a> {
    /// What the text may cover.
    inner: Rect,
    text: &'a str,
    graphemes: Vec<Grapheme>,
    width: f64,
}

impl<'a> TextBox<'a> {
    fn new(rect: Rect, text: &'a str, font: &Font) -> Self {
        let inner = rect.split_x(PADDING).1.split_x(-PADDING).0;
        let graphemes = font.graphemes(text);
        let ems = graphemes.iter().flat_map(|grapheme| grapheme.edges).fold(0.0, f32::max);
        Self { inner, text, graphemes, width: f64::from(ems) * TEXT_SIZE }
    }

    /// Where the text's left end is. Text that runs from right to left keeps to the right.
    fn left(&self, scroll: f64) -> f64 {
        let room = (self.inner.width() - self.width).max(0.0);
        self.inner.min.x - scroll + if is_right_to_left(self.text) { room } else { 0.0 }
    }

    fn place_at(&self, x: f64, scroll: f64) -> usize {
        place_at(&self.graphemes, (x - self.left(scroll)) / TEXT_SIZE)
    }

    /// The scroll nearest to `scroll` at which the caret at `place` shows.
    fn scroll_to(&self, place: usize, scroll: f64) -> f64 {
        let x = caret_x(&self.graphemes, place) * TEXT_SIZE;
        scroll.min(x).max(x - self.inner.width()).min(self.width - self.inner.width()).max(0.0)
    }

    /// Adds the text, and returns where the caret is. With `underlined`, the selection is text that
    /// is still being composed.
    fn add_shapes(
        &self,
        shapes: &mut Shapes,
        theme: Theme,
        selection: Option<Selection>,
        scroll: f64,
        underlined: bool,
    ) -> Rect {
        let (left, y) = (self.left(scroll), self.inner.center().y);
        let span = |from: f64, to: f64| {
            Rect::between([left + from * TEXT_SIZE, y - 9.0], [left + to * TEXT_SIZE, y + 9.0])
        };
        let x = caret_x(&self.graphemes, selection.map_or(0, |it| it.caret));
        let caret = Rect::new((left + x * TEXT_SIZE).round() - 0.75, y - 9.0, 1.5, 18);
        shapes.clipped(self.inner.inset(-2), |shapes| {
            let range = selection.map_or(0..0, Selection::range);
            let selected =
                Vec::from_iter(self.graphemes.iter().filter(|it| range.contains(&it.bytes.start)));
            // Where directions mix, a selection is in several pieces.
            for piece in selected.chunk_by(|a, b| (a.edges[1] - b.edges[0]).abs() < 1e-3) {
                let rect = span(piece[0].edges[0].into(), piece[piece.len() - 1].edges[1].into());
                match underlined {
                    true => shapes.rounded_rect(rect.split_y(-1).1, 0.0, theme.foreground),
                    false => shapes.rounded_rect(rect, 0.0, theme.accent.alpha(0.6)),
                }
            }
            shapes.typed_text(self.text, dvec2(left, y), theme.foreground);
            selection.iter().for_each(|_| shapes.rounded_rect(caret, 0.0, theme.foreground));
        });
        caret
    }
}

impl Controls {
    /// Adds a field for one line of text. Returns true if the user changed `text`. `label` may be
    /// empty.
    ///
    /// While it has the focus, the program's [`Input`](glisk_paint::Input) reports no keys, and
    /// Escape only leaves the field. If a finger gave it the focus and no key has ever been pressed,
    /// a keyboard shows at the bottom of the window.
    pub fn text_field(&mut self, label: &str, text: &mut String) -> bool {
        let Some(row) = self.allocate(|row_width| dvec2(row_width, ROW_HEIGHT)) else {
            return false;
        };
        let label_width = if label.is_empty() { 0.0 } else { self.text_width(label) + GAP };
        let (label_rect, rect) = row.split_x(label_width.min(row.width() / 2.0).ceil());
        let response = self.pointers.respond(rect, true);
        let before = (!self.typing.edits.is_empty()).then(|| text.clone());
        let focus = self.update_field(rect, response.control, text);

        let Self { shapes, theme, font, .. } = self;
        shapes.label(font, label, label_rect, Align::Left, theme.foreground);
        shapes.frame(
            rect,
            if focus.is_some() { theme.accent } else { theme.fill(response.is_hovered, false) },
        );
        shapes.rounded_rect(rect.inset(1.5), 3.5, theme.panel.mix(theme.foreground, 0.03));
        match focus {
            Some(focus) => self.typing.next_focus = Some(self.draw_focused(rect, text, focus)),
            None => {
                let align = if is_right_to_left(text) { Align::Right } else { Align::Left };
                let inner = rect.split_x(PADDING).1.split_x(-PADDING).0;
                shapes.label(font, &text.replace('\n', " "), inner, align, theme.foreground);
            }
        }
        before.is_some_and(|before| before != *text)
    }

    /// Whether the user ended the text field that was added last with Enter, in this frame.
    pub fn entered(&self) -> bool {
        self.typing.is_entered
    }

    /// Applies this frame's presses and edits, in order. Returns the focus, if this field has it.
    fn update_field(&mut self, rect: Rect, control: usize, text: &mut String) -> Option<Focus> {
        let Self { typing, pointers, font, time, .. } = self;
        let field = typing.fields[0];
        (typing.fields[0], typing.is_entered) = (field + 1, false);
        let own = typing.focus.filter(|focus| focus.field == field);
        let (mut focus, mut since) = (own.and_then(|it| typing.edit(it, None, text, font)), None);
        let is_own = |(_, press): &(usize, &Press)| press.target == Target::Dragged(control);
        for (index, press) in pointers.presses.iter().enumerate().filter(is_own) {
            let earlier = focus.filter(|focus| focus.field == field);
            let Some(mut now) =
                earlier.or(press.is_new.then(|| Focus { field, ..Focus::default() }))
            else {
                continue;
            };
            let shown = TextBox::new(rect, text, font);
            let [start, end] =
                [press.start, press.position].map(|at| shown.place_at(at.x, now.scroll));
            if press.is_new {
                let is_double = now
                    .clicked
                    .is_some_and(|(then, at)| *time - then < DOUBLE_CLICK && at == start);
                now.selection = match earlier {
                    _ if is_double => Selection::word(text, start),
                    Some(_) if typing.modifiers.shift => {
                        Selection { caret: start, ..now.selection }
                    }
                    _ => Selection::at(start),
                };
                (now.clicked, now.by_touch, since) =
                    (Some((*time, start)), press.is_touch(), Some(index));
            }
            if press.start.distance(press.position) > 3.0 {
                now.selection.caret = end;
            }
            focus = if press.is_new { typing.edit(now, since, text, font) } else { Some(now) };
        }
        let focus = focus.filter(|_| since == typing.last_press)?;
        // Tab passes the focus on.
        typing.next_focus = Some(focus);
        Some(focus).filter(|focus| focus.field == field)
    }

    fn draw_focused(&mut self, rect: Rect, text: &str, mut focus: Focus) -> Focus {
        focus.selection.clamp(text);
        let (mut shown, mut selection) = (text.replace('\n', " "), focus.selection);
        let composition = &self.typing.composition;
        if !composition.is_empty() {
            shown.replace_range(selection.range(), composition);
            let anchor = selection.range().start;
            selection = Selection { anchor, caret: anchor + composition.len() };
        }
        let text_box = TextBox::new(rect, &shown, &self.font);
        focus.scroll = text_box.scroll_to(selection.caret, focus.scroll);
        let underlined = !composition.is_empty();
        focus.caret = text_box.add_shapes(
            &mut self.shapes,
            self.theme,
            Some(selection),
            focus.scroll,
            underlined,
        );
        if let Some(rect) = self.keyboard.text_rect() {
            let copy = TextBox::new(rect, &shown, &self.font);
            self.keyboard.add_shapes(&mut self.keyboard_shapes, self.theme, &self.pointers.presses);
            let scroll = copy.scroll_to(selection.caret, 0.0);
            copy.add_shapes(
                &mut self.keyboard_shapes,
                self.theme,
                Some(selection),
                scroll,
                underlined,
            );
        }
        focus
    }
}
