// This runs 60 times a second, with t in seconds. c is a 1920x1080 canvas, and x is its 2D context.
// S, C and T are sin, cos and tan, and R(r, g, b, a) makes a colour. `adit golf shrink` golfs it.
c.width |= 0
for (depth = 300; depth > 0; depth--) {
  angle = depth * 2.4 + t
  size = 4000 / depth
  x.fillStyle = `hsl(${depth + t * 60}, 99%, ${depth / 3}%)`
  x.fillRect(960 + S(angle) * size * 9, 540 + C(angle) * size * 9, size * 2, size * 2)
}
