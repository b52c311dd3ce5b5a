//! Flow past a cylinder by the lattice-Boltzmann method (D2Q9), four cells at a time.
//!
//! Outside, lengths are in diameters from the cylinder's centre and speeds are in units of the
//! stream's. Inside they are in cells and steps.

use glisk::glam::{Vec2, Vec4, vec2};
use std::array::from_fn;

/// The rectangle that the grid covers.
pub const WORLD: [f32; 4] = [-3.6, -3.6, 19.2, 7.2];
const STREAM: f32 = 0.1;

pub struct Fluid {
    /// Columns and rows.
    pub size: [usize; 2],
    pub velocity: Vec<[f32; 2]>,
    pub speed: Vec<f32>,
    pub vorticity: Vec<f32>,
    diameter: f32,
    /// For each cell, the share of particles that moves by (i % 3 - 1, i / 3 - 1) in a step.
    now: [Vec<f32>; 9],
    next: [Vec<f32>; 9],
    /// How much of each cell the cylinder covers.
    solid: Vec<f32>,
    /// How hard each cell is pulled to the free stream, so that the edges reflect nothing.
    sponge: Vec<f32>,
}

impl Fluid {
    /// A steady stream, with a sideways gust behind the cylinder to set the wake swinging.
    pub fn new(diameter: f32) -> Self {
        let size @ [width, height] =
            [WORLD[2], WORLD[3]].map(|side| (side * diameter).round() as usize);
        let centers = (0..width * height).map(|cell| {
            let place = vec2((cell % width) as f32, (cell / width) as f32) + 0.5;
            vec2(WORLD[0], WORLD[1]) + place / diameter
        });
        let cover = |at: Vec2| (0.5 + (0.5 - at.length()) * diameter).clamp(0.0, 1.0);
        let sponge = |cell: usize| match width - 1 - cell % width {
            left if left == 0 || left == width - 1 => 1.0,
            left => (1.0 - left as f32 / (0.8 * diameter)).max(0.0).powi(2) / diameter,
        };
        let start = |at: Vec2| {
            let gust = (-(at - vec2(1.2, 0.0)).length_squared()).exp();
            let [u, v] = [1.0, gust].map(|speed| Vec4::splat(speed * STREAM * (1.0 - cover(at))));
            shares(Vec4::ONE, u, v, Vec4::ZERO, Vec4::ZERO)
        };
        let start: Vec<_> = centers.clone().map(|at| start(at).map(|share| share.x)).collect();
        let now = from_fn(|i| start.iter().map(|cell| cell[i]).collect::<Vec<_>>());
        Self {
            size,
            velocity: vec![[1.0, 0.0]; width * height],
            speed: vec![1.0; width * height],
            vorticity: vec![0.0; width * height],
            diameter,
            next: now.clone(),
            now,
            solid: centers.map(cover).collect(),
            sponge: (0..width * height).map(sponge).collect(),
        }
    }

    /// The same flow on cells of half the size.
    pub fn refined(&self) -> Self {
        let mut fine = Self::new(2.0 * self.diameter);
        let [width, height] = fine.size;
        for (shares, coarse) in fine.now.iter_mut().zip(&self.now) {
            for cell in 2 * width..(height - 2) * width {
                shares[cell] = coarse[cell / width / 2 * self.size[0] + cell % width / 2];
            }
        }
        fine
    }

    /// The time that a step takes.
    pub fn step_time(&self) -> f32 {
        STREAM / self.diameter
    }

    /// Takes `steps` steps, then updates the public fields.
    pub fn advance(&mut self, steps: usize, reynolds: f32) {
        let (viscosity, [width, height]) = (STREAM * self.diameter / reynolds, self.size);
        for _ in 0..steps {
            self.step(1.0 - 1.0 / (3.0 * viscosity + 0.5));
        }
        for cell in (0..width * height).step_by(4) {
            let (_, [u, v], _) = moments(from_fn(|i| Vec4::from_slice(&self.now[i][cell..])));
            let (u, v) = (u / STREAM, v / STREAM);
            self.velocity[cell..cell + 4].copy_from_slice(&from_fn::<_, 4, _>(|i| [u[i], v[i]]));
            (u * u + v * v).map(f32::sqrt).write_to_slice(&mut self.speed[cell..]);
        }
        for cell in width..(height - 1) * width {
            let [left, right, below, above] =
                [cell - 1, cell + 1, cell - width, cell + width].map(|near| self.velocity[near]);
            self.vorticity[cell] = (right[1] - left[1] - above[0] + below[0]) * self.diameter / 2.0;
        }
    }

