"""Two discs of stars collide. The run is saved as nbody.mp4.

With GLISK_DISPLAY=window it also plays in a window, where dragging turns the view.
"""

import glisk
import numpy as np

STARS, HEAVY, DT = 6000, 64, 0.02  # In each disc. Only the heavy stars pull.
rng = np.random.default_rng(7)
tilt = np.array([[0.8, -0.6, 0], [0.6, 0.8, 0], [0, 0, 1]])
distance = np.append(0, 0.25 + rng.gamma(2, 0.3, STARS - 1))[:, None]
angle = rng.uniform(0, 2 * np.pi, STARS)
outwards = np.stack([np.cos(angle), rng.normal(0, 0.02, STARS), np.sin(angle)], axis=1)
disc = outwards * distance
swirl = np.cross(outwards, (0, 1, 0)) * distance / (distance**2 + 0.04) ** 0.75

offset, approach = np.array([2.4, 0, 1.0]), np.array([-0.42, 0, 0.14])
position = np.vstack([disc + offset, disc @ tilt - offset]).astype(np.float32)
velocity = np.vstack([swirl + approach, swirl @ tilt - approach]).astype(np.float32)
heavy = np.r_[:HEAVY, STARS : STARS + HEAVY]
mass = np.tile(np.append(1, np.full(HEAVY - 1, 0.001)), 2).astype(np.float32)

orbit = glisk.Orbit((0, 0, 0), 9, pitch=1.0)
scale = glisk.ColorScale(["#3050ff", "#b070ff", "#ff9050", "#fff0c0"], 0.4, 2)
with glisk.Window("N-body", (960, 540), output="nbody.mp4", fps=30, frames=360) as window:
    for canvas in window:
        for _ in range(2):
            sources = position[heavy]
            squares = (position**2).sum(1)[:, None] - 2 * position @ sources.T + (sources**2).sum(1)
            pull = mass / ((squares + 0.04) * np.sqrt(squares + 0.04))
            velocity += DT * (pull @ sources - pull.sum(1)[:, None] * position)
            position += DT * velocity

        orbit.update(window.input)
        orbit.yaw += 0.08 * window.dt
        canvas.clear("#04050c")
        with canvas.scope():
            canvas.blend("add")
            scene = canvas.scene(orbit)
            speed = np.linalg.norm(velocity, axis=1)
            scene.points(position, radius=1.2, values=speed, cmap=scale, color=(1, 1, 1, 0.55))
            scene.spheres(position[::STARS], radius=0.05, color="#fff0c0")
        canvas.text(f"{2 * STARS:,} stars, t = {2 * DT * window.frame:.1f}", (16, 14))
        canvas.color_bar(scale, (20, canvas.size[1] - 60, 200, 8), label="speed")
