"""A museum's touch kiosk, on an 800x480 panel that is mounted upright.

GLISK_ROTATE=0 GLISK_SIZE=480x800 shows it the right way up on a desktop.
"""

import glisk

SIZE, PAGE, CARD, ACCENT, DIM_AFTER = (480, 800), "#10141c", "#232b3a", "#e0a030", 60
EXHIBITS = {
    "Cube": "Six squares, three at each corner. It is the only regular solid that fills space.",
    "Octahedron": "Eight triangles. Its corners lie at the centres of a cube's faces.",
    "Icosahedron": "Twenty triangles, five at each corner. Many viruses have this shape.",
}
MESHES = [glisk.Mesh.cube(), glisk.Mesh.octahedron(), glisk.Mesh.icosahedron()]
TABS = [tile.inset(3) for tile in glisk.Rect(9, 9, 462, 70).tiles(len(EXHIBITS), 1)]

chosen, spin, touched_at, controls = 2, 0.5, 0.0, glisk.Controls(scale=1.5)
with glisk.Window("Kiosk", (800, 480), rotate=90) as window:
    orbit, keys = glisk.Orbit((0, 0, 0), 3.6), window.input
    for canvas in window:
        # The layout is in units of its own, so it fits any panel.
        canvas.clear(PAGE)
        page = canvas.area.fit(SIZE)
        with canvas.scope():
            canvas.translate(page.min)
            canvas.scale(page.width / SIZE[0])
            for index, (name, tab) in enumerate(zip(EXHIBITS, TABS, strict=True)):
                if keys.tapped(canvas.on_screen(tab)) and not window.blank:
                    chosen = index
                lit = index == chosen or keys.holding(canvas.on_screen(tab))
                canvas.rounded_rect(tab, 10, ACCENT if lit else CARD)
                ink = PAGE if lit else "white"
                canvas.text(name, tab.center, 20, ink, align="center", valign="middle")
            canvas.text(list(EXHIBITS.values())[chosen], (24, 560), 26, wrap=432)
            orbit.viewport = canvas.on_screen((0, 90, 480, 450))
            footer = canvas.on_screen((12, 708, 456, 84))

        orbit.update(keys)
        orbit.yaw += spin * window.dt
        canvas.scene(orbit).mesh(MESHES[chosen], ACCENT)
        with controls.panel(canvas, footer) as panel:
            spin = panel.slider("Spin", spin, (0, 3))

        # The screen sleeps when the visitors have gone, and the tap that wakes it chooses nothing.
        touched_at = window.time if keys.released("mouse_left") else touched_at
        window.blank = window.time > touched_at + DIM_AFTER
        if window.blank:
            window.idle()