    /// The velocity at a point, interpolated.
    pub fn velocity_at(&self, point: Vec2) -> Vec2 {
        let [width, height] = self.size;
        let place = (point - vec2(WORLD[0], WORLD[1])) * self.diameter - 0.5;
        let place = place.clamp(Vec2::ZERO, vec2(width as f32, height as f32) - 1.01);
        let corner = place.as_uvec2();
        let (cell, share) =
            (corner.y as usize * width + corner.x as usize, place - corner.as_vec2());
        let row =
            |at: usize| Vec2::from(self.velocity[at]).lerp(self.velocity[at + 1].into(), share.x);
        row(cell).lerp(row(cell + width), share.y)
    }

    /// Streams and collides. Only shear outlives a collision, by the factor `kept`; every other
    /// departure from equilibrium dies at once, which keeps thin fluids stable.
    fn step(&mut self, kept: f32) {
        // The first and last rows stay as they began, and feed the rest.
        let [width, height] = self.size;
        let inner = width + 4..(height - 1) * width - 4;
        let from: [&[[f32; 4]]; 9] = from_fn(|i| {
            let start = inner.start + 1 + width - i % 3 - i / 3 * width;
            self.now[i][start..][..inner.len()].as_chunks().0
        });
        let to = self.next.each_mut().map(|all| all[inner.clone()].as_chunks_mut::<4>().0);
        let [solid, sponge] =
            [&self.solid, &self.sponge].map(|all| all[inner.clone()].as_chunks().0);
        for four in 0..inner.len() / 4 {
            let (solid, sponge) = (Vec4::from(solid[four]), Vec4::from(sponge[four]));
            let (density, [u, v], [stretch, shear]) = moments(from_fn(|i| from[i][four].into()));
            let free = 1.0 - solid - sponge;
            let (density, kept) = (density + (1.0 - density) * sponge, free * kept);
            let after =
                shares(density, u * free + sponge * STREAM, v * free, stretch * kept, shear * kept);
            for i in 0..9 {
                to[i][four] = after[i].into();
            }
        }
        std::mem::swap(&mut self.now, &mut self.next);
    }
}

/// Density, velocity, and the two parts of the shear stress.
#[inline(always)]
fn moments(f: [Vec4; 9]) -> (Vec4, [Vec4; 2], [Vec4; 2]) {
    let (left, right) = (f[0] + f[3] + f[6], f[2] + f[5] + f[8]);
    let (down, up) = (f[0] + f[1] + f[2], f[6] + f[7] + f[8]);
    let density = down + up + f[3] + f[4] + f[5];
    let volume = density.recip();
    let (u, v) = ((right - left) * volume, (up - down) * volume);
    let stretch = ((f[3] + f[5] - f[1] - f[7]) * volume - u * u + v * v) * 0.5;
    (density, [u, v], [stretch, (f[0] + f[8] - f[2] - f[6]) * volume - u * v])
}

/// The nine shares that have these moments, and no others out of equilibrium.
#[inline(always)]
fn shares(density: Vec4, u: Vec4, v: Vec4, stretch: Vec4, shear: Vec4) -> [Vec4; 9] {
    // Along one axis: the shares that move by -1, 0 and 1, and how shear shifts them.
    let axis = |u: Vec4, spread: Vec4| {
        let square = u * u + spread + 1.0 / 3.0;
        ([(square - u) * 0.5, 1.0 - square, (square + u) * 0.5], [u - 0.5, u * -2.0, u + 0.5])
    };
    let ((x, x_shift), (y, y_shift)) = (axis(u, stretch), axis(v, -stretch));
    let row = |j: usize| {
        let (plain, shifted) = (y[j] * density, y_shift[j] * shear * density);
        [
            x[0] * plain + x_shift[0] * shifted,
            x[1] * plain + x_shift[1] * shifted,
            x[2] * plain + x_shift[2] * shifted,
        ]
    };
    let ([a, b, c], [d, e, f], [g, h, i]) = (row(0), row(1), row(2));
    [a, b, c, d, e, f, g, h, i]
}
