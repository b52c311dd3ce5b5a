//! Where the bytes are: GLB chunks, data URIs and files beside the model.

use super::schema::Buffer;
use crate::Parsed;
use crate::model::Builder;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::path::PathBuf;

pub const MAGIC: &[u8] = b"glTF";

/// The JSON, and a GLB's binary chunk.
pub fn split(bytes: &[u8]) -> Parsed<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(MAGIC) {
        return Ok((bytes, None));
    }
    let truncated = |inside: &str| format!("truncated at offset {}, inside {inside}", bytes.len());
    let word =
        |offset: usize| Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize);
    let (version, length) = word(4).zip(word(8)).ok_or_else(|| truncated("the header"))?;
    if version != 2 {
        return Err(format!("is GLB version {version}, and only version 2 is read"));
    }
    let (mut json, mut binary, mut offset) = (None, None, 12);
    while offset + 8 <= length && binary.is_none() {
        let data = word(offset).and_then(|size| bytes.get(offset + 8..)?.get(..size));
        let data = data.ok_or_else(|| truncated(&format!("the chunk at offset {offset}")))?;
        match &bytes[offset + 4..offset + 8] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = Some(data),
            _ => {}
        }
        offset += 8 + data.len();
    }
    Ok((json.ok_or("offset 12: there is no JSON chunk")?, binary))
}

/// The contents of a `data:` URI, or `None` for any other.
pub fn inline(uri: &str) -> Option<Parsed<Vec<u8>>> {
    let (kind, data) = uri.strip_prefix("data:")?.split_once(',')?;
    let data: Cow<[u8]> = percent_decode_str(data).into();
    if !kind.ends_with(";base64") {
        return Some(Ok(data.into()));
    }
    let padding = data.iter().rev().take_while(|&&byte| byte == b'=').count();
    let decoded = STANDARD_NO_PAD.decode(&data[..data.len() - padding]);
    Some(decoded.map_err(|error| format!("its base64 is damaged: {error}")))
}

/// The file that a URI names. Some programs leave a percent sign in a name as it is.
pub fn locate(uri: &str, builder: &Builder) -> Parsed<PathBuf> {
    let decoded = builder.find(None, &percent_decode_str(uri).decode_utf8_lossy());
    decoded.or_else(|why| builder.find(None, uri).map_err(|_| why))
}

pub fn buffer<'a>(
    index: usize,
    buffer: &Buffer,
    binary: Option<&'a [u8]>,
    builder: &mut Builder,
) -> Parsed<Cow<'a, [u8]>> {
    let Some(uri) = &buffer.uri else {
        let chunk = binary.filter(|_| index == 0).map(Cow::Borrowed);
        return chunk.ok_or_else(|| format!("buffer {index} has no URI and no binary chunk"));
    };
    let bytes = inline(uri).unwrap_or_else(|| {
        let read = locate(uri, builder).and_then(|path| {
            match builder.data.files.iter().filter(|read| **read == path).count() {
                // Each reading would raise the memory that the model is allowed.
                ..4 => builder.read(path, buffer.byte_length as u64),
                _ => Err("several other buffers name the same file".into()),
            }
        });
        read.map_err(|why| format!("\"{uri}\": {why}"))
    });
    bytes.map(Cow::Owned).map_err(|why| format!("buffer {index}: {why}"))
}
