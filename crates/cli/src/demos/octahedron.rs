//! A custom mesh beside a cube, drawn by shader files that reload when they are saved.

use glisk::{Error, prelude::*};
use std::path::PathBuf;

const FILES: [(&str, &str); 2] = [
    ("octahedron.vert", include_str!("octahedron.vert")),
    ("octahedron.frag", include_str!("octahedron.frag")),
];

/// Returns the paths of the two shader files. When run from the project's root, these are the files
/// beside this source. Otherwise they are copies in `~/.cache/glisk`, which keep edits from one run
/// to the next and are written again if deleted.
fn shader_files() -> glisk::Result<[PathBuf; 2]> {
    let beside = FILES.map(|(name, _)| PathBuf::from(file!()).with_file_name(name));
    if beside.iter().all(|path| path.exists()) {
        return Ok(beside);
    }
    let folder = std::env::home_dir().unwrap_or_default().join(".cache/glisk");
    std::fs::create_dir_all(&folder).map_err(|error| Error::io(&folder, error))?;
    let copies = FILES.map(|(name, _)| folder.join(name));
    for (path, (_, source)) in copies.iter().zip(FILES).filter(|(path, _)| !path.exists()) {
        std::fs::write(path, source).map_err(|error| Error::io(path, error))?;
    }
    Ok(copies)
}

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let shader = match shader_files() {
        _ if cfg!(target_family = "wasm") => Shader::new(FILES[0].1, FILES[1].1),
        Ok([vertex, fragment]) => {
            glisk::warn(format!("edit {} or {} while this runs", vertex.display(), fragment.display()));
            Shader::load(vertex, fragment)?
        }
        Err(error) => {
            glisk::warn(format!("{error}; the shaders cannot be edited"));
            Shader::new(FILES[0].1, FILES[1].1)
        }
    };
    let square = [[-0.5, 0.0, 0.5], [0.5, 0.0, 0.5], [0.5, 0.0, -0.5], [-0.5, 0.0, -0.5]];
    let corners = [&square[..], &[[0.0, 1.0, 0.0], [0.0, -1.0, 0.0]]].concat();
    let faces = [0, 1, 2, 3].map(|i| [i, (i + 1) % 4, 4, (i + 1) % 4, i, 5]);
    let octahedron = MeshData::new(&corners).indices(faces.as_flattened()).build()?;
    let solids = [(octahedron, -1, Color::ORANGE), (Mesh::cube(), 1, Color::hex(0x4aa8ff))];

    let mut window = Window::open("Octahedron", [800, 600])?;
    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        canvas.clear(Color::from_floats(0.12, 0.12, 0.14, 1.0));
        let camera = Camera::perspective([0, 0, 3], [0, 0, 0]).fov(60f64.to_radians());
        let (mut scene, time) = (canvas.scene(camera), input.time());
        for (mesh, x, tint) in &solids {
            let mut place = scene.scope();
            place.translate([*x, 0, 0]).rotate_about([0.5, 1.0, 0.0], (50.0 * time).to_radians());
            place.shaded(&shader, mesh).uniform("tint", *tint).uniform("time", time);
        }
        if let Some(error) = shader.error() {
            canvas.text(&error, [12, 12]).size(14).color(Color::TOMATO);
        }
    }
    Ok(())
}
