-- A tunnel directed by Rocket. With the editor running, its keys take over from the saved ones.
demo { length = 16, tracks = "synced/tracks.rocket" }

local SHAPES = { "corridor", "star", "gothic", "flower" }

function frame()
  tunnel {
    t = track "camera:position",
    roll = function(_, _, distance) return track "camera:roll" * (1 + distance / 24) end,
    shape = SHAPES[floor(track "shape") % #SHAPES + 1],
    lights = { "railings", "spiral", every = 8 },
    color = function(p) return hsl(track "hue" + p / 150, 1, 0.5) end,
    gate = function(p) return p % 4 == 0 end,
  }
  cls(rgb(1, 1, 1, track "flash"))
end
