//! Walks the elements of an XML document, and converts their attributes.

use crate::ParseResult;
use crate::model::text::{self, Tokens, at_line};
use memchr::memmem;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rayon::prelude::*;
use std::borrow::Cow;

/// How deep elements may nest. The core specification needs six levels.
const MAX_DEPTH: usize = 64;

/// A cursor in a document.
pub struct Xml<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    /// The number of elements that are open.
    depth: usize,
    /// The byte offset of the latest tag, which errors are reported at.
    offset: usize,
}

/// An element's start tag.
pub struct Tag<'a> {
    start: BytesStart<'a>,
    has_content: bool,
}

/// Calls `read` with the document's root element, and adds the line to its error.
pub fn parse<T>(
    bytes: &[u8],
    read: impl FnOnce(&mut Xml, &Tag) -> ParseResult<T>,
) -> ParseResult<T> {
    let text = text::decode(bytes);
    let mut xml = Xml::new(&text);
    let root = xml.next_child(0).and_then(|root| root.ok_or_else(|| "there is no XML".into()));
    let result = root.and_then(|root| read(&mut xml, &root));
    result.map_err(|problem| at_line(text.as_bytes(), xml.offset, problem))
}

impl<'a> Xml<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        // Exporters leave an ampersand in a title unescaped.
        reader.config_mut().allow_dangling_amp = true;
        reader.config_mut().trim_text_start = true;
        Self { text, reader, depth: 0, offset: 0 }
    }

    fn position(&self) -> usize {
        self.text.len() - self.reader.get_ref().len()
    }

    /// Returns the next child of the element that is open at `depth`, or `None` at its end.
    #[inline]
    fn next_child(&mut self, depth: usize) -> ParseResult<Option<Tag<'a>>> {
        loop {
            let event = self.reader.read_event();
            self.offset = self.position();
            let (start, has_content) = match event.map_err(with_cause)? {
                Event::Empty(start) => (start, false),
                Event::Start(start) => (start, true),
                Event::End(_) => {
                    self.depth -= 1;
                    if self.depth < depth {
                        return Ok(None);
                    }
                    continue;
                }
                Event::Eof if self.depth == 0 => return Ok(None),
                Event::Eof => return Err("the XML ends inside an element".into()),
                // Entities, which can expand without bound, are declared there.
                Event::DocType(_) => return Err("3MF forbids a DOCTYPE and its entities".into()),
                _ => continue,
            };
            let is_child = self.depth == depth;
            self.depth += usize::from(has_content);
            if self.depth > MAX_DEPTH {
                return Err(format!("elements nest over the limit of {MAX_DEPTH} deep"));
            }
            if is_child {
                return Ok(Some(Tag { start, has_content }));
            }
        }
    }

    /// Calls `visit` with each child of `parent`, which must be the latest tag. Whatever `visit`
    /// leaves unread of a child is skipped.
    pub fn children(
        &mut self,
        parent: &Tag,
        mut visit: impl FnMut(&mut Self, &Tag) -> ParseResult<()>,
    ) -> ParseResult<()> {
        let depth = self.depth;
        while parent.has_content
            && let Some(child) = self.next_child(depth)?
        {
            visit(self, &child)?;
        }
        Ok(())
    }

    /// Reads the children of `parent` that are called `name`, of which there may be millions, on
    /// all cores. Returns what `add` made of each chunk of them, in order.
    pub fn list<T: Default + Send>(
        &mut self,
        parent: &Tag,
        name: &str,
        add: impl Fn(&mut T, &Tag) -> ParseResult<()> + Sync,
    ) -> ParseResult<Vec<T>> {
        let read = |xml: &mut Xml, depth| {
            let mut items = T::default();
            while let Some(child) = xml.next_child(depth)? {
                if child.name() == name {
                    add(&mut items, &child)?;
                }
            }
            Ok(items)
        };
        if !parent.has_content {
            return Ok(Vec::new());
        }
        let start = self.position();
        let run = &self.text[start..][..empty_tags_length(&self.text[start..])];
        let next_tag = |from| {
            memchr::memchr(b'<', &run.as_bytes()[from..]).map_or(run.len(), |found| from + found)
        };
        let ranges = text::chunks(run.len(), next_tag).into_par_iter();
        let chunks: ParseResult<_> = ranges.map(|it| read(&mut Xml::new(&run[it]), 0)).collect();
        // A chunk also fails if an element in it has children. The run is then read again below, in
        // order, where a true error gets its line.
        let mut chunks: Vec<T> = chunks.unwrap_or_default();
        if !chunks.is_empty() {
            *self.reader.get_mut() = &self.text.as_bytes()[start + run.len()..];
        }
        let depth = self.depth;
        chunks.push(read(self, depth)?);
        Ok(chunks)
    }
}

