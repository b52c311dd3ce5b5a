//! Parses a PLY file's header.

use crate::ParseResult;
use crate::model::text::{Tokens, at_line, line_end};
use crate::scalar::ScalarType;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Ascii,
    Binary { big_endian: bool },
}

pub struct Header {
    pub format: Format,
    pub elements: Vec<Element>,
    /// The files that `comment TextureFile` names.
    pub textures: Vec<String>,
    /// The byte offset at which the header ends and the data begins.
    pub end: usize,
}

pub struct Element {
    /// The name, in lower case. Property names are also in lower case.
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

pub struct Property {
    pub name: String,
    /// The type of the value, or of each item of a list.
    pub scalar_type: ScalarType,
    /// The type of a list's item count. `None` for a scalar property.
    pub count_type: Option<ScalarType>,
}

impl Element {
    /// Returns the index of the first list or scalar property that has one of `names`.
    pub fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        self.properties.iter().position(|property| {
            property.count_type.is_some() == is_list && names.contains(&property.name.as_str())
        })
    }

    /// The minimum size of one record, in bytes.
    pub fn min_record_bytes(&self, format: Format) -> u64 {
        let min_size = |property: &Property| match format {
            Format::Ascii => 1,
            Format::Binary { .. } => {
                property.count_type.unwrap_or(property.scalar_type).size() as u64
            }
        };
        self.properties.iter().map(min_size).sum()
    }
}

pub fn parse(bytes: &[u8]) -> ParseResult<Header> {
    let mut tokens = Tokens(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    if !tokens.token().eq_ignore_ascii_case(b"ply") {
        return Err("line 1: a PLY file begins with \"ply\"".into());
    }
    let mut start = bytes.len() - tokens.0.len();
    // If the header's lines end in a lone CR, an LF after the last one is binary data, and not part
    // of the line ending.
    let first_ending = &bytes[line_end(bytes, start)..];
    let ends_in_cr = first_ending.starts_with(b"\r") && !first_ending.starts_with(b"\r\n");
    let (mut format, mut elements, mut textures) = (None, Vec::new(), Vec::new());
    while start < bytes.len() {
        let end = line_end(bytes, start);
        let next = end + if bytes[end..].starts_with(b"\r\n") && !ends_in_cr { 2 } else { 1 };
        let mut tokens = Tokens(&bytes[start..end]);
        let with_line = |problem: String| at_line(bytes, start, problem);
        match lowercase_token(&mut tokens).as_str() {
            "format" => format = Some(parse_format(&mut tokens).map_err(with_line)?),
            "element" => elements.push(parse_element(&mut tokens).map_err(with_line)?),
            "property" => {
                let element = elements.last_mut();
                let element = element
                    .ok_or_else(|| with_line("a property comes before any element".into()))?;
                element.properties.push(parse_property(&mut tokens).map_err(with_line)?);
            }
            "comment" if lowercase_token(&mut tokens) == "texturefile" => {
                textures.push(tokens.rest().trim_matches('"').into());
            }
            "end" if lowercase_token(&mut tokens) != "header" => {}
            "end_header" | "endheader" | "end" => {
                let format =
                    format.ok_or_else(|| with_line("the header has no \"format\"".into()))?;
                return Ok(Header { format, elements, textures, end: next.min(bytes.len()) });
            }
            // Skip comments, including the free text that some exporters write with no keyword.
            _ => {}
        }
        start = next;
    }
    Err(at_line(bytes, bytes.len(), "the file ends with no \"end_header\""))
}

/// Consumes the next token, and returns it in lower case.
fn lowercase_token(tokens: &mut Tokens) -> String {
    String::from_utf8_lossy(tokens.token()).to_ascii_lowercase()
}

fn parse_format(tokens: &mut Tokens) -> ParseResult<Format> {
    match lowercase_token(&mut { *tokens }).as_str() {
        "ascii" => Ok(Format::Ascii),
        "binary_little_endian" => Ok(Format::Binary { big_endian: false }),
        "binary_big_endian" => Ok(Format::Binary { big_endian: true }),
        _ => Err(tokens.expected("ascii, binary_little_endian or binary_big_endian")),
    }
}

fn parse_element(tokens: &mut Tokens) -> ParseResult<Element> {
    let name = match lowercase_token(tokens).as_str() {
        "vertices" | "vertexes" => "vertex".into(),
        "faces" => "face".into(),
        "edges" => "edge".into(),
        other => other.into(),
    };
    let count =
        lowercase_token(&mut { *tokens }).parse().map_err(|_| tokens.expected("a count"))?;
    Ok(Element { name, count, properties: Vec::new() })
}

fn parse_property(tokens: &mut Tokens) -> ParseResult<Property> {
    let mut count_type = None;
    if lowercase_token(&mut { *tokens }) == "list" {
        tokens.token();
        count_type = Some(parse_type(tokens)?);
    }
    Ok(Property { count_type, scalar_type: parse_type(tokens)?, name: lowercase_token(tokens) })
}

fn parse_type(tokens: &mut Tokens) -> ParseResult<ScalarType> {
    let start = *tokens;
    Ok(match lowercase_token(tokens).as_str() {
        "char" | "int8" => ScalarType::I8,
        "uchar" | "uint8" => ScalarType::U8,
        "short" | "int16" => ScalarType::I16,
        "ushort" | "uint16" => ScalarType::U16,
        "int" | "int32" => ScalarType::I32,
        "uint" | "uint32" => ScalarType::U32,
        "int64" => ScalarType::I64,
        "uint64" => ScalarType::U64,
        "half" | "float16" => ScalarType::F16,
        "float" | "float32" => ScalarType::F32,
        "double" | "float64" => ScalarType::F64,
        _ => return Err(start.expected("a type such as float or uchar")),
    })
}
