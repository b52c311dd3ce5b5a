"""Breakout. The arrow keys steer; until one is pressed, it plays itself."""

import math

import glisk

WIDTH, HEIGHT, RADIUS, SPEED = 800, 480, 7, 420
COLORS = ["#ff5d73", "#ff9f45", "#ffd84d", "#5fd97f", "#4db8ff"]
WALL = [
    (glisk.Rect(22 + 76 * column, 60 + 26 * row, 72, 22), color)
    for row, color in enumerate(COLORS)
    for column in range(10)
]
SKY = glisk.Gradient((0, 0), (0, HEIGHT), "#10132b", "#27204d")

bricks, score, lives, playing = list(WALL), 0, 3, False
paddle_x, x, y, dx, dy = 400.0, 400.0, 400.0, 0.6, -0.8
with glisk.Window("Breakout", (WIDTH, HEIGHT)) as window:
    for canvas in window:
        step = SPEED * min(window.dt, 1 / 30)
        steer = window.input.down("right") - window.input.down("left")
        playing = playing or steer != 0
        paddle_x = paddle_x + 1.4 * step * steer if playing else x + 30 * math.sin(window.time)
        paddle_x = min(max(paddle_x, 50), WIDTH - 50)
        paddle = glisk.Rect.centered((paddle_x, HEIGHT - 30), (100, 12))

        x, y = x + dx * step, y + dy * step
        dx = abs(dx) if x < RADIUS else -abs(dx) if x > WIDTH - RADIUS else dx
        dy = abs(dy) if y < RADIUS else dy
        if paddle.inset(-RADIUS).contains((x, y)):
            angle = (x - paddle_x) / 50
            dx, dy = math.sin(angle), -math.cos(angle)
        for brick, color in bricks:
            if brick.inset(-RADIUS).contains((x, y)):
                bricks.remove((brick, color))
                score, dy = score + 10, math.copysign(dy, y - brick.center[1])
                break
        if y > HEIGHT or not bricks:
            lives -= y > HEIGHT
            x, y, dx, dy = paddle_x, 400.0, 0.6, -0.8
            bricks = bricks if bricks and lives else list(WALL)
            score, lives = (score, lives) if lives else (0, 3)

        canvas.clear("black")
        court = canvas.area.fit((WIDTH, HEIGHT))
        canvas.translate(court.min)
        canvas.scale(court.width / WIDTH)
        canvas.rect((0, 0, WIDTH, HEIGHT), SKY)
        for brick, color in bricks:
            canvas.rounded_rect(brick, 5, color)
        canvas.rounded_rect(paddle, 6, "#e8ecff")
        canvas.circle((x, y), RADIUS, "white")
        canvas.text(f"Score {score}", (22, 18), size=22)
        canvas.text("♥" * lives, (WIDTH - 22, 18), size=22, color=COLORS[0], align="right")
