"""Writes a file of every kind that Glisk loads, at three sizes, from a seed.

Usage: samples.py FOLDER SEED KIND...
"""

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from shapes import (
    Mesh,
    facets,
    gltf,
    knot,
    rows,
    vertex_normals,
    write_glb,
    write_obj,
    write_ply,
    write_stl,
)
from sizes import COUNTS, PIXELS

Writer = Callable[[Path, int, np.random.Generator], None]


def picture(pixels: int, rng: np.random.Generator) -> np.ndarray:
    """Smooth colours with a little noise, as in a photograph."""
    side = math.isqrt(pixels)
    coarse = Image.fromarray(rng.integers(16, 240, (12, 12, 3), np.uint8))
    smooth = np.asarray(coarse.resize((side, side), Image.Resampling.BILINEAR))
    return np.asarray(smooth + rng.integers(0, 6, smooth.shape, np.uint8))


def meshed(write: Callable[[Path, Mesh], None]) -> Writer:
    def writer(path: Path, triangles: int, rng: np.random.Generator) -> None:
        sides = round(math.sqrt(triangles / 20))
        positions, indices = knot(triangles // (2 * sides), sides, int(rng.choice([3, 5])))
        Image.fromarray(picture(512**2, rng)).save(path.with_name("texture.jpg"))
        write(path, ((positions * rng.uniform(0.8, 1.2, 3)).astype("<f4"), indices))

    return writer


def uvs(mesh: Mesh) -> np.ndarray:
    return (mesh[0][:, :2] / 8 + 0.5).astype("<f4")


def write_full_obj(path: Path, mesh: Mesh) -> None:
    materials = (f"newmtl m{n}\nKd 1 {n / 4} 1\nmap_Kd texture.jpg\n" for n in range(4))
    path.with_name("four.mtl").write_text("".join(materials))
    with path.open("w") as file:
        file.write("mtllib four.mtl\n" + rows("v %.6f %.6f %.6f", mesh[0]))
        file.write(
            rows("vt %.6f %.6f", uvs(mesh)) + rows("vn %.4f %.4f %.4f", vertex_normals(mesh))
        )
        for number, part in enumerate(np.array_split(mesh[1] + 1, 4)):
            file.write(f"usemtl m{number}\n" + rows("f" + " %d/%d/%d" * 3, part.repeat(3, axis=1)))


def write_text_stl(path: Path, mesh: Mesh) -> None:
    facet = "facet normal %e %e %e\nouter loop\n" + "vertex %e %e %e\n" * 3 + "endloop\nendfacet"
    numbers = facets(mesh)
    table = np.c_[numbers["normal"], numbers["corners"].reshape(-1, 9)]
    path.write_text(f"solid knot\n{rows(facet, table)}endsolid knot\n")


def ply_header(encoding: str, vertices: int, more: str) -> str:
    xyz = "".join(f"property float {axis}\n" for axis in "xyz")
    return f"ply\nformat {encoding} 1.0\nelement vertex {vertices}\n{xyz}{more}end_header\n"


def write_text_ply(path: Path, mesh: Mesh) -> None:
    faces = f"element face {len(mesh[1])}\nproperty list uchar int vertex_indices\n"
    header = ply_header("ascii", len(mesh[0]), faces)
    path.write_text(header + rows("%.6f %.6f %.6f", mesh[0]) + rows("3 %d %d %d", mesh[1]))


def write_cloud(path: Path, mesh: Mesh) -> None:
    points = np.zeros(len(mesh[1]), [("place", "<f4", 3), ("color", "u1", 3)])
    points["place"] = places = mesh[0][mesh[1]].mean(axis=1)
    points["color"] = np.clip(places * 30 + 128, 0, 255)
    colors = "".join(f"property uchar {channel}\n" for channel in ("red", "green", "blue"))
    header = ply_header("binary_little_endian", len(points), colors)
    path.write_bytes(header.encode() + points.tobytes())


def write_textured(path: Path, mesh: Mesh) -> None:
    document, binary = gltf(mesh, uvs(mesh))
    document["materials"][0]["pbrMetallicRoughness"] |= {"baseColorTexture": {"index": 0}}
    document["textures"] = [{"source": 0}]
    path.with_suffix(".bin").write_bytes(binary)
    document["buffers"][0]["uri"] = path.with_suffix(".bin").name
    path.write_text(json.dumps(document | {"images": [{"uri": "texture.jpg"}]}))


def write_picture(path: Path, pixels: int, rng: np.random.Generator) -> None:
    Image.fromarray(picture(pixels, rng)).save(path, compress_level=3, quality=90)


def write_field(path: Path, pixels: int, rng: np.random.Generator) -> None:
    values = picture(pixels, rng)[..., 0].astype(np.float32)
    np.save(path, np.asfortranarray(values) if "fortran" in path.name else values)


MODELS: dict[str, Writer] = {
    "plain.obj": meshed(write_obj),
    "textured.obj": meshed(write_full_obj),
    "binary.stl": meshed(write_stl),
    "text.stl": meshed(write_text_stl),
    "binary.ply": meshed(write_ply),
    "text.ply": meshed(write_text_ply),
    "points.ply": meshed(write_cloud),
    "plain.glb": meshed(write_glb),
    "textured.gltf": meshed(write_textured),
}
GRIDS: dict[str, Writer] = {
    "field.npy": write_field,
    "fortran.npy": write_field,
    "photo.png": write_picture,
    "photo.jpg": write_picture,
}


def main(folder: Path, seed: int, kinds: list[str]) -> None:
    for kind in kinds:
        for count in COUNTS if kind in MODELS else PIXELS:
            (MODELS | GRIDS)[kind](folder / f"{count}-{kind}", count, np.random.default_rng(seed))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
