//! Companion files: the material libraries, buffers and textures that a model refers to.

use super::{Builder, SearchPath};
use crate::{MAX_IMAGE_PIXELS, ParseResult, check_memory, image};
use glisk_paint::Texture;
use rayon::prelude::*;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The maximum number of pixels in all of a model's textures: 64 textures of 4096 x 4096.
const MAX_MODEL_PIXELS: u64 = 4 * MAX_IMAGE_PIXELS;
/// How much of an image or MTL file is read, in bytes. The rest is ignored.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// The contents of an image file before decoding, or the reason why they could not be read.
pub struct EncodedImage<'a> {
    /// The image's name in warnings.
    pub name: String,
    pub bytes: ParseResult<Cow<'a, [u8]>>,
}

impl Builder {
    /// Finds a companion file. See [`SearchPath::find`].
    pub fn find_companion(&self, from: Option<&Path>, name: &str) -> ParseResult<PathBuf> {
        let model =
            self.path.as_ref().ok_or("a model read from memory has no folder to look in")?;
        self.search_path
            .get_or_init(|| SearchPath::new(model, &self.extra_folders))
            .find(from, name)
    }

    /// Reads at most `limit` bytes of a companion file, and adds it to the model's list of files.
    pub fn read_companion(&mut self, path: PathBuf, limit: u64) -> ParseResult<Vec<u8>> {
        let bytes = glisk_core::read_file_prefix(&path, limit).map_err(|error| match error {
            // The caller names the file.
            glisk_core::Error::Io { source, .. } => source.to_string(),
            other => other.to_string(),
        })?;
        self.data.files.push(path);
        Ok(bytes)
    }

    /// Reads the texture file that the model calls `name`. `found` is the result of looking it up.
    pub fn read_image(&mut self, name: &str, found: ParseResult<PathBuf>) -> EncodedImage<'static> {
        let bytes =
            found.and_then(|path| self.read_companion(path, MAX_FILE_BYTES)).map(Cow::Owned);
        EncodedImage { name: format!("texture \"{name}\""), bytes }
    }

    /// Decodes images in parallel, as they are stored. An image that fails gives a warning and `None`.
    pub fn decode_textures(&mut self, images: Vec<EncodedImage>) -> Vec<Option<Texture>> {
        let headers =
            images.iter().filter_map(|encoded| image::open(encoded.bytes.as_deref().ok()?).ok());
        let (pixels, mut working): (Vec<_>, Vec<_>) =
            headers.map(|header| (header.pixel_count(), header.working_bytes())).unzip();
        let total: u64 = pixels.iter().sum();
        // Each thread decodes one image at a time.
        working.sort_unstable();
        let at_once = working.into_iter().rev().take(rayon::current_num_threads());
        let working_bytes = at_once.fold(0, u64::saturating_add);
        let fits = match total {
            ..=MAX_MODEL_PIXELS => check_memory("pixels", working_bytes.saturating_add(4 * total)),
            _ => Err(format!("they hold {total} pixels, over the limit of {MAX_MODEL_PIXELS}")),
        };
        if let Err(why) = fits {
            self.warn(format!("the textures are not shown: {why}"));
            return vec![None; images.len()];
        }
        let decode = |EncodedImage { name, bytes }| {
            let decoded = bytes.and_then(|bytes| {
                let decoder = image::open(&bytes)?;
                Ok((decoder.profile(), Texture::new(decoder.decode(None)?)))
            });
            decoded.map_err(|why| format!("{name} is not shown: {why}"))
        };
        let decoded: Vec<_> = images.into_par_iter().map(decode).collect();
        let keep = |decoded: ParseResult<(_, Texture)>| {
            let (profile, texture) = decoded.map_err(|why| self.warn(why)).ok()?;
            self.profiles.extend(Option::map(profile, |profile| (texture.clone(), profile)));
            Some(texture)
        };
        decoded.into_iter().map(keep).collect()
    }

    /// Converts the materials' colour maps from their ICC profiles to sRGB. Other maps hold data, so
    /// they keep the stored values even if they share a colour map's image.
    pub fn apply_profiles(&mut self) -> ParseResult<()> {
        for (stored, profile) in std::mem::take(&mut self.profiles) {
            let (stored, materials) = (stored.current(), self.data.materials.iter_mut());
            let maps = materials.flat_map(|(_, it)| [&mut it.texture, &mut it.emission_map]);
            let mut users: Vec<_> =
                maps.flatten().filter(|map| Arc::ptr_eq(&map.texture.current(), &stored)).collect();
            let Some(image) = stored.image().filter(|_| !users.is_empty()) else { continue };
            check_memory("pixels", image.bytes().len() as u64)?;
            let mut image = image.clone();
            profile.convert(bytemuck::cast_slice_mut(image.pixels_mut()))?;
            let converted = Texture::new(image);
            users
                .iter_mut()
                .for_each(|map| map.texture = converted.with_sampler(map.texture.sampler));
        }
        Ok(())
    }
}
