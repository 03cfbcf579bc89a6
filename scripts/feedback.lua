-- Trails, a zoomer and a mirror: one canvas feeds on itself, and is tiled over the screen.
local SIDE, DOTS = 540, 9
local tile = canvas(SIDE, SIDE)

function frame(time)
  paint(tile, function()
    blit(tile, {
      scale = param("zoom", 1.025, 0.95, 1.1),
      angle = sin(time / 3) * param("twist", 0.04, 0, 0.2),
      alpha = param("trail", 0.975, 0.8, 1),
      blend = "copy",
    })
    for i = 1, DOTS do
      local a, r = time * 1.3 + i * 2 * pi / DOTS, W / 9 + sin(time * 2 + i) * W / 16
      local pulse = (1 - beat() % 1) ^ 3 + ffts(i * 2, i * 3)
      circ(W / 2 + sin(a) * r, H / 2 + cos(a) * r, 4 + pulse * 7, hsl(i / 30 + time / 9, 1, 0.6))
    end
  end)
  blit(tile, { scale = H / SIDE * 0.8, angle = time / 12, wrap = "mirror", blend = "copy" })
end
