"""Decaying turbulence, live. When the loop ends, the same code draws it for print as figure.pdf."""

from typing import Any

import glisk
import numpy as np
from numpy.typing import NDArray

N, NU, DT = 128, 4e-4, 0.01
ky, kx = np.meshgrid(np.fft.fftfreq(N, 1 / N), np.arange(N // 2 + 1), indexing="ij")
k2 = np.maximum(kx**2 + ky**2, 1)
noise = np.fft.rfft2(np.random.default_rng(3).normal(size=(N, N)))
spectrum = 22 * noise * np.exp(-((np.sqrt(k2) - 7) ** 2) / 12)
times: list[float] = []
enstrophy: list[float] = []


def rate(w: NDArray[np.complex128]) -> NDArray[np.complex128]:
    parts = (ky * w / k2, -kx * w / k2, kx * w, ky * w)
    u, v, wx, wy = (np.fft.irfft2(1j * part) for part in parts)
    return np.asarray(-np.fft.rfft2(u * wx + v * wy) * (k2 < (N / 3) ** 2) - NU * k2 * w)


def draw(canvas: glisk.Canvas, omega: NDArray[np.float64], psi: NDArray[np.float64]) -> None:
    canvas.clear("white")
    a, b, c, d = canvas.area.inset(2).tiles(2, 2)
    box: dict[str, Any] = {
        "x": (0, 2 * np.pi),
        "y": (0, 2 * np.pi),
        "xlabel": "$x$",
        "ylabel": "$y$",
    }
    canvas.heatmap(omega, a, "RdBu_r", symmetric=True, title=r"Vorticity $\omega_z$", **box)
    canvas.heatmap(
        psi, b, "PuOr", symmetric=True, levels=10, title=r"Stream function $\psi$", **box
    )
    decay = glisk.Series(times, enstrophy)
    canvas.chart(c, decay, xlabel="$t$", ylabel=r"$\frac{1}{2}\langle\omega^2\rangle$")
    spread = glisk.Series(omega.ravel() / omega.std(), bins=40)
    canvas.chart(
        d, spread, xlabel=r"$\omega / \sqrt{\overline{\omega^2}}$", ylabel="cells", logy=True
    )


with glisk.Window("Turbulence", (900, 700)) as window:
    for canvas in window:
        for _ in range(2):
            spectrum = spectrum + DT * rate(spectrum + DT / 2 * rate(spectrum))
        omega, psi = np.fft.irfft2(spectrum), np.fft.irfft2(spectrum / k2)
        times.append(2 * DT * window.frame)
        enstrophy.append(np.mean(omega**2) / 2)
        draw(canvas, omega, psi)

with glisk.Offscreen((120, 100), units="mm") as page:
    draw(page, omega, psi)
    page.save("figure.pdf")
