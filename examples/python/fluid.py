"""Two streams shear past each other and roll up: 2D Navier-Stokes, solved with FFTs."""

import glisk
import numpy as np
from numpy.fft import irfft2, rfft2
from numpy.typing import NDArray

Spectrum = NDArray[np.complex128]
ROWS, COLUMNS, WORLD, DT = 96, 192, (0, 0, 2, 1), 0.003
y, x = (np.mgrid[:ROWS, :COLUMNS] + 0.5) / ROWS
kx = 2 * np.pi * np.fft.rfftfreq(COLUMNS, 1 / ROWS)
ky = 2 * np.pi * np.fft.fftfreq(ROWS, 1 / ROWS)[:, None]
k2 = np.maximum(kx**2 + ky**2, 1e-9)
resolved = k2 < (2 / 3 * np.pi * ROWS) ** 2
layers = 40 / np.cosh(40 * (y - 0.75)) ** 2 - 40 / np.cosh(40 * (y - 0.25)) ** 2
start = rfft2(layers * (1 + 0.3 * np.sin(3 * np.pi * x + 4 * y) + 0.1 * np.sin(np.pi * x)))


def velocity(spin: Spectrum) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    return irfft2(1j * ky * spin / k2), irfft2(-1j * kx * spin / k2)


def change(spin: Spectrum) -> Spectrum:
    u, v = velocity(spin)
    carried: Spectrum = rfft2(u * irfft2(1j * kx * spin) + v * irfft2(1j * ky * spin)) * resolved
    return -DT * carried


spin, viscosity = start, 1e-4
scale, controls = glisk.ColorScale("coolwarm", -40, 40), glisk.Controls()
with glisk.Window("Shear layers", (960, 550)) as window:
    for canvas in window:
        for _ in range(2):
            spin = spin + change(spin + change(spin + change(spin) / 3) / 2)
            spin = spin * np.exp(-viscosity * k2 * DT)

        canvas.clear("#14161c")
        top, rest = canvas.area.split_y(62)
        figure = glisk.Figure(rest, color_bar=True, fit=WORLD[2:])
        camera = glisk.Camera2D.fit(WORLD, figure.plot)
        with canvas.view(camera):
            canvas.field(irfft2(spin), WORLD, cmap=scale)
            canvas.quiver(*velocity(spin), WORLD, color="#14161cb0", reference=1.6)
        canvas.axes(camera, xlabel="x", ylabel="y")
        canvas.color_bar(scale, figure.bar, label="vorticity")
        with controls.panel(canvas, top.inset(6)) as panel:
            viscosity = panel.slider("Viscosity", viscosity, (5e-5, 1e-2), log=True)
            if panel.button("Restart"):
                spin = start
