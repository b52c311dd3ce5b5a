"""The pressure round a wing, on a grid that follows its surface.

Drag to pan, zoom with the wheel, and point at the flow to read it.
"""

import glisk
import numpy as np

# Joukowski's map turns the flow round a circle into the flow round a wing.
CENTER, WORLD = -0.09 + 0.1j, (-3.2, -1.5, 6.4, 3)
radius = abs(1 - CENTER)
turn = np.angle(1 - CENTER) + np.linspace(0, 2 * np.pi, 241)
ring = radius * np.geomspace(1.0001, 12, 80)[:, None] * np.exp(1j * turn)
z = (ring + CENTER) + 1 / (ring + CENTER)
x, y = z.real, z.imag

scale, controls = glisk.ColorScale("coolwarm", -1.5, 1.5), glisk.Controls()
camera, degrees, sweeping = glisk.Camera2D.fit(WORLD, (0, 0, 1, 1)), 6.0, True
with glisk.Window("Wing", (960, 520)) as window:
    for canvas in window:
        degrees = 6 + 6 * np.sin(window.time) if sweeping else degrees
        wind = np.exp(1j * np.radians(degrees))
        swirl = 2j * radius * np.sin(np.radians(degrees) - turn[0])
        velocity = (1 / wind - wind * (radius / ring) ** 2 + swirl / ring) / (
            1 - (ring + CENTER) ** -2
        )
        pressure = 1 - abs(velocity) ** 2
        stream = (ring / wind + wind * radius**2 / ring + swirl * np.log(abs(ring) / radius)).imag

        canvas.clear("white")
        top, rest = canvas.area.split_y(58)
        figure = glisk.Figure(rest, color_bar=True, fit=WORLD[2:])
        camera.viewport = figure.plot
        camera.update(window.input)
        with canvas.view(camera):
            canvas.mesh_field(pressure, scale, x=x, y=y)
            canvas.mesh_contours(stream, x=x, y=y, levels=np.arange(-4.1, 4, 0.2), color="#0008")
            canvas.polygon(np.c_[x[0], y[0]], "#30343c")
        value = canvas.mesh_value_at(pressure, camera.to_world(window.input.pointer), x=x, y=y)
        pointing = value is not None and figure.plot.contains(window.input.pointer)
        canvas.axes(camera, xlabel="x", ylabel="y", title=f"Cp = {value:.2f}" if pointing else None)
        canvas.color_bar(scale, figure.bar, label="pressure coefficient, Cp")
        with controls.panel(canvas, top.inset(4)) as panel:
            chosen = panel.slider("Angle of attack (°)", degrees, (-5, 15))
            degrees, sweeping = chosen, panel.checkbox("Sweep", sweeping and chosen == degrees)
