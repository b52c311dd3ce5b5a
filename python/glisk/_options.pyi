"""The keyword arguments of each call. A test checks them against the module's own lists."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from ._glisk import Camera2D, Font, Material, Pose, TextureMap
from .typing import (
    Cmap,
    Color,
    Colors,
    Column,
    FilePath,
    Number,
    Numbers,
    Point,
    RectLike,
    Size,
    Sizes,
    TextureLike,
)

Wrap: TypeAlias = Literal["repeat", "mirror", "clamp"]

class Stroke(TypedDict, total=False):
    join: Literal["miter", "round", "bevel"] | None
    cap: Literal["butt", "round", "square"] | None
    dash: Numbers | None

class Text(TypedDict, total=False):
    font: Font | None
    weight: str | Number | None
    italic: bool | None
    align: Literal["left", "center", "right"] | None
    valign: Literal["top", "middle", "center", "baseline", "bottom"] | None
    rotation: Number | None
    wrap: Size | None
    math: bool | None

class Filtered(TypedDict, total=False):
    interpolation: Literal["linear", "bilinear", "nearest", "none"] | None

class ImageSource(Filtered, total=False):
    source: RectLike | None
    tint: Color | None

class Image(ImageSource, total=False):
    rotation: Number | None
    flip_x: bool | None
    flip_y: bool | None

class Sprites(ImageSource, total=False):
    size: Point | None
    sources: ArrayLike | None
    scales: ArrayLike | None
    rotations: ArrayLike | None
    tints: Colors | None

class Sampler(Filtered, total=False):
    wrap: Wrap | tuple[Wrap, Wrap] | None
    mipmaps: bool | None

class ValueMapping(TypedDict, total=False):
    log: bool | None
    symmetric: bool | None
    nan_color: Color | None

class Range(ValueMapping, total=False):
    vmin: Number | None
    vmax: Number | None

class Scale(Range, total=False):
    cmap: Cmap | None

class Coloring(Scale, total=False):
    colors: Colors | None
    values: ArrayLike | None

class RetainedMarks(Coloring, total=False):
    sizes: ArrayLike | None

class SingleColor(TypedDict, total=False):
    color: Color | None

class Id(TypedDict, total=False):
    id: int | np.integer[Any] | None

class Ids(TypedDict, total=False):
    id: ArrayLike | None

class Points(Coloring, SingleColor, Ids, total=False):
    radius: Sizes | None

class Lines(Coloring, SingleColor, Ids, total=False):
    width: Sizes | None

class Spheres(Points, total=False):
    material: Material | None

class AnyMarks(Spheres, total=False):
    width: Sizes | None

class Origin(TypedDict, total=False):
    origin: Literal["upper", "lower"] | None

class Mask(TypedDict, total=False):
    mask: ArrayLike | None

class MaskColor(Mask, total=False):
    mask_color: Color | None

class Field(Range, Filtered, Origin, MaskColor): ...

class ContourLines(Scale, Mask, SingleColor, total=False):
    filled: bool | None
    levels: int | Numbers | None
    width: Size | None
    dash: Numbers | None

class Contours(ContourLines, Origin): ...

class CellCoordinates(TypedDict, total=False):
    x: ArrayLike | None
    y: ArrayLike | None
    points: ArrayLike | None
    triangles: ArrayLike | None

class MeshField(CellCoordinates, Range, Filtered, MaskColor, total=False):
    edge_width: Size | None
    edge_color: Color | None

class MeshValue(CellCoordinates, Filtered, total=False): ...
class MeshContours(CellCoordinates, ContourLines): ...

class Vectors(Scale, Mask, Origin, SingleColor, total=False):
    spacing: Number | None
    width: Size | None

class Quiver(Vectors, total=False):
    reference: Number | None

class Streamlines(Vectors, total=False):
    arrowheads: bool | None

class Ink(TypedDict, total=False):
    ink: Color | None
    text_size: Number | None
    font: Font | None

class ColorBar(Ink, total=False):
    label: str | None

class Axes(Ink, total=False):
    title: str | None
    xlabel: str | None
    ylabel: str | None
    grid: bool | None
    xticks: Column | Mapping[Any, str] | None
    yticks: Column | Mapping[Any, str] | None
    logx: bool | None
    logy: bool | None

class BoxAxes(Ink, total=False):
    xlabel: str | None
    ylabel: str | None
    zlabel: str | None
    grid: bool | None

class Volume(Range, Filtered, total=False):
    mode: Literal["blend", "max"] | None
    opacity: ArrayLike | None
    thickness: Number | None
    clip: ArrayLike | None
    step: Number | None
    lit: bool | None

class Slice(Range, Filtered, Id, total=False):
    opacity: Number | None

class Vectors3(Scale, SingleColor, total=False):
    spacing: Number | None
    width: Size | None

class Quiver3(Vectors3, total=False):
    reference: Number | None

class Streamlines3(Vectors3, total=False):
    seeds: ArrayLike | None
    radius: Number | None
    arrowheads: bool | None

class Limits(Axes, total=False):
    xlim: Column | None
    ylim: Column | None

class Panel(Limits, Range, total=False):
    color_bar: bool | None
    label: str | None
    aspect: Literal["equal", "auto"] | None

class Heatmap(Panel, Origin, Filtered, total=False):
    x: Column | None
    y: Column | None
    levels: ArrayLike | None

class Density(Panel, total=False):
    bin_size: Number | None

class Chart(Limits, total=False):
    span: Number | None
    legend: bool | None
    camera: Camera2D | None

class SeriesStyle(SingleColor, total=False):
    label: str | None
    width: Number | None
    dash: Numbers | None
    dots: bool | None
    bars: bool | None
    bins: ArrayLike | None
    band: tuple[Column, Column] | None
    xerr: ArrayLike | None
    yerr: ArrayLike | None

class Figure(TypedDict, total=False):
    color_bar: bool | None
    fit: Point | None

class Placement(TypedDict, total=False):
    position: Point | None
    rotation: ArrayLike | None
    scale: Number | None
    stretch: Point | None
    transform: ArrayLike | None
    opacity: Number | None
    material: Material | None
    texture: TextureLike | None
    unlit: bool | None
    wireframe: Size | None

class Object(Placement, Scale, Ids, total=False):
    instances: ArrayLike | None
    instance_colors: Colors | None

class Model(Placement, SingleColor, Id, total=False):
    animate: str | int | None
    time: Number | None
    pose: Pose | None
    point_radius: Size | None

class Node(TypedDict, total=False):
    translation: Point | None
    rotation: ArrayLike | None
    scale: Point | None
    weights: Numbers | None

class Light(SingleColor, total=False):
    direction: Point | None
    position: Point | None
    intensity: Number | None
    reach: Number | None
    shadow: bool | None

class Environment(TypedDict, total=False):
    intensity: Number | None
    rotation: Number | None

class Occlusion(TypedDict, total=False):
    radius: Number | None
    strength: Number | None

class View(TypedDict, total=False):
    up: Point | None
    fov: Number | None
    viewport: RectLike | None

class Camera(View, total=False):
    span: Literal["vertical", "horizontal", "shorter"] | None
    depth: Numbers | None

class Pinhole(TypedDict, total=False):
    pose: ArrayLike | None
    eye: Point | None
    target: Point | None
    up: Point | None
    depth: Numbers | None
    viewport: RectLike | None

class Orbit(View, total=False):
    yaw: Number | None
    pitch: Number | None
    orthographic: bool | None

class UvMapping(TypedDict, total=False):
    scale: Point | None
    rotation: Number | None
    offset: Point | None
    second_uvs: bool | None

class Shading(TypedDict, total=False):
    ambient: Color | None
    specular: Color | None
    shininess: Number | None
    emission: Color | None
    opacity: Number | None
    alpha: Literal["auto", "opaque", "blend"] | Number | None
    unlit: bool | None
    two_sided: bool | None
    metallic: Number | None
    roughness: Number | None
    texture: TextureLike | TextureMap | None
    emission_map: TextureLike | TextureMap | None
    normal_map: TextureLike | TextureMap | None
    normal_scale: Number | None
    occlusion_map: TextureLike | TextureMap | None
    occlusion_strength: Number | None
    metallic_roughness_map: TextureLike | TextureMap | None
    transmission: Number | None
    transmission_map: TextureLike | TextureMap | None

class VertexArrays(TypedDict, total=False):
    normals: ArrayLike | None
    colors: Colors | None
    uvs: ArrayLike | None
    second_uvs: ArrayLike | None
    tangents: ArrayLike | None
    values: ArrayLike | None
    crease_angle: Number | None
    attributes: dict[str, Any] | None

class IndexedArrays(VertexArrays, total=False):
    indices: ArrayLike | None

class Triangles(IndexedArrays, Id): ...

class MeshArrays(IndexedArrays, total=False):
    positions: ArrayLike | None

class Shader(TypedDict, total=False):
    uniforms: dict[str, Any] | None
    cull: Literal["none", "back", "front"] | None
    depth_test: bool | None
    blend: Literal["off", "normal", "add", "multiply"] | None

class Offscreen(TypedDict, total=False):
    gl: Literal["gl3", "es3", "es2"] | None
    tuning: Literal["auto", "gpu", "software"] | None
    scale_factor: Number | None
    smooth: bool | None
    units: Literal["mm", "in"] | None
    dpi: Number | None

class Settings(TypedDict, total=False):
    display: Literal["auto", "window", "kms", "fbdev", "headless", "web", "notebook"] | None
    scaled: bool | None
    cursor: bool | None
    scale_factor: Number | None
    port: int | None
    host: str | None
    gl: Literal["auto", "gl3", "es3", "es2"] | None
    tuning: Literal["auto", "gpu", "software"] | None
    vsync: bool | Literal["on", "off", "adaptive"] | None
    rotate: Literal[0, 90, 180, 270] | None
    device: FilePath | None
    connector: str | None
    calibration: Numbers | None
    fullscreen: bool | None
    escape: bool | None
    fps: Number | None
    smooth: bool | None
    frames: int | Literal["unlimited"] | None
    time: Number | None
    output: FilePath | None
    stats: bool | Literal["on", "off", "overlay"] | None
