//! The colours of a binary STL, which two conventions keep in each facet's 16 attribute bits.
//!
//! | Convention | Low five bits | Top bit |
//! |---|---|---|
//! | VisCAM and SolidView | Blue | Set if the facet has a colour |
//! | Materialise Magics, with `COLOR=` in the header | Red | Set if it has the header's colour |

use glisk_paint::Color;

const TOP_BIT: u16 = 0x8000;

pub enum Colors {
    /// The colour of the whole model, if it has one.
    Uniform(Option<Color>),
    Facets(Vec<Option<Color>>),
    /// The attributes vary, but follow neither convention.
    Unknown,
}

pub fn read(header: &[u8], attributes: impl Iterator<Item = u16> + Clone) -> Colors {
    let magics = memchr::memmem::find(header, b"COLOR=").map(|start| &header[start + 6..]);
    let rgba = magics.and_then(|rest| rest.first_chunk::<4>()).filter(|rgba| **rgba != [0; 4]);
    let default = rgba.map(|&[r, g, b, _]| Color::rgb(r, g, b));
    let first = attributes.clone().next().unwrap_or(0);
    let varies = attributes.clone().any(|bits| bits != first);
    // Zeros, spaces and other filler would make the model black, or some arbitrary colour.
    if !varies && (first >> 8 == first & 0xff || first == TOP_BIT) {
        return Colors::Uniform(default);
    }
    // MeshLab writes Magics' header and channel order, but sets the top bit as VisCAM does.
    let is_meshlab = header.starts_with(b"COLOR=\x7f\x7f\x7f MATERIAL=");
    let decode = |bits: u16| {
        let [low, green, high] = [0, 5, 10].map(|shift| to_byte(bits >> shift & 31));
        let has_top_bit = bits & TOP_BIT != 0;
        match magics {
            None => has_top_bit.then(|| Color::rgb(high, green, low)),
            Some(_) if has_top_bit == is_meshlab => Some(Color::rgb(low, green, high)),
            Some(_) => default,
        }
    };
    if !varies {
        return Colors::Uniform(decode(first));
    }
    let colors: Vec<_> = attributes.map(decode).collect();
    if colors.iter().any(Option::is_some) { Colors::Facets(colors) } else { Colors::Unknown }
}

fn to_byte(five_bits: u16) -> u8 {
    ((five_bits * 255 + 15) / 31) as u8
}