#[cold]
fn with_cause(error: quick_xml::Error) -> String {
    std::error::Error::source(&error).map_or(error.to_string(), |cause| format!("{error}: {cause}"))
}

/// Returns the length of the start of `text` that, in a list of childless elements, can be split at
/// any `<`. It ends before the first end tag, comment or other special markup.
fn empty_tags_length(text: &str) -> usize {
    let mut run = text.as_bytes();
    for special in ["</", "<!", "<?"] {
        run = &run[..memmem::find(run, special.as_bytes()).unwrap_or(run.len())];
    }
    // The last tag may be the one that the end tag closes.
    memchr::memrchr(b'<', run).unwrap_or(0)
}

impl Tag<'_> {
    /// Returns the element's name, without a namespace prefix.
    #[inline]
    pub fn name(&self) -> &str {
        unprefixed(self.start.name().into_inner())
    }

    /// Calls `visit` with the name and the raw value of each attribute.
    #[inline]
    pub fn attributes(
        &self,
        mut visit: impl FnMut(&str, &str) -> ParseResult<()>,
    ) -> ParseResult<()> {
        for attribute in self.start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| self.problem(error))?;
            let name = attribute.key.into_inner();
            visit(name, &attribute.value).map_err(|why| self.problem(format!("{name}: {why}")))?;
        }
        Ok(())
    }

    /// Returns an attribute's unescaped value. A `name` that begins with a colon matches under any
    /// namespace prefix.
    pub fn text(&self, name: &str) -> ParseResult<Option<Cow<'_, str>>> {
        for attribute in self.start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| self.problem(error))?;
            let key = attribute.key.into_inner();
            if key == name || name.starts_with(':') && key.ends_with(name) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                return Ok(Some(value.unwrap_or(attribute.value)));
            }
        }
        Ok(None)
    }

    /// Converts an attribute with `parse`, if it is there and not blank.
    pub fn optional<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> ParseResult<T>,
    ) -> ParseResult<Option<T>> {
        let value = self.text(name)?.filter(|value| !value.trim().is_empty());
        let parsed = value.map(|value| parse(value.trim())).transpose();
        parsed.map_err(|why| self.problem(format!("{name}: {why}")))
    }

    pub fn required<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> ParseResult<T>,
    ) -> ParseResult<T> {
        self.optional(name, parse)?.ok_or_else(|| self.missing(name))
    }

    #[cold]
    pub fn missing(&self, name: &str) -> String {
        self.problem(format!("has no \"{name}\""))
    }

    #[cold]
    pub fn problem(&self, problem: impl std::fmt::Display) -> String {
        format!("<{:.40}> {problem}", self.name())
    }
}

#[inline]
pub fn unprefixed(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

/// Parses an ID or an index.
#[inline]
pub fn index(value: &str) -> ParseResult<u32> {
    value.trim_ascii().parse().map_err(|_| format!("expected a whole number, got \"{value:.40}\""))
}

#[inline]
pub fn number(value: &str) -> ParseResult<f64> {
    let mut tokens = Tokens(value.as_bytes());
    let number = tokens.coordinate().filter(|_| !tokens.skip_space());
    number.ok_or_else(|| format!("expected a number, got \"{value:.40}\""))
}
