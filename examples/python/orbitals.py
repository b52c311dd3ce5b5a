"""An electron of hydrogen in a mix of two states, whose cloud changes in every frame."""

import glisk
import numpy as np

N, REACH = 80, 24  # Cells along a side, and half of that side in Bohr radii.
BOUNDS = ((-REACH,) * 3, (REACH,) * 3)
z, y, x = np.meshgrid(*[(np.arange(N) + 0.5) * 2 * REACH / N - REACH] * 3, indexing="ij")
r = np.sqrt(x**2 + y**2 + z**2)
states = [(3 * z**2 - r**2) * np.exp(-r / 3), z * (x + 1j * y) ** 2 * np.exp(-r / 4)]  # 3d, 4f
first, second = ((state / np.abs(state).max()).astype(np.complex64) for state in states)

orbit = glisk.Orbit((0, 0, -3), 140, yaw=0.6, pitch=0.35, up=(0, 0, 1), fov=0.62)
scale = glisk.ColorScale("magma", 0, 1.4)
controls, view, level = glisk.Controls(), "volume", 0.5
with glisk.Window("Orbitals", (960, 540)) as window:
    for canvas in window:
        amplitude = np.abs(first + second * np.complex64(np.exp(-2j * window.time)))

        orbit.update(window.input)
        canvas.clear("#0d1220")
        scene = canvas.scene(orbit)
        if view == "volume":
            scene.volume(amplitude, BOUNDS, cmap=scale, thickness=12)
        elif view == "isosurface":
            scene.mesh(glisk.Mesh.isosurface(amplitude, level, BOUNDS), color=scale.color(level))
        else:
            for normal in [(1, 0, 0), (0, 1, 0)]:
                scene.slice(amplitude, BOUNDS, (0, 0, 0), normal, cmap=scale)
        scene.box_axes(BOUNDS)
        canvas.color_bar(scale, (canvas.size[0] - 110, 130, 12, 280), label="|ψ|")
        with controls.panel(canvas, (10, 10, 290, 200)) as panel:
            view = panel.choice("View", view, ["volume", "isosurface", "slices"])
            if view == "isosurface":
                level = panel.slider("Level", level, (0.1, 1.0))
