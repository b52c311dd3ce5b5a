//! A gold nanoparticle in its coat of thiols, cut open. Drag to look around.

use glisk::prelude::*;
use std::f64::consts::PI;

/// An element's radius as drawn, in ångströms, and its colour.
type Element = (f64, Color);
const SULFUR: Element = (0.95, Color::hex(0xc8e04a));
const CARBON: Element = (0.62, Color::hex(0x4f9fd8));
const HYDROGEN: Element = (0.36, Color::hex(0xf2f5fa));
const OXYGEN: Element = (0.8, Color::hex(0xff4d5a));
const BACKGROUND: Color = Color::hex(0x0d1220);

/// The core is a truncated octahedron. These are its square and its hexagonal faces, in steps of
/// the lattice.
const FACES: [f64; 2] = [8.0, 12.0];
const STEP: f64 = 2.04;
const CHAINS: u32 = 330;

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let (core, coat) = (Marks::spheres(&gold_atoms()), Coat::new());
    let atoms = Marks::spheres(&coat.centers).sizes(&coat.radii)?.colors(&coat.colors)?;
    let bonds = Marks::cylinders(&coat.bond_starts, &coat.bond_ends)?;
    let gold = Material::pbr(Color::hex(0xffd27a), 1.0, 0.38);
    let mut orbit = Orbit::new([0, 0, 0], 108);
    (orbit.yaw, orbit.pitch, orbit.fov) = (0.0, 0.25, 0.62);

    let mut window = Window::open("Molecule", [960, 540])?;
    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        orbit.update(input);
        canvas.clear(BACKGROUND);
        let mut scene = canvas.scene(orbit.camera());
        scene.ambient_occlusion();
        scene.fog(BACKGROUND, orbit.distance - 12.0..orbit.distance + 30.0);
        scene.rotate_y(0.15 * input.time() - 0.5);
        scene.marks(&core).radius(1.44).material(&gold);
        scene.marks(&atoms);
        scene.marks(&bonds).radius(0.2).color(Color::SILVER);
    }
    Ok(())
}

/// How far `point` is from the middle, where the core's surface is 1.
fn depth_in_core(point: DVec3) -> f64 {
    let steps = point.abs() / STEP;
    (steps.max_element() / FACES[0]).max(steps.element_sum() / FACES[1])
}

/// The core's sites of a face-centred cubic lattice.
fn gold_atoms() -> Vec<DVec3> {
    let cube = (0..17 * 17 * 17).map(|i| [i % 17 - 8, i / 17 % 17 - 8, i / 289 - 8]);
    cube.filter(|[x, y, z]| (x + y + z) % 2 == 0)
        .map(|site| glisk::xyz(site) * STEP)
        .filter(|&point| depth_in_core(point) < 1.001)
        .collect()
}

#[derive(Default)]
struct Coat {
    centers: Vec<DVec3>,
    radii: Vec<f64>,
    colors: Vec<Color>,
    bond_starts: Vec<DVec3>,
    bond_ends: Vec<DVec3>,
}

impl Coat {
    /// Spreads chains evenly along a Fibonacci spiral, but for a window onto the core.
    fn new() -> Self {
        let mut coat = Self::default();
        for index in (0..CHAINS).map(f64::from) {
            let y = 1.0 - (2.0 * index + 1.0) / f64::from(CHAINS);
            let ring = DVec2::from_angle(index * PI * (3.0 - 5f64.sqrt())) * (1.0 - y * y).sqrt();
            let outward = dvec3(ring.x, y, ring.y);
            if outward.dot(dvec3(0.25, 0.4, 0.88)) < 0.68 {
                coat.add_chain(outward, index);
            }
        }
        coat
    }

    /// Adds a sulfur, a zigzag of six carbons with their hydrogens, and a hydroxyl group.
    fn add_chain(&mut self, outward: DVec3, twist: f64) {
        let side = DQuat::from_axis_angle(outward, twist) * outward.any_orthonormal_vector();
        let surface = outward / depth_in_core(outward);
        let mut last = surface;
        for link in 0..8 {
            let (zigzag, across) = (side * [1.0, -1.0][link % 2], outward.cross(side));
            let center = surface + outward * (2.0 + 1.27 * link as f64) + zigzag * 0.44;
            match link {
                0 => self.add_atom(SULFUR, center, last),
                7 => {
                    self.add_atom(OXYGEN, center, last);
                    self.add_atom(HYDROGEN, center + outward * 0.8 - zigzag * 0.55, center);
                }
                _ => {
                    self.add_atom(CARBON, center, last);
                    self.add_atom(HYDROGEN, center + zigzag * 0.63 + across * 0.89, center);
                    self.add_atom(HYDROGEN, center + zigzag * 0.63 - across * 0.89, center);
                }
            }
            last = center;
        }
    }

    fn add_atom(&mut self, (radius, color): Element, center: DVec3, bonded_to: DVec3) {
        self.centers.push(center);
        self.radii.push(radius);
        self.colors.push(color);
        self.bond_starts.push(bonded_to);
        self.bond_ends.push(center);
    }
}
