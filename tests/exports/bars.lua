-- Two tunnels with bars, side by side.
function frame(time)
  for side = 0, 1 do
    clip(side * W / 2, 0, W / 2, H)
    tunnel {
      t = time * 2 + side * 9, shape = { "circle", "square", every = 4 }, background = 0,
      gate = function(p) return p % 4 == 0 end, bars = 0.6, gate_width = 0.04,
    }
  end
  clip()
end
