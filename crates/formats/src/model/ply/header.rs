//! The text at the top of a PLY file.

use crate::Parsed;
use crate::model::text::{Words, at_line, line_end};
use crate::number::Number;

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    Binary { big_endian: bool },
}

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The files that `comment TextureFile` names.
    pub textures: Vec<String>,
    /// The offset of the data.
    pub end: usize,
}

pub struct Element {
    /// In lower case, as properties' names are.
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

pub struct Property {
    pub name: String,
    pub number: Number,
    /// The type of a list's length.
    pub length: Option<Number>,
}

impl Element {
    /// The place of the first property that has one of `names`.
    pub fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        self.properties.iter().position(|property| {
            property.length.is_some() == is_list && names.contains(&property.name.as_str())
        })
    }

    /// The fewest bytes that one record can take.
    pub fn least_bytes(&self, encoding: Encoding) -> u64 {
        let least = |property: &Property| match encoding {
            Encoding::Text => 1,
            Encoding::Binary { .. } => property.length.unwrap_or(property.number).size() as u64,
        };
        self.properties.iter().map(least).sum()
    }
}

pub fn parse(bytes: &[u8]) -> Parsed<Header> {
    let mut words = Words(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    if !words.word().eq_ignore_ascii_case(b"ply") {
        return Err("line 1: a PLY file begins with \"ply\"".into());
    }
    let mut start = bytes.len() - words.0.len();
    // Binary data may begin with a line feed, so after a lone CR there is none to take.
    let first_ending = &bytes[line_end(bytes, start)..];
    let ends_in_cr = first_ending.starts_with(b"\r") && !first_ending.starts_with(b"\r\n");
    let (mut encoding, mut elements, mut textures) = (None, Vec::new(), Vec::new());
    while start < bytes.len() {
        let end = line_end(bytes, start);
        let next = end + if bytes[end..].starts_with(b"\r\n") && !ends_in_cr { 2 } else { 1 };
        let mut words = Words(&bytes[start..end]);
        let located = |problem: String| at_line(bytes, start, problem);
        match lower(&mut words).as_str() {
            "format" => encoding = Some(format(&mut words).map_err(located)?),
            "element" => elements.push(element(&mut words).map_err(located)?),
            "property" => {
                let element = elements.last_mut();
                let element =
                    element.ok_or_else(|| located("a property comes before any element".into()))?;
                element.properties.push(property(&mut words).map_err(located)?);
            }
            "comment" if lower(&mut words) == "texturefile" => {
                textures.push(words.rest().trim_matches('"').into());
            }
            "end_header" => {
                let encoding =
                    encoding.ok_or_else(|| located("the header has no \"format\"".into()))?;
                return Ok(Header { encoding, elements, textures, end: next.min(bytes.len()) });
            }
            // Comments, and the remarks that some programs leave unmarked.
            _ => {}
        }
        start = next;
    }
    Err(at_line(bytes, bytes.len(), "the file ends with no \"end_header\""))
}

fn lower(words: &mut Words) -> String {
    String::from_utf8_lossy(words.word()).to_ascii_lowercase()
}

fn format(words: &mut Words) -> Parsed<Encoding> {
    match lower(&mut { *words }).as_str() {
        "ascii" => Ok(Encoding::Text),
        "binary_little_endian" => Ok(Encoding::Binary { big_endian: false }),
        "binary_big_endian" => Ok(Encoding::Binary { big_endian: true }),
        _ => Err(words.expected("ascii, binary_little_endian or binary_big_endian")),
    }
}

fn element(words: &mut Words) -> Parsed<Element> {
    let name = lower(words);
    let count = lower(&mut { *words }).parse().map_err(|_| words.expected("a count"))?;
    Ok(Element { name, count, properties: Vec::new() })
}

fn property(words: &mut Words) -> Parsed<Property> {
    let mut length = None;
    if lower(&mut { *words }) == "list" {
        words.word();
        length = Some(number(words)?);
    }
    Ok(Property { length, number: number(words)?, name: lower(words) })
}

fn number(words: &mut Words) -> Parsed<Number> {
    let start = *words;
    Ok(match lower(words).as_str() {
        "char" | "int8" => Number::I8,
        "uchar" | "uint8" => Number::U8,
        "short" | "int16" => Number::I16,
        "ushort" | "uint16" => Number::U16,
        "int" | "int32" => Number::I32,
        "uint" | "uint32" => Number::U32,
        "int64" => Number::I64,
        "uint64" => Number::U64,
        "half" | "float16" => Number::F16,
        "float" | "float32" => Number::F32,
        "double" | "float64" => Number::F64,
        _ => return Err(start.expected("a type such as float or uchar")),
    })
}
