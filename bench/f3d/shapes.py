"""Writes the benchmark's models: a rippled torus knot, at any size, in five formats.

Usage: shapes.py FOLDER
"""

import json
import struct
import sys
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

Mesh = tuple[np.ndarray, np.ndarray]
"""Positions (float32) and triangles (uint32), three columns each."""


def knot(rings: int, sides: int, turns: int = 3) -> Mesh:
    """A closed tube of 2 * rings * sides triangles."""
    t = np.linspace(0, 2 * np.pi, rings, endpoint=False)[:, None, None]
    a = np.linspace(0, 2 * np.pi, sides, endpoint=False)[None, :, None]
    radius = 2 + np.cos(turns * t)
    path = np.concatenate(
        [radius * np.cos(2 * t), radius * np.sin(2 * t), np.sin(turns * t)], axis=2
    )
    along = np.roll(path, -1, axis=0) - np.roll(path, 1, axis=0)
    across = np.cross(along, [0, 0, 1])
    frame = [
        v / np.linalg.norm(v, axis=2, keepdims=True) for v in (across, np.cross(along, across))
    ]
    tube = 0.5 + 0.03 * np.sin(60 * t) * np.sin(6 * a)
    positions = path + tube * (np.cos(a) * frame[0] + np.sin(a) * frame[1])
    grid = np.arange(rings * sides).reshape(rings, sides)
    beside, ahead = np.roll(grid, -1, axis=1), np.roll(grid, -1, axis=0)
    both = np.roll(ahead, -1, axis=1)
    triangles = np.stack([grid, beside, both, grid, both, ahead], axis=2)
    return positions.reshape(-1, 3).astype("<f4"), triangles.reshape(-1, 3).astype("<u4")


def rows(form: str, table: np.ndarray) -> str:
    return (form + "\n") * len(table) % tuple(table.ravel().tolist())


def write_obj(path: Path, mesh: Mesh) -> None:
    path.write_text(rows("v %.6f %.6f %.6f", mesh[0]) + rows("f %d %d %d", mesh[1] + 1))


def face_normals(mesh: Mesh) -> np.ndarray:
    """Returns each triangle's normal, with a length of twice its area."""
    corners = mesh[0][mesh[1]]
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.array(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), "<f4")


def vertex_normals(mesh: Mesh) -> np.ndarray:
    sums = [np.bincount(mesh[1].ravel(), axis.repeat(3)) for axis in face_normals(mesh).T]
    return unit(np.stack(sums, axis=1))


def facets(mesh: Mesh) -> np.ndarray:
    """The records of a binary STL."""
    records = np.zeros(
        len(mesh[1]), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("more", "<u2")]
    )
    records["corners"], records["normal"] = mesh[0][mesh[1]], unit(face_normals(mesh))
    return records


def write_stl(path: Path, mesh: Mesh) -> None:
    path.write_bytes(bytes(80) + struct.pack("<I", len(mesh[1])) + facets(mesh).tobytes())


def write_ply(path: Path, mesh: Mesh) -> None:
    faces = np.zeros(len(mesh[1]), [("count", "u1"), ("corners", "<u4", 3)])
    faces["count"], faces["corners"] = 3, mesh[1]
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(mesh[0])}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    path.write_bytes(header.encode() + mesh[0].tobytes() + faces.tobytes())


def gltf(mesh: Mesh, uvs: np.ndarray | None = None) -> tuple[dict[str, Any], bytes]:
    """A document, and its one buffer."""
    positions, triangles = mesh
    arrays = {"POSITION": positions, "NORMAL": vertex_normals(mesh)}
    arrays |= {} if uvs is None else {"TEXCOORD_0": uvs}
    accessors: list[dict[str, Any]] = [
        {"componentType": 5126, "type": f"VEC{array.shape[1]}", "count": len(array)}
        for array in arrays.values()
    ]
    accessors[0] |= {"min": positions.min(0).tolist(), "max": positions.max(0).tolist()}
    accessors.append({"componentType": 5125, "type": "SCALAR", "count": triangles.size})
    binary, views = b"", list[dict[str, int]]()
    for accessor, array in zip(accessors, [*arrays.values(), triangles], strict=True):
        accessor["bufferView"] = len(views)
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": array.nbytes})
        binary += array.tobytes()
    attributes = {name: number for number, name in enumerate(arrays)}
    surface = {"baseColorFactor": [0.8, 0.5, 0.2, 1], "metallicFactor": 0, "roughnessFactor": 0.5}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [
            {"primitives": [{"attributes": attributes, "indices": len(arrays), "material": 0}]}
        ],
        "materials": [{"pbrMetallicRoughness": surface}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    return document, binary


def write_glb(path: Path, mesh: Mesh) -> None:
    document, binary = gltf(mesh)
    text = json.dumps(document).encode()
    text, binary = text + b" " * (-len(text) % 4), binary + bytes(-len(binary) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    path.write_bytes(header + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary)


def write_3mf(path: Path, mesh: Mesh) -> None:
    """One object, laid out as PrusaSlicer does."""
    package = "http://schemas.openxmlformats.org/package/2006"
    schemas = "http://schemas.microsoft.com/3dmanufacturing"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{package}/content-types">'
        '<Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="model" '
        'ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{package}/relationships"><Relationship Id="rel0" '
        f'Target="/3D/3dmodel.model" Type="{schemas}/2013/01/3dmodel"/></Relationships>',
        "3D/3dmodel.model": f'<model unit="millimeter" xmlns="{schemas}/core/2015/02">\n'
        '<resources><object id="1" type="model"><mesh><vertices>\n'
        + rows('     <vertex x="%.9g" y="%.9g" z="%.9g"/>', mesh[0])
        + "</vertices><triangles>\n"
        + rows('     <triangle v1="%d" v2="%d" v3="%d"/>', mesh[1])
        + '</triangles></mesh></object></resources><build><item objectid="1"/></build></model>',
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, '<?xml version="1.0" encoding="UTF-8"?>\n' + text)


def main(folder: Path) -> None:
    writers = {"obj": write_obj, "stl": write_stl, "ply": write_ply, "glb": write_glb}
    (folder / "folder").mkdir(parents=True, exist_ok=True)
    write_obj(folder / "small.obj", knot(120, 12))
    for extension, write in writers.items():
        write(folder / f"large.{extension}", knot(2600, 250))
    write_3mf(folder / "small.3mf", knot(120, 12))
    write_3mf(folder / "large.3mf", knot(2600, 250))
    # 50 models of each format, from 1,600 to 21,000 triangles.
    for number in range(200):
        extension = list(writers)[number % 4]
        mesh = knot(100 + number, 8 + number // 7, 3 + 2 * (number % 3))
        writers[extension](folder / "folder" / f"knot-{number:03}.{extension}", mesh)
    (folder / "complete").touch()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
